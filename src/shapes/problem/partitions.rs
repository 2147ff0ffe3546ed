//! A space that is to be carved into parts.

use itertools::Itertools;

use super::conditions::Conditions;
use super::part_rules::{PartConditions, PartRules};
use super::sets::SetProblem;
use crate::space::{Adjacency, to_u32};

/// The owner of a cell that is in no part yet.
pub(crate) const FREE: u32 = u32::MAX;

pub(crate) struct PartitionProblem {
    pub problem: SetProblem,
    pub rules: PartRules,
    /// Where parts start: small components first, and breadth first within each, so that the edge of the
    /// free cells stays short.
    pub order: Vec<u32>,
}

impl PartitionProblem {
    pub fn new(table: Adjacency, conditions: &PartConditions) -> Self {
        let cells = table.cell_count();
        let problem = SetProblem::new(table, &Conditions::NONE);
        let mut order = Vec::with_capacity(cells);
        let mut is_met = vec![false; cells];
        for start in (0..cells).sorted_by_key(|&cell| problem.components.size_at(cell)) {
            let mut next = order.len();
            let mut intersect = |cell: &u32| !std::mem::replace(&mut is_met[*cell as usize], true);
            order.extend(Some(to_u32(start)).filter(&mut intersect));
            while let Some(&cell) = order.get(next) {
                order.extend(
                    problem.table.around(cell as usize).iter().copied().filter(&mut intersect),
                );
                next += 1;
            }
        }
        Self { problem, rules: PartRules::new(cells, conditions), order }
    }
}
