//! Finds the set of a given rank in the order of listing. A first search counts the sets and leaves
//! checkpoints. A later one jumps to the checkpoint before each wanted rank, and counts on from
//! there.

use std::sync::Arc;

use super::dfs::Checkpoint;
use super::engine::SetListing;
use super::recursive::Visitor;
use super::shard::Shard;
use crate::limits::{Abort, Meter, MeterScope, bytes_of};
use crate::util::VEC_GROWTH;

/// At least this many sets lie between two checkpoints.
const SPACING: u64 = 256;

pub(crate) struct SetUnranker {
    listing: Arc<SetListing>,
    shard: Shard,
    /// Each checkpoint comes with the number of sets before it.
    checkpoints: Vec<(u64, Checkpoint)>,
    pub total: u64,
}

impl SetUnranker {
    pub fn new(
        listing: Arc<SetListing>,
        shard: Shard,
        scope: &MeterScope<'_>,
    ) -> Result<Self, Abort> {
        let spare = listing.memory_beyond_search(shard, scope)?;
        let most_checkpoints = (spare / VEC_GROWTH / size_of::<(u64, Checkpoint)>()).max(1);
        let mut dfs = listing.dfs(shard);
        let mut counter = RankVisitor::new(&listing, &[]);
        let mut checkpoints = Vec::new();
        let mut last = None;
        while dfs.advance(&listing.tables) {
            if last.replace(dfs.checkpoint()) != last
                && checkpoints.last().is_none_or(|&(before, _)| counter.passed >= before + SPACING)
                && checkpoints.len() < most_checkpoints
            {
                checkpoints.push((counter.passed, dfs.checkpoint()));
            }
            dfs.visit_node(&listing.tables, &mut counter, scope)?;
        }
        scope.spend(dfs.work)?;
        Ok(Self { listing, shard, checkpoints, total: counter.passed })
    }

    pub fn checkpoint_bytes(&self) -> usize {
        bytes_of(&self.checkpoints)
    }

    /// The cells of the set at each of `ranks`, which are sorted and below the total.
    pub fn sets_at(&self, ranks: &[u64]) -> Vec<Vec<u32>> {
        let tables = &self.listing.tables;
        let meter = Meter::unlimited();
        let mut dfs = self.listing.dfs(self.shard);
        let mut finder = RankVisitor::new(&self.listing, ranks);
        while let Some(&rank) = finder.ranks.first() {
            let (before, checkpoint) = self.checkpoints
                [self.checkpoints.partition_point(|&(before, _)| before <= rank) - 1];
            if before > finder.passed {
                dfs.jump_to(tables, checkpoint);
                finder.passed = before;
            }
            while finder.passed <= rank {
                assert!(dfs.advance(tables), "a rank is past the total");
                dfs.visit_node(tables, &mut finder, &meter.listing()).expect("there is no limit");
            }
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

impl<'a> RankVisitor<'a> {
    fn new(listing: &SetListing, ranks: &'a [u64]) -> Self {
        Self { set: vec![0; listing.problem().sizes.most], passed: 0, ranks, found: Vec::new() }
    }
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
