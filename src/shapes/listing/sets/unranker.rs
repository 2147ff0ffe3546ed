//! The sets of a walk, numbered from 0. A first walk counts them and leaves bookmarks; a later one jumps
//! to the bookmark before each rank that is wanted, and counts on from there.

use std::sync::Arc;

use super::any_dfs::with_dfs;
use super::dfs::{Checkpoint, Dfs};
use super::engine::Listing;
use super::shard::Shard;
use super::tables::SearchTables;
use super::untried::UntriedSet;
use crate::limits::{Abort, MeterScope};
use crate::space::to_u32;

/// At least this many nodes lie between two bookmarks.
const SPACING: u64 = 64;

pub(crate) struct SetUnranker {
    listing: Arc<Listing>,
    shard: Shard,
    /// Each with the sets before it.
    checkpoints: Vec<(u64, Checkpoint)>,
    pub total: u64,
}

impl SetUnranker {
    pub fn new(listing: Arc<Listing>, shard: Shard, scope: &MeterScope<'_>) -> Result<Self, Abort> {
        let mut dfs = listing.dfs(shard);
        let mut catalog = Self { listing, shard, checkpoints: Vec::new(), total: 0 };
        with_dfs!(&mut dfs, dfs => catalog.fill(dfs, scope))?;
        Ok(catalog)
    }

    fn fill<G: UntriedSet>(
        &mut self,
        dfs: &mut Dfs<G>,
        scope: &MeterScope<'_>,
    ) -> Result<(), Abort> {
        let tables = &self.listing.tables;
        let mut last = None;
        let mut nodes = SPACING;
        let mut steps = 0;
        while dfs.advance(tables) {
            if last.replace(dfs.checkpoint()) != last && nodes >= SPACING {
                self.checkpoints.push((self.total, dfs.checkpoint()));
                nodes = 0;
            }
            if dfs.has_leaf_batch(tables) {
                self.total += dfs.untried_set.count_tips(tables, &dfs.set, &dfs.quotas);
            }
            let mut passed = 1;
            if let Some((sets, below)) = count_below(dfs, tables) {
                self.total += sets;
                passed = 1 + below;
                dfs.open = false;
            }
            nodes += passed;
            steps = steps + passed * tables.node_steps + dfs.take_steps();
            scope.spend_if_due(&mut steps)?;
        }
        scope.spend(steps)
    }

    /// The cells of the set at each of `ranks`, which are sorted and below the total.
    pub fn unrank(&self, ranks: &[u64]) -> Vec<Vec<u32>> {
        with_dfs!(&mut self.listing.dfs(self.shard), dfs => self.pick(dfs, ranks))
    }

    fn pick<G: UntriedSet>(&self, dfs: &mut Dfs<G>, ranks: &[u64]) -> Vec<Vec<u32>> {
        let tables = &self.listing.tables;
        let mut sets = Vec::new();
        let mut passed = 0;
        while let Some(&rank) = ranks.get(sets.len()) {
            let (before, checkpoint) =
                self.checkpoints[self.checkpoints.partition_point(|mark| mark.0 <= rank) - 1];
            if before > passed {
                dfs.jump_to(checkpoint);
                passed = before;
            }
            while passed <= rank {
                assert!(dfs.advance(tables), "a rank is past the total");
                if dfs.has_leaf_batch(tables) {
                    let set = &dfs.set;
                    dfs.untried_set.each_tip(tables, set, &dfs.quotas).for_each(|last| {
                        while ranks.get(sets.len()) == Some(&passed) {
                            sets.push(set.iter().copied().chain([last]).map(to_u32).collect());
                        }
                        passed += 1;
                    });
                }
                if let Some((below, _)) = count_below(dfs, tables)
                    && ranks.get(sets.len()).is_none_or(|&next| next >= passed + below)
                {
                    passed += below;
                    dfs.open = false;
                }
            }
        }
        sets
    }
}

/// The sets below the node's children, and the nodes that it took to count them, if that is quick.
#[inline]
fn count_below<G: UntriedSet>(dfs: &mut Dfs<G>, tables: &SearchTables) -> Option<(u64, u64)> {
    dfs.can_count_below(tables).then(|| {
        let sizes = tables.problem.sizes;
        let first = dfs.set.len() + 2;
        let mut totals = [0; 4];
        let nodes = dfs.untried_set.count_below(tables, &mut totals[..=sizes.most - first]);
        (totals.iter().skip(sizes.least.saturating_sub(first)).sum(), nodes)
    })
}
