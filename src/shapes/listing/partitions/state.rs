//! What the search keeps: its stacks, and the dead ends that it must not enter twice.

use std::num::NonZeroU64;

use rustc_hash::FxHashSet;

use crate::shapes::interval::Interval;
use crate::shapes::problem::{Measure, PartBounds, PartRules, PartitionProblem};
use crate::util::splitmix64;

/// The owner of a cell that is in no part yet.
pub(super) const FREE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub cell: u32,
    /// What the search's `candidate_at` held for the cell before.
    pub earlier: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Take {
    pub candidate: u32,
    /// How many candidates there were before this cell's neighbours were added.
    pub candidates: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Part {
    /// The index of its root among the candidates.
    pub first_candidate: u32,
    /// No cell before this index in the problem's order is free.
    pub first_free: u32,
    pub measure: Measure,
    pub bounds: PartBounds,
    /// Where the bounds were lowered to the mean: the true upper bound, which is tried afterwards.
    pub postponed_most: Option<NonZeroU64>,
    pub found_before: u64,
}

impl Part {
    /// Lowers the upper bound to the mean of so many `parts` of the `whole`, or to the `root` if
    /// that is more.
    pub fn postpone_above_mean(
        &mut self,
        rules: &PartRules,
        whole: Measure,
        parts: Interval,
        root: Measure,
    ) {
        let mut mean = whole.zip(root, |all, own| all.div_ceil(parts.most as u64).max(own));
        let mean = *rules.balanced(&mut mean);
        let most = rules.balanced(&mut self.bounds.most);
        if parts.least == parts.most && mean < *most {
            self.postponed_most = NonZeroU64::new(std::mem::replace(most, mean));
        }
    }

    /// Moves the bounds to the range that was postponed, and tells whether there is one.
    pub fn resume_above_mean(&mut self, rules: &PartRules) -> bool {
        let Some(most) = self.postponed_most.take() else { return false };
        let mean = std::mem::replace(rules.balanced(&mut self.bounds.most), most.get());
        *rules.balanced(&mut self.bounds.least) = mean + 1;
        true
    }
}

pub(super) fn most_parts(problem: &PartitionProblem) -> usize {
    let rules = &problem.rules;
    rules.most_parts(rules.total).min(rules.count.unwrap_or(usize::MAX))
}

/// A cell is a candidate at most once for each part. Other than a root, each candidate comes from
/// an edge of its own.
pub(super) fn most_candidates(problem: &PartitionProblem) -> usize {
    let parts = most_parts(problem);
    parts.saturating_mul(problem.order.len()).min(parts + problem.graph.adjacency.arc_count() / 2)
}

/// At this many, or when they fill their memory, the cache is cleared.
const MAX_NOGOODS: usize = 1 << 20;
/// In a hash table that has just grown, and whose old buckets still exist.
const BYTES_PER_NOGOOD: usize = 4 * size_of::<Nogood>();

/// Free cells that cannot be cut into so many parts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Nogood {
    /// A Zobrist hash of the cells that are taken: the XOR of their [`key_of`]. At 128 bits, a
    /// collision does not happen in practice.
    pub key: u128,
    pub parts_left: usize,
}

pub(super) fn key_of(number: u64) -> u128 {
    u128::from(splitmix64(2 * number)) << 64 | u128::from(splitmix64(2 * number + 1))
}

pub(super) struct Nogoods {
    known: FxHashSet<Nogood>,
    most: usize,
}

impl Nogoods {
    pub fn within(bytes: usize) -> Self {
        Self { known: FxHashSet::default(), most: MAX_NOGOODS.min(bytes / BYTES_PER_NOGOOD) }
    }

    pub fn contains(&self, nogood: Nogood) -> bool {
        self.known.contains(&nogood)
    }

    pub fn insert(&mut self, nogood: Nogood) {
        if self.known.len() >= self.most {
            self.known.clear();
        }
        self.known.insert(nogood);
    }
}

/// A clone starts empty. The cache only saves time, and subtrees and particles should be small.
impl Clone for Nogoods {
    fn clone(&self) -> Self {
        Self { known: FxHashSet::default(), most: self.most }
    }
}
