//! An order by beam search, for tangled spaces where no simple rule finds a narrow way through.
//! Partial orders are judged by the sum of the squares of their widths. A beam of width 1 is the
//! greedy order, which takes linear time.

use rustc_hash::FxHashSet;

use super::search_order::indices_in;
use crate::limits::{Abort, MAX_WIDTH, MeterScope};
use crate::shapes::frontier::step::WaitingCell;
use crate::shapes::problem::SetProblem;
use crate::util::splitmix64;

/// The work for each partial order and cell, besides copying the set of decided cells.
const WORK_PER_NODE: usize = 400;
/// Only so many neighbours of a cell are tried, or a hub would take quadratic time.
const MOST_NEIGHBORS: usize = 64;

#[derive(Clone, Default)]
struct PartialOrder {
    decided: Vec<u64>,
    /// A Zobrist hash of `decided`.
    hash: u64,
    frontier: Vec<WaitingCell>,
    /// The index of the first undecided cell in the breadth-first order.
    first_undecided: usize,
    cost: u64,
    /// The index of its last cell in the history.
    end: usize,
}

/// A cell of some partial order, and the index in the history of the cell before it.
#[derive(Clone, Copy)]
struct HistoryEntry {
    previous: usize,
    cell: u32,
}

/// A way to add one cell to a partial order. The least is the best, by the fields in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Extension {
    cost: u64,
    width: usize,
    /// An index into the beam.
    parent: usize,
    bfs_index: u32,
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
            let waits_for_it =
                |waiting: &WaitingCell| waiting.cell == other && waiting.undecided_neighbors == 1;
            released +=
                usize::from(!self.is_undecided(other) && self.frontier.iter().any(waits_for_it));
        }
        self.frontier.len() + usize::from(stays) - released
    }

    fn decide(&mut self, problem: &SetProblem, cell: usize) {
        self.decided[cell / 64] |= 1 << (cell % 64);
        let mut open = 0;
        for other in problem.allowed_around(cell) {
            match self.frontier.iter_mut().find(|waiting| waiting.cell == other) {
                Some(waiting) => waiting.undecided_neighbors -= 1,
                None => open += 1,
            }
        }
        self.frontier.push(WaitingCell { cell, undecided_neighbors: open });
        self.frontier.retain(|waiting| waiting.undecided_neighbors > 0);
    }
}

/// The work of a search for each partial order that it keeps.
pub(super) fn work_for_each(problem: &SetProblem) -> usize {
    problem.allowed_count * (WORK_PER_NODE + problem.allowed.len() / 256)
}

pub(super) fn bytes(problem: &SetProblem, beam_width: usize) -> usize {
    (beam_width * 2 * size_of::<HistoryEntry>() + size_of::<usize>())
        .saturating_mul(problem.allowed.len())
}

/// The search starts with the first cell of `bfs_order`, and breaks ties by that order. It returns
/// `None` if all partial orders grow too wide.
pub(super) fn search(
    problem: &SetProblem,
    bfs_order: &[u32],
    beam_width: usize,
    scope: &MeterScope<'_>,
) -> Result<Option<Vec<u32>>, Abort> {
    let indices = indices_in(bfs_order, problem.allowed.len());
    let decided = vec![0; indices.len().div_ceil(64)];
    let mut beam = vec![PartialOrder { decided, ..PartialOrder::default() }];
    let mut history = Vec::with_capacity(beam_width * bfs_order.len() + 1);
    history.push(HistoryEntry { previous: 0, cell: 0 });
    let mut extensions = Vec::new();
    let mut seen = FxHashSet::default();
    // In a dense graph, most cells lie beside many of the frontier, and each is worth looking at
    // only once.
    let mut looked_at_by = vec![0_usize; indices.len()];
    let mut visit = 0;
    for _ in bfs_order {
        for (parent, node) in beam.iter().enumerate() {
            visit += 1;
            let around = node
                .frontier
                .iter()
                .flat_map(|waiting| problem.allowed_around(waiting.cell).take(MOST_NEIGHBORS));
            let around = around.filter(|&cell| {
                node.is_undecided(cell)
                    && std::mem::replace(&mut looked_at_by[cell], visit) != visit
            });
            // This cell is beside the frontier, or else it begins the next component.
            let start = [bfs_order[node.first_undecided] as usize];
            for cell in around.chain(start) {
                let width = node.width_after(problem, cell);
                if width <= MAX_WIDTH {
                    let cost = node.cost + (width * width) as u64;
                    extensions.push(Extension { cost, width, parent, bfs_index: indices[cell] });
                }
            }
        }
        extensions.sort_unstable();
        seen.clear();
        let children =
            extensions.drain(..).filter_map(|Extension { cost, parent, bfs_index, .. }| {
                let parent: &mut PartialOrder = &mut beam[parent];
                let cell = bfs_order[bfs_index as usize];
                let hash = Some(parent.hash ^ splitmix64(cell.into()))
                    .filter(|&hash| seen.insert(hash))?;
                history.push(HistoryEntry { previous: parent.end, cell });
                // An only child needs no copy.
                let before = if beam_width == 1 { std::mem::take(parent) } else { parent.clone() };
                let mut child = PartialOrder { hash, cost, end: history.len() - 1, ..before };
                child.decide(problem, cell as usize);
                let later = bfs_order[child.first_undecided..].iter();
                child.first_undecided +=
                    later.take_while(|&&cell| !child.is_undecided(cell as usize)).count();
                Some(child)
            });
        beam = children.take(beam_width).collect();
        let each = if beam_width == 1 {
            WORK_PER_NODE / 4
        } else {
            work_for_each(problem) / bfs_order.len()
        };
        scope.spend((beam.len() * each) as u64)?;
    }
    Ok(beam.first().map(|best| {
        let back =
            std::iter::successors(Some(history[best.end]), |entry| Some(history[entry.previous]));
        let mut order: Vec<u32> = back.take(bfs_order.len()).map(|entry| entry.cell).collect();
        order.reverse();
        order
    }))
}
