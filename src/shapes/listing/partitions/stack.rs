//! What the search keeps on its stacks, and how long those can get.

use std::num::NonZeroU64;

use crate::shapes::interval::Interval;
use crate::shapes::problem::{Measure, PartBounds, PartRules, PartitionProblem};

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
    /// Lowers the upper bound to the mean of so many `parts` of the `whole`, or to the `root` if that is more.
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

/// A cell is a candidate at most once for each part. Other than a root, each candidate comes from an edge of its own.
pub(super) fn most_candidates(problem: &PartitionProblem) -> usize {
    let parts = most_parts(problem);
    parts.saturating_mul(problem.order.len()).min(parts + problem.graph.adjacency.arc_count() / 2)
}
