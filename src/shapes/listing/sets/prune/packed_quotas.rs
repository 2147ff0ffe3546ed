//! The quotas for the last few cells of a set, as counters packed into one word (SWAR), so that one subtraction
//! checks them all.
//!
//! A quota limits two kinds of cell. Its maximum limits its members. Its minimum limits all other cells, since they
//! use up the room that members need. Each kind has a counter of three bits under a guard bit. A counter that goes
//! below 0 borrows its guard:
//!
//! ```text
//!   counters   1 010  1 000      room for two more members, and for no other cell
//!   delta      0 000  0 001      a cell that is not a member
//!   result     1 010  0 111      a guard is gone, so the cell does not fit
//! ```

use crate::shapes::problem::{Quota, SetProblem};

/// As many cells as three bits can count.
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
            let kinds = problem
                .quotas
                .iter()
                .map(|quota| 1 << (MEMBERS_SHIFT * u32::from(quota.members[cell])));
            Self(kinds.rfold(0, |word, kind: u32| word << 8 | kind))
        };
        (0..problem.allowed.len()).map(delta).collect()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PackedQuotas(u32);

impl PackedQuotas {
    pub const NONE: Self = Self(GUARDS);

    /// For up to `cells_left` more cells, given how many members of each quota are held. `None` if no set can meet them.
    pub fn new<'a>(
        held: impl DoubleEndedIterator<Item = (&'a Quota, usize)>,
        cells_left: usize,
    ) -> Option<Self> {
        let mut word = 0;
        for (quota, held) in held.rev() {
            let members = quota.wanted.most.checked_sub(held)?.min(cells_left);
            let others = (held + cells_left).checked_sub(quota.wanted.least)?.min(cells_left);
            word = word << 8 | members << MEMBERS_SHIFT | others;
        }
        Some(Self(u32::try_from(word).ok()? | GUARDS))
    }

    #[inline]
    pub fn after(self, QuotaDelta(delta): QuotaDelta) -> Option<Self> {
        let left = self.0 - delta;
        (left & GUARDS == GUARDS).then_some(Self(left))
    }

    /// For a set that ends with `unused` room. That room counts against the minimums, as non-members would.
    #[inline]
    pub fn leaving(self, unused: usize, quotas: usize) -> Option<Self> {
        let in_use = (1_u64 << (8 * quotas)) - 1;
        self.after(QuotaDelta(
            u32::try_from((u64::from(EACH_OTHER) & in_use) * unused as u64).ok()?,
        ))
    }
}
