//! The semiring that counts. All entries have the same number of 64-bit limbs, lowest first, which grows as needed.

use super::Semiring;
use super::row_layout::{RowLayout, RowMoves};
use crate::limits::{Abort, Budget};

pub(crate) struct CountSemiring {
    limbs: usize,
    /// At this length, counts saturate instead of growing.
    most_limbs: usize,
}

impl CountSemiring {
    pub fn new(most_limbs: usize) -> Self {
        Self { limbs: 1, most_limbs }
    }
}

impl Semiring for CountSemiring {
    type Word = u64;

    const ZERO: u64 = 0;
    const ONE: u64 = 1;

    fn entry_len(&self) -> usize {
        self.limbs
    }

    #[inline]
    fn accumulate(
        &self,
        layout: &RowLayout<'_>,
        take: bool,
        source: &[u64],
        target: &mut [u64],
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> bool {
        let rows = RowMoves { take, source, target, moves };
        // A constant length unrolls the addition.
        match self.limbs {
            1 => layout.add_rows(1, &Self::ZERO, rows, add_saturating),
            2 => layout.add_rows(2, &Self::ZERO, rows, add_saturating),
            3 => layout.add_rows(3, &Self::ZERO, rows, add_saturating),
            4 => layout.add_rows(4, &Self::ZERO, rows, add_saturating),
            5 => layout.add_rows(5, &Self::ZERO, rows, add_saturating),
            limbs => layout.add_rows(limbs, &Self::ZERO, rows, add_saturating),
        }
    }

    fn widen(
        &mut self,
        rows: &[u64],
        wider: &mut Vec<u64>,
        budget: &mut Budget,
    ) -> Result<bool, Abort> {
        if self.limbs == self.most_limbs {
            return Ok(false);
        }
        wider.clear();
        budget.reserve(wider, rows.len() / self.limbs * (self.limbs + 1))?;
        for count in rows.chunks_exact(self.limbs) {
            wider.extend(count.iter().copied().chain([0]));
        }
        self.limbs += 1;
        Ok(true)
    }

    fn has_overflowed(&self, count: &[u64]) -> bool {
        self.limbs == self.most_limbs && count == [u64::MAX; 2]
    }
}

/// Adds `term` to `sum`, and returns the carry.
#[inline]
fn add_limbs(sum: &mut [u64], term: &[u64]) -> bool {
    let mut carry = false;
    for (sum, &term) in sum.iter_mut().zip(term) {
        let (partial, first) = sum.overflowing_add(term);
        let (total, second) = partial.overflowing_add(u64::from(carry));
        *sum = total;
        carry = first | second;
    }
    carry
}

#[inline]
fn add_saturating(sum: &mut [u64], term: &[u64]) -> bool {
    let carry = add_limbs(sum, term);
    if carry {
        saturate(sum);
    }
    carry
}

#[cold]
fn saturate(sum: &mut [u64]) {
    sum.fill(u64::MAX);
}
