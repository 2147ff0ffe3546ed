//! Counts sets by listing them. A leaf batch is counted without visiting its sets.

use super::dfs::{AnyDfs, with_dfs};
use super::recursive::Visitor;
use super::tables::SearchTables;
use super::untried::UntriedSet;
use crate::limits::{Abort, MeterScope};

/// The remaining sets of a search, by size. Counting to 2^64 this way would take centuries.
pub(crate) fn count_by_size(
    dfs: &mut AnyDfs,
    tables: &SearchTables,
    scope: &MeterScope<'_>,
) -> Result<Vec<u64>, Abort> {
    let totals = vec![0; tables.problem.sizes.most + 1];
    let mut counter = SetCounter { totals, scope, node_work: tables.node_work, pending_work: 0 };
    with_dfs!(dfs, dfs => {
        while dfs.advance(tables) {
            dfs.visit_node(tables, &mut counter)?;
            counter.spend(tables.node_work + dfs.take_work())?;
        }
    });
    scope.spend(counter.pending_work)?;
    Ok(counter.totals)
}

struct SetCounter<'a> {
    totals: Vec<u64>,
    scope: &'a MeterScope<'a>,
    node_work: u64,
    pending_work: u64,
}

impl SetCounter<'_> {
    #[inline]
    fn spend(&mut self, work: u64) -> Result<(), Abort> {
        self.pending_work += work;
        self.scope.spend_if_due(&mut self.pending_work)
    }
}

impl Visitor for SetCounter<'_> {
    type Stop = Abort;

    #[inline]
    fn set_cell(&mut self, _: usize, _: usize) {}

    #[inline]
    fn leaf_batch(&mut self, depth: usize, last_cells: impl Iterator<Item = usize>) {
        // An unoptimised `count` steps through the cells even where their number is known.
        let sets = match last_cells.size_hint() {
            (least, Some(most)) if least == most => least,
            _ => last_cells.count(),
        };
        self.totals[depth + 1] += sets as u64;
    }

    #[inline]
    fn report_work(&mut self, nodes: u64, untried: &mut impl UntriedSet) -> Result<(), Abort> {
        self.spend(nodes * self.node_work + untried.take_work())
    }
}
