//! The quotas of a set's last few cells, in one word.
//!
//! A quota limits two kinds of cell: its members, by its maximum, and all others, since they use up the
//! room that its minimum needs. Each kind has four bits, which count down from a guard bit:
//!
//! ```text
//!   allowance  1 010  1 000      two more members, and no other cell
//!   toll       0 000  0 001      a cell that is no member
//!   left       1 010  0 111      a guard is gone, so the cell does not fit
//! ```

use crate::shapes::problem::{Quota, SetProblem};

/// As many cells as three bits can count.
pub(super) const MAX_TAIL_CELLS: usize = 7;
const MOST_QUOTAS: usize = 4;
const GUARDS: u32 = 0x8888_8888;
const EACH_OTHER: u32 = 0x0101_0101;
const MEMBERS_SHIFT: u32 = 4;

/// What one cell takes from an allowance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct QuotaDelta(u32);

impl QuotaDelta {
    /// One for each cell, unless the problem has conditions that an allowance cannot hold.
    pub fn of_cells(problem: &SetProblem) -> Option<Vec<Self>> {
        let fits = problem.quotas.len() <= MOST_QUOTAS
            && problem.rest.is_none()
            && problem.joins.is_none();
        let delta = |cell: usize| {
            let kinds = problem
                .quotas
                .iter()
                .map(|quota| 1 << (MEMBERS_SHIFT * u32::from(quota.members[cell])));
            Self(kinds.rfold(0, |word, kind: u32| word << 8 | kind))
        };
        fits.then(|| (0..problem.allowed.len()).map(delta).collect())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PackedQuotas(u32);

impl PackedQuotas {
    /// For up to `room` more cells, given how many members of each quota are held.
    pub fn new<'a>(
        held: impl DoubleEndedIterator<Item = (&'a Quota, usize)>,
        room: usize,
    ) -> Option<Self> {
        let mut word = if room <= MAX_TAIL_CELLS { 0 } else { return None };
        for (quota, held) in held.rev() {
            let members = quota.wanted.most.checked_sub(held)?.min(room);
            let others = (held + room).checked_sub(quota.wanted.least)?.min(room);
            word = word << 8 | members << MEMBERS_SHIFT | others;
        }
        Some(Self(u32::try_from(word).ok()? | GUARDS))
    }

    #[inline]
    pub fn after(self, QuotaDelta(delta): QuotaDelta) -> Option<Self> {
        let left = self.0 - delta;
        (left & GUARDS == GUARDS).then_some(Self(left))
    }

    /// For a set that ends with `unused` room. It loses that room just as if other cells had taken it.
    #[inline]
    pub fn leaving(self, unused: usize, quotas: usize) -> Option<Self> {
        let in_use = (1_u64 << (8 * quotas)) - 1;
        self.after(QuotaDelta(
            u32::try_from((u64::from(EACH_OTHER) & in_use) * unused as u64).ok()?,
        ))
    }
}
