//! The two sets of cells that a crossing joins.

use std::sync::Arc;

use super::conditions::Conditions;
use super::sets::SetProblem;
use super::steiner::{FAR, steps_to};
use crate::space::{Adjacency, to_u32};

pub(crate) struct CrossingProblem {
    /// Where no path between the banks can pass, the cells have lost their edges.
    pub problem: SetProblem,
    /// Each is sorted.
    pub terminals: [Arc<[u32]>; 2],
    /// The cells of a shortest crossing, if there is any.
    pub shortest: Option<usize>,
}

impl CrossingProblem {
    pub fn new(table: &Adjacency, terminals: [Arc<[u32]>; 2]) -> Self {
        let cells = table.cell_count();
        let every = vec![true; table.cell_count()];
        let [from, to] = terminals.each_ref().map(|side| steps_to(side, cells, table, &every));
        let path_through = |cell: usize| {
            (from[cell] != FAR && to[cell] != FAR)
                .then(|| from[cell] as usize + to[cell] as usize + 1)
        };
        let mut useful = Adjacency::with_capacity(cells, table.arc_count());
        for cell in 0..cells {
            let around = table.indices_around(cell).filter(|_| path_through(cell).is_some());
            useful.push_row(around.map(to_u32));
        }
        let shortest = (0..cells).filter_map(path_through).min();
        Self { problem: SetProblem::new(useful, &Conditions::NONE), terminals, shortest }
    }

    /// Whether the count is sure not to fit: beside a shortest crossing, any cells may be held.
    pub fn is_past_128_bits(&self, by_size: bool) -> bool {
        // C(132, 66) is the first binomial past 2^128.
        let free = if by_size { 132 } else { 128 };
        self.shortest.is_some_and(|shortest| self.problem.allowed_total >= shortest + free)
    }
}
