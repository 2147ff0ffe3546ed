//! Keeps a search within its quotas. It tracks how many members of each the set holds, and how many
//! the set can still get.

use crate::shapes::problem::{Quota, SetProblem};

/// Whether one quota is met if the last cell is one of its members, and if it is any other cell.
pub(crate) struct QuotaVerdict {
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

    /// Judges all possible last cells at once.
    #[inline]
    pub fn verdicts<'a>(&'a self, problem: &'a SetProblem) -> impl Iterator<Item = QuotaVerdict> {
        self.counts(problem).map(|(quota, count)| QuotaVerdict {
            member: quota.wanted.contains(count.held + 1),
            other: quota.wanted.contains(count.held),
        })
    }

    /// Packs the quotas for the set's last `cells_left` cells, which are at most
    /// [`MAX_PACKED_CELLS`]. Returns `None` if no set can meet them.
    #[inline]
    pub fn packed(&self, problem: &SetProblem, cells_left: usize) -> Option<PackedQuotas> {
        let mut word = 0;
        for (quota, &QuotaCount { held, .. }) in self.counts(problem).rev() {
            let members = quota.wanted.most.checked_sub(held)?.min(cells_left);
            let others = (held + cells_left).checked_sub(quota.wanted.least)?.min(cells_left);
            word = word << 8 | members << MEMBERS_SHIFT | others;
        }
        Some(PackedQuotas(u32::try_from(word).ok()? | GUARDS))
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
    ) -> impl DoubleEndedIterator<Item = (&'a Quota, &'a QuotaCount)> {
        problem.quotas.iter().zip(&self.stack[self.stack.len() - self.count..])
    }
}

/// A counter of three bits can count this many cells.
pub(crate) const MAX_PACKED_CELLS: usize = 7;
pub(crate) const MAX_PACKED_QUOTAS: usize = 4;
const GUARDS: u32 = 0x8888_8888;
const EACH_OTHER: u32 = 0x0101_0101;
const MEMBERS_SHIFT: u32 = 4;

/// What one cell subtracts from the counters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct QuotaDelta(u32);

impl QuotaDelta {
    pub fn of_cells(problem: &SetProblem) -> Vec<Self> {
        let delta = |cell: usize| {
            let kind = |quota: &Quota| 1 << (MEMBERS_SHIFT * u32::from(quota.members[cell]));
            Self(problem.quotas.iter().rfold(0, |word, quota| word << 8 | kind(quota)))
        };
        (0..problem.allowed.len()).map(delta).collect()
    }
}

/// The quotas for the last few cells of a set, as counters packed into one word (SWAR), so that one
/// subtraction checks them all.
///
/// A quota limits two kinds of cell. Its maximum limits its members. Its minimum limits all other
/// cells, since they use up the room that members need. Each kind has a counter of three bits under
/// a guard bit. A counter that goes below 0 borrows its guard:
///
/// ```text
///   counters   1 010  1 000      room for two more members, and for no other cell
///   delta      0 000  0 001      a cell that is not a member
///   result     1 010  0 111      a guard is gone, so the cell does not fit
/// ```
#[derive(Clone, Copy, Debug)]
pub(crate) struct PackedQuotas(u32);

impl PackedQuotas {
    pub const NONE: Self = Self(GUARDS);

    #[inline]
    pub fn after(self, QuotaDelta(delta): QuotaDelta) -> Option<Self> {
        let left = self.0 - delta;
        (left & GUARDS == GUARDS).then_some(Self(left))
    }

    /// What is left for a set that ends with `unused` room. That room counts against the minimums,
    /// as non-members would.
    #[inline]
    pub fn leaving(self, unused: usize, quotas: usize) -> Option<Self> {
        let others = u64::from(EACH_OTHER) & ((1 << (8 * quotas)) - 1);
        self.after(QuotaDelta(u32::try_from(others * unused as u64).ok()?))
    }
}
