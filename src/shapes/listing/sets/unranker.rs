//! Finds the sets of given ranks in the order of listing, by counting up to them.

use super::engine::SetListing;
use super::recursive::Visitor;
use super::shard::Shard;
use crate::limits::Meter;

impl SetListing {
    /// The cells of the set of `shard` at each of the `ranks`, which are sorted and below the
    /// total.
    pub fn sets_at(&self, shard: Shard, ranks: &[u64]) -> Vec<Vec<u32>> {
        let meter = Meter::unlimited();
        let mut dfs = self.dfs(shard);
        let set = vec![0; self.problem().sizes.most];
        let mut finder = RankVisitor { set, passed: 0, ranks, found: Vec::new() };
        while !finder.ranks.is_empty() && dfs.advance(&self.tables) {
            dfs.visit_node(&self.tables, &mut finder, &meter.listing()).expect("there is no limit");
        }
        finder.found
    }
}

/// Counts the sets, and keeps those at some ranks.
struct RankVisitor<'a> {
    set: Vec<u32>,
    passed: u64,
    /// The ranks that are still to come, in order.
    ranks: &'a [u64],
    found: Vec<Vec<u32>>,
}

impl Visitor for RankVisitor<'_> {
    #[inline]
    fn set_cell(&mut self, depth: usize, cell: u32) {
        self.set[depth] = cell;
    }

    #[inline]
    fn leaf_batch(&mut self, depth: usize, count: usize, last_cells: impl Iterator<Item = u32>) {
        let first = self.passed;
        self.passed += count as u64;
        if self.ranks.first().is_some_and(|&rank| rank < self.passed) {
            for (rank, last) in (first..).zip(last_cells) {
                while self.ranks.first() == Some(&rank) {
                    self.found.push([&self.set[..depth], &[last]].concat());
                    self.ranks = &self.ranks[1..];
                }
            }
        }
    }
}
