//! The sets of a walk, numbered from 0. A first walk counts them and leaves bookmarks; a later one jumps
//! to the bookmark before each rank that is wanted, and counts on from there.

use std::sync::Arc;

use super::any_walker::with_walker;
use super::ground::Ground;
use super::listing::Listing;
use super::shard::Shard;
use super::tree::Tree;
use super::walker::{Bookmark, Walker};
use crate::limits::{Halt, Stage};
use crate::space::narrow;

/// At least this many nodes lie between two bookmarks.
const SPACING: u64 = 64;

pub(crate) struct Catalog {
    listing: Arc<Listing>,
    shard: Shard,
    /// Each with the sets before it.
    bookmarks: Vec<(u64, Bookmark)>,
    pub total: u64,
}

impl Catalog {
    pub fn new(listing: Arc<Listing>, shard: Shard, stage: &Stage<'_>) -> Result<Self, Halt> {
        let mut walker = listing.walker(shard);
        let mut catalog = Self { listing, shard, bookmarks: Vec::new(), total: 0 };
        with_walker!(&mut walker, walker => catalog.fill(walker, stage))?;
        Ok(catalog)
    }

    fn fill<G: Ground>(&mut self, walker: &mut Walker<G>, stage: &Stage<'_>) -> Result<(), Halt> {
        let (tree, mut last, mut nodes, mut steps) = (&self.listing.tree, None, SPACING, 0);
        while walker.advance(tree) {
            if last.replace(walker.bookmark()) != last && nodes >= SPACING {
                self.bookmarks.push((self.total, walker.bookmark()));
                nodes = 0;
            }
            if walker.has_family(tree) {
                self.total += walker.ground.count_tips(tree, &walker.set, &walker.quotas);
            }
            let mut passed = 1;
            if let Some((sets, below)) = count_below(walker, tree) {
                (self.total, passed, walker.open) = (self.total + sets, 1 + below, false);
            }
            (nodes, steps) =
                (nodes + passed, steps + passed * tree.node_steps + walker.take_steps());
            stage.spend_if_due(&mut steps)?;
        }
        stage.spend(steps)
    }

    /// The cells of the set at each of `ranks`, which are sorted and below the total.
    pub fn unrank(&self, ranks: &[u64]) -> Vec<Vec<u32>> {
        with_walker!(&mut self.listing.walker(self.shard), walker => self.pick(walker, ranks))
    }

    fn pick<G: Ground>(&self, walker: &mut Walker<G>, ranks: &[u64]) -> Vec<Vec<u32>> {
        let (tree, mut sets, mut passed) = (&self.listing.tree, Vec::new(), 0);
        while let Some(&rank) = ranks.get(sets.len()) {
            let (before, bookmark) =
                self.bookmarks[self.bookmarks.partition_point(|mark| mark.0 <= rank) - 1];
            if before > passed {
                walker.jump_to(bookmark);
                passed = before;
            }
            while passed <= rank {
                assert!(walker.advance(tree), "a rank is past the total");
                if walker.has_family(tree) {
                    let set = &walker.set;
                    walker.ground.each_tip(tree, set, &walker.quotas).for_each(|tip| {
                        while ranks.get(sets.len()) == Some(&passed) {
                            sets.push(set.iter().copied().chain([tip]).map(narrow).collect());
                        }
                        passed += 1;
                    });
                }
                if let Some((below, _)) = count_below(walker, tree)
                    && ranks.get(sets.len()).is_none_or(|&next| next >= passed + below)
                {
                    (passed, walker.open) = (passed + below, false);
                }
            }
        }
        sets
    }
}

/// The sets below the node's children, and the nodes that it took to count them, if that is quick.
#[inline]
fn count_below<G: Ground>(walker: &mut Walker<G>, tree: &Tree) -> Option<(u64, u64)> {
    walker.can_count_below(tree).then(|| {
        let (sizes, first, mut totals) = (tree.problem.sizes, walker.set.len() + 2, [0; 4]);
        let nodes = walker.ground.count_below(tree, &mut totals[..=sizes.most - first]);
        (totals.iter().skip(sizes.least.saturating_sub(first)).sum(), nodes)
    })
}
