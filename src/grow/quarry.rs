//! A space that is to be carved into parts.

use itertools::Itertools;

use crate::problem::{Conditions, PartConditions, PartRules, Problem};
use crate::space::{Adjacency, narrow};

/// The owner of a cell that is in no part yet.
pub(super) const FREE: u32 = u32::MAX;

pub(crate) struct Quarry {
    pub problem: Problem,
    pub rules: PartRules,
    /// Where parts start: small components first, and breadth first within each, so that the edge of the
    /// free cells stays short.
    pub(super) order: Vec<u32>,
}

impl Quarry {
    pub fn new(table: Adjacency, conditions: &PartConditions) -> Self {
        let (cells, problem) = (table.cell_count(), Problem::new(table, &Conditions::NONE));
        let (mut order, mut is_met) = (Vec::with_capacity(cells), vec![false; cells]);
        for start in (0..cells).sorted_by_key(|&cell| problem.components.size_at(cell)) {
            let mut next = order.len();
            let mut meet = |cell: &u32| !std::mem::replace(&mut is_met[*cell as usize], true);
            order.extend(Some(narrow(start)).filter(&mut meet));
            while let Some(&cell) = order.get(next) {
                order.extend(problem.table.around(cell as usize).iter().copied().filter(&mut meet));
                next += 1;
            }
        }
        Self { problem, rules: PartRules::new(cells, conditions), order }
    }
}
