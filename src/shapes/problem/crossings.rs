//! The graph of a crossing query, with the two sets of cells that a crossing joins.

use std::sync::Arc;

use super::conditions::Conditions;
use super::sets::SetProblem;
use crate::space::{Adjacency, FAR};
use crate::util::to_u32;

pub(crate) struct CrossingProblem {
    /// Cells that lie on no path between the terminals have lost their edges.
    pub graph: SetProblem,
    /// The two sides, each sorted.
    pub terminals: [Arc<[u32]>; 2],
    /// The number of cells in a shortest crossing, if there is one.
    pub shortest: Option<usize>,
}

impl CrossingProblem {
    pub fn new(adjacency: &Adjacency, terminals: [Arc<[u32]>; 2]) -> Self {
        let cells = adjacency.cell_count();
        let every = vec![true; cells];
        let [from, to] =
            terminals.each_ref().map(|side| adjacency.distances_from(side, &every, cells));
        let path_through = |cell: usize| {
            (from[cell] != FAR && to[cell] != FAR)
                .then(|| from[cell] as usize + to[cell] as usize + 1)
        };
        let mut useful = Adjacency::with_capacity(cells, adjacency.arc_count());
        for cell in 0..cells {
            let around = adjacency.indices_around(cell).filter(|_| path_through(cell).is_some());
            useful.push_row(around.map(to_u32));
        }
        let shortest = (0..cells).filter_map(path_through).min();
        Self { graph: SetProblem::new(useful, &Conditions::NONE), terminals, shortest }
    }

    /// Whether the count is sure to overflow. Any subset of the other cells can be added to a
    /// shortest crossing.
    pub fn is_past_128_bits(&self, by_size: bool) -> bool {
        // C(132, 66) is the first binomial past 2^128.
        let free = if by_size { 132 } else { 128 };
        self.shortest.is_some_and(|shortest| self.graph.allowed_count >= shortest + free)
    }
}
