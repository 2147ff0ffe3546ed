//! Counting by a walk that leaves the last levels to the ground where it can.

use super::any_dfs::{AnyDfs, with_dfs};
use super::dfs::Dfs;
use super::tables::SearchTables;
use super::tail::Visitor;
use super::untried::UntriedSet;
use crate::limits::{Abort, MeterScope};

/// The walker's remaining sets by size. No walk lives to count 2^64 of them.
pub(crate) fn tally(
    dfs: &mut AnyDfs,
    tables: &SearchTables,
    scope: &MeterScope<'_>,
) -> Result<Vec<u64>, Abort> {
    with_dfs!(dfs, dfs => tally_with(dfs, tables, scope))
}

fn tally_with<G: UntriedSet>(
    dfs: &mut Dfs<G>,
    tables: &SearchTables,
    scope: &MeterScope<'_>,
) -> Result<Vec<u64>, Abort> {
    let sizes = tables.problem.sizes;
    let mut tally =
        Tally { totals: vec![0; sizes.most + 1], steps: 0, node_steps: tables.node_steps, scope };
    while dfs.advance(tables) {
        let depth = dfs.set.len();
        if !tables.problem.is_plain() {
            dfs.visit_subtree(tables, &mut tally)?;
        } else if dfs.has_leaf_batch(tables) {
            tally.totals[depth + 1] += dfs.untried_set.untried() as u64;
        }
        if dfs.can_count_below(tables) {
            let nodes = dfs.untried_set.count_below(tables, &mut tally.totals[depth + 2..]);
            tally.steps += tables.node_steps * nodes;
            dfs.open = false;
        }
        tally.steps += tables.node_steps + dfs.take_steps();
        scope.spend_if_due(&mut tally.steps)?;
    }
    let Tally { mut totals, steps, .. } = tally;
    scope.spend(steps)?;
    totals.iter_mut().take(sizes.least).filter(|total| **total > 0).for_each(|total| *total = 0);
    Ok(totals)
}

struct Tally<'a> {
    totals: Vec<u64>,
    steps: u64,
    node_steps: u64,
    scope: &'a MeterScope<'a>,
}

impl Visitor for Tally<'_> {
    type Stop = Abort;

    #[inline]
    fn hold(&mut self, _: usize, _: usize) {}

    #[inline]
    fn family(&mut self, depth: usize, last_cells: impl Iterator<Item = usize>) {
        self.totals[depth + 1] += last_cells.count() as u64;
    }

    #[inline]
    fn book(&mut self, untried_set: &mut impl UntriedSet) -> Result<(), Abort> {
        self.steps += self.node_steps + untried_set.take_steps();
        self.scope.spend_if_due(&mut self.steps)
    }
}
