//! Finds out quickly, and in little memory, that a large space is too wide.
//!
//! A part of a graph is never wider than the whole. So if no order is found for a small ball of cells, there is no point
//! in looking for one for the whole space.

use rustc_hash::FxHashMap;

use super::planner::Planner;
use super::spec::{Goal, Spec};
use crate::limits::{Engine, Meter};
use crate::shapes::problem::{Conditions, SetProblem};
use crate::space::Adjacency;
use crate::util::to_u32;

/// On an open board, a ball of this many cells is several times too wide.
const BALL_CELLS: usize = 1 << 13;
/// For the list and the hash table of its cells, and for its components.
const BYTES_PER_BALL_CELL: usize = 128;

impl Planner<'_> {
    /// True if the cells around the middle one are too wide for every order but a beam search's.
    pub(super) fn has_wide_ball(&self) -> bool {
        let problem = self.spec.problem;
        let bytes = BYTES_PER_BALL_CELL * BALL_CELLS.min(problem.allowed_count);
        let center = problem.allowed_cells().nth(problem.allowed_count / 2);
        let Some(center) = center.filter(|_| bytes <= self.scope.memory()) else { return false };
        let (cells, index_in_ball) = ball_around(problem, center);
        let arcs = cells.iter().map(|&cell| problem.adjacency.arcs(cell).len()).sum();
        let ball_bytes = bytes + Adjacency::bytes(cells.len(), arcs);
        let Ok(spare) = self.scope.memory_beyond(ball_bytes) else { return false };
        let mut adjacency = Adjacency::with_capacity(cells.len(), arcs);
        for &cell in &cells {
            let around = problem.allowed_around(cell);
            adjacency.push_row(around.filter_map(|other| index_in_ball.get(&other).copied()));
        }
        let ball = SetProblem::new(adjacency, &Conditions::NONE);
        let position = self.position.map(|position| move |cell: usize| position(cells[cell]));
        let meter = Meter::unlimited();
        let planner = Planner {
            spec: &Spec::connected_sets(&ball, Goal::TOTAL),
            position: position.as_ref().map(|position| position as _),
            // No further planning is worth its work, so the first order that is found ends the search.
            listing_work: 0.0,
            scope: &meter.estimating(Engine::Frontier).with_memory(spare),
            ..*self
        };
        matches!(planner.try_orders(), Ok(None))
    }
}

/// The nearest cells in ascending order, and the index of each among them.
fn ball_around(problem: &SetProblem, center: usize) -> (Vec<usize>, FxHashMap<usize, u32>) {
    let mut cells = vec![center];
    let mut index_in_ball = FxHashMap::from_iter([(center, 0)]);
    let mut next = 0;
    while let Some(&cell) = cells.get(next) {
        next += 1;
        for other in problem.allowed_around(cell) {
            if cells.len() < BALL_CELLS && index_in_ball.insert(other, 0).is_none() {
                cells.push(other);
            }
        }
    }
    cells.sort_unstable();
    index_in_ball.extend(cells.iter().enumerate().map(|(index, &cell)| (cell, to_u32(index))));
    (cells, index_in_ball)
}
