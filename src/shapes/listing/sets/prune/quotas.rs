//! How many members of each quota the set holds, and how many it can still get.

use super::packed_quotas::PackedQuotas;
use crate::shapes::listing::sets::tables::SearchTables;
use crate::shapes::problem::Quota;

/// Whether one quota is met if the last cell is one of its members, and if it is any other cell.
pub(crate) struct Verdict {
    pub member: bool,
    pub other: bool,
}

#[derive(Clone, Copy, Debug)]
struct QuotaCount {
    held: usize,
    /// The members that are held, or not yet excluded.
    within_reach: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct QuotaStack {
    /// One entry for each quota, for each node from the root to the current one.
    stack: Vec<QuotaCount>,
    count: usize,
}

impl QuotaStack {
    pub fn new(tables: &SearchTables) -> Self {
        Self { stack: Vec::new(), count: tables.problem.quotas.len() }
    }

    pub fn start_root(&mut self, tables: &SearchTables) {
        self.stack.clear();
        self.stack.extend(
            tables
                .problem
                .quotas
                .iter()
                .map(|quota| QuotaCount { held: 0, within_reach: quota.total }),
        );
    }

    /// Whether too many members of some quota have been excluded.
    #[inline]
    pub fn are_out_of_reach(&self, tables: &SearchTables) -> bool {
        self.count > 0
            && self.counts(tables).any(|(quota, count)| count.within_reach < quota.wanted.least)
    }

    /// Whether a set with `cell`, and then up to `cells_left` more cells, could meet every quota.
    #[inline]
    pub fn admit(&self, tables: &SearchTables, cell: usize, cells_left: usize) -> bool {
        self.count == 0
            || self.counts(tables).all(|(quota, count)| {
                let held = count.held + usize::from(quota.members[cell]);
                held <= quota.wanted.most && held + cells_left >= quota.wanted.least
            })
    }

    /// Judges all possible last cells at once.
    #[inline]
    pub fn verdicts<'a>(&'a self, tables: &'a SearchTables) -> impl Iterator<Item = Verdict> {
        self.counts(tables).map(|(quota, count)| Verdict {
            member: quota.wanted.contains(count.held + 1),
            other: quota.wanted.contains(count.held),
        })
    }

    /// The quotas for the set's last `cells_left` cells, which are at most [`MAX_PACKED_CELLS`](super::MAX_PACKED_CELLS).
    #[inline]
    pub fn packed(&self, tables: &SearchTables, cells_left: usize) -> Option<PackedQuotas> {
        PackedQuotas::new(self.counts(tables).map(|(quota, count)| (quota, count.held)), cells_left)
    }

    #[inline]
    pub fn descend(&mut self, tables: &SearchTables, cell: usize) {
        for quota in &tables.problem.quotas {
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
    pub fn exclude(&mut self, tables: &SearchTables, cell: usize) {
        if self.count == 0 {
            return;
        }
        let top = self.stack.len() - self.count;
        for (quota, count) in tables.problem.quotas.iter().zip(&mut self.stack[top..]) {
            count.within_reach -= usize::from(quota.members[cell]);
        }
    }

    #[inline]
    fn counts<'a>(
        &'a self,
        tables: &'a SearchTables,
    ) -> impl DoubleEndedIterator<Item = (&'a Quota, &'a QuotaCount)> {
        tables.problem.quotas.iter().zip(&self.stack[self.stack.len() - self.count..])
    }
}
