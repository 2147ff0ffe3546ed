//! An order by beam search, for tangled spaces where no simple rule finds a narrow way through. Partial
//! orders are judged by the sum of the squares of their widths.

use rustc_hash::FxHashSet;

use super::greedy_order::indices_in;
use crate::limits::{Abort, MAX_WIDTH, MeterScope};
use crate::shapes::problem::SetProblem;
use crate::util::{splitmix64, to_u32};

/// The work for each partial order and cell, besides copying the set of decided cells.
const WORK_PER_NODE: usize = 400;

#[derive(Clone)]
struct PartialOrder {
    decided: Vec<u64>,
    /// A Zobrist hash of `decided`.
    hash: u64,
    /// Each cell with its undecided neighbours.
    frontier: Vec<(u32, u32)>,
    cost: u64,
    /// The index of its last cell in the history, where each cell links to the one before.
    end: usize,
}

impl PartialOrder {
    fn is_undecided(&self, cell: usize) -> bool {
        self.decided[cell / 64] >> (cell % 64) & 1 == 0
    }

    fn width_after(&self, problem: &SetProblem, cell: usize) -> usize {
        let mut stays = false;
        let mut released = 0;
        for other in problem.allowed_around(cell) {
            stays |= self.is_undecided(other);
            released += usize::from(
                !self.is_undecided(other) && self.frontier.contains(&(to_u32(other), 1)),
            );
        }
        self.frontier.len() + usize::from(stays) - released
    }

    fn decide(&mut self, problem: &SetProblem, cell: usize) {
        self.decided[cell / 64] |= 1 << (cell % 64);
        let mut open = 0;
        for other in problem.allowed_around(cell) {
            match self.frontier.iter_mut().find(|(member, _)| *member as usize == other) {
                Some((_, waiting)) => *waiting -= 1,
                None => open += 1,
            }
        }
        self.frontier.push((to_u32(cell), open));
        self.frontier.retain(|&(_, waiting)| waiting > 0);
    }
}

/// The work of a search for each partial order that it keeps.
pub(super) fn work_for_each(problem: &SetProblem) -> usize {
    problem.allowed_count * (WORK_PER_NODE + problem.allowed.len() / 256)
}

pub(super) fn bytes(problem: &SetProblem, beam_width: usize) -> usize {
    (beam_width * 2 * size_of::<(usize, u32)>()).saturating_mul(problem.allowed.len())
}

/// It starts with the first cell of `bfs_order`, and breaks ties by that order. `None` if all grow too wide.
pub(super) fn search(
    problem: &SetProblem,
    bfs_order: &[u32],
    beam_width: usize,
    scope: &MeterScope<'_>,
) -> Result<Option<Vec<u32>>, Abort> {
    let indices = indices_in(bfs_order, problem.allowed.len());
    let start = PartialOrder {
        decided: vec![0; indices.len().div_ceil(64)],
        hash: 0,
        frontier: Vec::new(),
        cost: 0,
        end: 0,
    };
    let mut beam = vec![start];
    let mut history = vec![(0_usize, 0_u32)];
    let mut options = Vec::new();
    let mut seen = FxHashSet::default();
    for _ in bfs_order {
        for (parent, node) in beam.iter().enumerate() {
            let around =
                node.frontier.iter().flat_map(|&(cell, _)| problem.allowed_around(cell as usize));
            let fresh = bfs_order
                .iter()
                .map(|&cell| cell as usize)
                .take_while(|_| node.frontier.is_empty());
            for cell in around
                .filter(|&cell| node.is_undecided(cell))
                .chain(fresh.filter(|&cell| node.is_undecided(cell)).take(1))
            {
                let width = node.width_after(problem, cell);
                if width <= MAX_WIDTH {
                    options.push((
                        node.cost + (width * width) as u64,
                        width,
                        parent,
                        indices[cell],
                    ));
                }
            }
        }
        options.sort_unstable();
        seen.clear();
        let children = options.drain(..).filter_map(|(cost, _, parent, index)| {
            let (parent, cell): (&PartialOrder, _) = (&beam[parent], bfs_order[index as usize]);
            let hash =
                Some(parent.hash ^ splitmix64(cell.into())).filter(|&hash| seen.insert(hash))?;
            history.push((parent.end, cell));
            let mut child = PartialOrder { hash, cost, end: history.len() - 1, ..parent.clone() };
            child.decide(problem, cell as usize);
            Some(child)
        });
        beam = children.take(beam_width).collect();
        scope.spend((beam.len() * work_for_each(problem) / bfs_order.len()) as u64)?;
    }
    Ok(beam.first().map(|best| {
        let back =
            std::iter::successors(Some(history[best.end]), |&(before, _)| Some(history[before]));
        let mut order: Vec<u32> = back.take(bfs_order.len()).map(|(_, cell)| cell).collect();
        order.reverse();
        order
    }))
}
