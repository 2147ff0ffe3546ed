//! The graph of a partition query, with the rules for its parts.

use itertools::Itertools;

use super::conditions::Conditions;
use super::part_rules::{PartConditions, PartRules};
use super::sets::SetProblem;
use crate::space::Adjacency;
use crate::util::to_u32;

pub(crate) struct PartitionProblem {
    pub graph: SetProblem,
    pub rules: PartRules,
    /// The order in which listing starts parts: small components first, and breadth first within
    /// each. That keeps the boundary of the unassigned cells short.
    pub order: Vec<u32>,
}

impl PartitionProblem {
    /// The most that it takes beside its table of neighbours, which is while it is built.
    pub const BYTES_PER_CELL: usize = 40;

    pub fn new(adjacency: Adjacency, conditions: &PartConditions) -> Self {
        let cells = adjacency.cell_count();
        let graph = SetProblem::new(adjacency, &Conditions::NONE);
        let mut order = Vec::with_capacity(cells);
        let mut is_met = vec![false; cells];
        let by_size = (0..cells).map(|cell| (to_u32(graph.components.size_at(cell)), to_u32(cell)));
        for (_, start) in by_size.sorted_unstable() {
            graph.adjacency.flood(
                start as usize,
                &mut order,
                |cell| !std::mem::replace(&mut is_met[cell], true),
                |_| (),
            );
        }
        Self { graph, rules: PartRules::new(cells, conditions), order }
    }
}
