//! Finds the set of a given rank in the order of listing. A first search counts the sets and leaves
//! checkpoints. A later one jumps to the checkpoint before each wanted rank, and counts on from
//! there.

use std::sync::Arc;

use super::dfs::{Checkpoint, Dfs, with_dfs};
use super::engine::SetListing;
use super::recursive::Visitor;
use super::shard::Shard;
use super::tables::SearchTables;
use super::untried::UntriedSet;
use crate::limits::{Abort, MeterScope, bytes_of};
use crate::util::{VEC_GROWTH, to_u32};

/// At least this many nodes lie between two checkpoints.
const SPACING: u64 = 64;
/// A subtree of up to this many levels is counted first, and entered only if it holds a wanted
/// rank.
const SKIPPED_LEVELS: usize = 4;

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
        let mut unranker = Self { listing, shard, checkpoints: Vec::new(), total: 0 };
        with_dfs!(&mut dfs, dfs => unranker.count(dfs, most_checkpoints, scope))?;
        Ok(unranker)
    }

    pub fn checkpoint_bytes(&self) -> usize {
        bytes_of(&self.checkpoints)
    }

    fn count<U: UntriedSet>(
        &mut self,
        dfs: &mut Dfs<U>,
        most_checkpoints: usize,
        scope: &MeterScope<'_>,
    ) -> Result<(), Abort> {
        let tables = &self.listing.tables;
        let mut last = None;
        let mut nodes = SPACING;
        let mut pending_work = 0;
        while dfs.advance(tables) {
            if last.replace(dfs.checkpoint()) != last
                && nodes >= SPACING
                && self.checkpoints.len() < most_checkpoints
            {
                self.checkpoints.push((self.total, dfs.checkpoint()));
                nodes = 0;
            }
            let mut subtree = SubtreeSize::default();
            if let Some(size) = small_subtree(dfs, tables) {
                subtree = size;
                dfs.visits_children = false;
            } else if dfs.has_leaf_batch(tables) {
                subtree.sets = dfs.last_cells(tables).1.count() as u64;
            }
            self.total += subtree.sets;
            nodes += 1 + subtree.nodes;
            pending_work += (1 + subtree.nodes) * tables.node_work + dfs.take_work();
            scope.spend_if_due(&mut pending_work)?;
        }
        scope.spend(pending_work)
    }

    /// The cells of the set at each of `ranks`, which are sorted and below the total.
    pub fn sets_at(&self, ranks: &[u64]) -> Vec<Vec<u32>> {
        with_dfs!(&mut self.listing.dfs(self.shard), dfs => self.find(dfs, ranks))
    }

    fn find<U: UntriedSet>(&self, dfs: &mut Dfs<U>, ranks: &[u64]) -> Vec<Vec<u32>> {
        let tables = &self.listing.tables;
        let mut sets = Vec::new();
        let mut passed = 0;
        while let Some(&rank) = ranks.get(sets.len()) {
            let (before, checkpoint) = self.checkpoints
                [self.checkpoints.partition_point(|&(before, _)| before <= rank) - 1];
            if before > passed {
                dfs.jump_to(checkpoint);
                passed = before;
            }
            while passed <= rank {
                assert!(dfs.advance(tables), "a rank is past the total");
                if let Some(subtree) =
                    small_subtree(dfs, tables).filter(|subtree| passed + subtree.sets <= rank)
                {
                    passed += subtree.sets;
                    dfs.visits_children = false;
                } else if dfs.has_leaf_batch(tables) {
                    let (set, last_cells) = dfs.last_cells(tables);
                    for last in last_cells {
                        while ranks.get(sets.len()) == Some(&passed) {
                            sets.push(set.iter().copied().chain([last]).map(to_u32).collect());
                        }
                        passed += 1;
                    }
                }
            }
        }
        sets
    }
}

#[derive(Default)]
struct SubtreeSize {
    sets: u64,
    nodes: u64,
}

impl Visitor for SubtreeSize {
    type Stop = std::convert::Infallible;

    #[inline]
    fn leaf_batch(&mut self, _: usize, last_cells: impl Iterator<Item = usize>) {
        self.sets += last_cells.count() as u64;
    }

    #[inline]
    fn report_work(&mut self, nodes: u64, _: &mut impl UntriedSet) -> Result<(), Self::Stop> {
        self.nodes += nodes;
        Ok(())
    }
}

/// The size of the current node's subtree, if it is quick to count.
#[inline]
fn small_subtree<U: UntriedSet>(dfs: &mut Dfs<U>, tables: &SearchTables) -> Option<SubtreeSize> {
    // On a dense graph, even a few levels would take too long between two looks at the meter.
    let levels = if tables.max_degree <= 8 { SKIPPED_LEVELS } else { 2 };
    if !dfs.can_finish_subtree(tables) || tables.problem.sizes.most - dfs.set.len() > levels {
        return None;
    }
    let mut size = SubtreeSize::default();
    let Ok(()) = dfs.visit_subtree(tables, &mut size);
    Some(size)
}
