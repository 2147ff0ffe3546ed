//! Keeps a search within its quotas. It tracks how many members of each the set holds, and how many
//! the set can still get.

use crate::shapes::problem::{Quota, SetProblem};

#[derive(Clone, Copy, Debug)]
struct QuotaCount {
    held: usize,
    /// The members that are held, or not yet excluded.
    within_reach: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct QuotaStack {
    /// Each node from the root to the current one has an entry for each quota.
    stack: Vec<QuotaCount>,
    count: usize,
}

impl QuotaStack {
    pub fn new(problem: &SetProblem) -> Self {
        Self { stack: Vec::new(), count: problem.quotas.len() }
    }

    pub fn start_root(&mut self, problem: &SetProblem) {
        self.stack.clear();
        let count = |quota: &Quota| QuotaCount { held: 0, within_reach: quota.total };
        self.stack.extend(problem.quotas.iter().map(count));
    }

    /// Whether too many members of some quota have been excluded.
    #[inline]
    pub fn are_out_of_reach(&self, problem: &SetProblem) -> bool {
        self.count > 0
            && self.counts(problem).any(|(quota, count)| count.within_reach < quota.wanted.least)
    }

    /// Whether a set with `cell`, and then up to `cells_left` more cells, could meet every quota.
    #[inline]
    pub fn admit(&self, problem: &SetProblem, cell: usize, cells_left: usize) -> bool {
        self.count == 0
            || self.counts(problem).all(|(quota, count)| {
                let held = count.held + usize::from(quota.members[cell]);
                held <= quota.wanted.most && held + cells_left >= quota.wanted.least
            })
    }

    /// Each quota, with the members that the set holds.
    #[inline]
    pub fn held<'a>(&'a self, problem: &'a SetProblem) -> impl Iterator<Item = (&'a Quota, usize)> {
        self.counts(problem).map(|(quota, count)| (quota, count.held))
    }

    #[inline]
    pub fn descend(&mut self, problem: &SetProblem, cell: usize) {
        for quota in &problem.quotas {
            let above = self.stack[self.stack.len() - self.count];
            self.stack
                .push(QuotaCount { held: above.held + usize::from(quota.members[cell]), ..above });
        }
    }

    #[inline]
    pub fn ascend(&mut self) {
        self.stack.truncate(self.stack.len() - self.count);
    }

    #[inline]
    pub fn exclude(&mut self, problem: &SetProblem, cell: usize) {
        if self.count == 0 {
            return;
        }
        let top = self.stack.len() - self.count;
        for (quota, count) in problem.quotas.iter().zip(&mut self.stack[top..]) {
            count.within_reach -= usize::from(quota.members[cell]);
        }
    }

    #[inline]
    fn counts<'a>(
        &'a self,
        problem: &'a SetProblem,
    ) -> impl Iterator<Item = (&'a Quota, &'a QuotaCount)> {
        problem.quotas.iter().zip(&self.stack[self.stack.len() - self.count..])
    }
}
