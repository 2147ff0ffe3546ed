//! What a row of the table holds. With another semiring, the same pass counts the shapes, finds the
//! heaviest, or adds up their probabilities.

use super::row_layout::RowLayout;
use crate::limits::{Abort, Budget};

/// An entry of a row is one value of the semiring, in one or more words.
pub(crate) trait Semiring: Sync {
    type Word: Copy + PartialEq + Send + Sync;

    /// Every word of an entry that no partial set has reached.
    const ZERO: Self::Word;
    /// The entry before the first step.
    const ONE: Self::Word;

    #[inline]
    fn entry_len(&self) -> usize {
        1
    }

    /// The function that multiplies an entry by the factor for taking or skipping `cell`, and adds
    /// it to a sum. It gets the sum first, and returns whether that overflowed.
    fn adder(&self, cell: usize, take: bool) -> impl Fn(&mut [Self::Word], &[Self::Word]) -> bool;

    /// Copies `rows` into `wider` with one more word for each entry, so that a step that overflowed
    /// can be done again. Returns false if entries may not grow.
    fn widen(
        &mut self,
        _rows: &[Self::Word],
        _wider: &mut Vec<Self::Word>,
        _budget: &mut Budget,
    ) -> Result<bool, Abort> {
        Ok(false)
    }

    /// Whether an entry has overflowed and may not grow.
    fn has_overflowed(&self, _entry: &[Self::Word]) -> bool {
        false
    }
}

/// A semiring during one step: all that an index needs to move rows.
pub(crate) struct Accumulator<'a, R> {
    pub semiring: &'a R,
    pub layout: &'a RowLayout<'a>,
}

impl<R: Semiring> Accumulator<'_, R> {
    pub fn source_row_len(&self) -> usize {
        self.layout.entries_before.saturating_mul(self.semiring.entry_len())
    }

    pub fn target_row_len(&self) -> usize {
        self.layout.entries_after.saturating_mul(self.semiring.entry_len())
    }

    /// For each of the `moves`, adds a row of `source` to a row of `target`. Returns whether an
    /// entry overflowed.
    #[inline]
    pub fn accumulate(
        &self,
        take: bool,
        source: &[R::Word],
        target: &mut [R::Word],
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> bool {
        if self.layout.segments[usize::from(take)].is_empty() {
            return false;
        }
        // A constant length unrolls the addition.
        match self.semiring.entry_len() {
            1 => self.add_rows(1, take, source, target, moves),
            2 => self.add_rows(2, take, source, target, moves),
            3 => self.add_rows(3, take, source, target, moves),
            4 => self.add_rows(4, take, source, target, moves),
            5 => self.add_rows(5, take, source, target, moves),
            len => self.add_rows(len, take, source, target, moves),
        }
    }

    #[expect(clippy::inline_always, reason = "a constant `len` unrolls the additions")]
    #[inline(always)]
    fn add_rows(
        &self,
        len: usize,
        take: bool,
        source: &[R::Word],
        target: &mut [R::Word],
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> bool {
        let RowLayout { cell, entries_before, entries_after, ref segments, .. } = *self.layout;
        let add = self.semiring.adder(cell, take);
        let mut overflowed = false;
        // With neither size nor quota, a row is one entry.
        if entries_before == 1 && entries_after == 1 {
            for (from, to) in moves {
                let sum = &mut target[to * len..(to + 1) * len];
                overflowed |= add(sum, &source[from * len..(from + 1) * len]);
            }
            return overflowed;
        }
        let from_len = entries_before * len;
        let to_len = entries_after * len;
        for (from, to) in moves {
            let row = &source[from * from_len..][..from_len];
            if row.iter().all(|&word| word == R::ZERO) {
                continue;
            }
            let sums = &mut target[to * to_len..];
            for segment in &segments[usize::from(take)] {
                let sums = sums[segment.to * len..][..segment.len * len].chunks_exact_mut(len);
                for (sum, term) in sums.zip(row[segment.from * len..].chunks_exact(len)) {
                    overflowed |= add(sum, term);
                }
            }
        }
        overflowed
    }
}

/// The semiring that counts. All entries have the same number of 64-bit limbs, lowest first, which
/// grows as needed.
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
    fn adder(&self, _: usize, _: bool) -> impl Fn(&mut [u64], &[u64]) -> bool {
        add_limbs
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

/// Adds `term` to `sum`, which saturates. Returns whether it overflowed.
#[inline]
pub(super) fn add_limbs(sum: &mut [u64], term: &[u64]) -> bool {
    let mut carry = false;
    for (sum, &term) in sum.iter_mut().zip(term) {
        let (partial, first) = sum.overflowing_add(term);
        let (total, second) = partial.overflowing_add(u64::from(carry));
        *sum = total;
        carry = first | second;
    }
    if carry {
        saturate(sum);
    }
    carry
}

#[cold]
fn saturate(sum: &mut [u64]) {
    sum.fill(u64::MAX);
}

/// The semiring that keeps the greatest weight. It holds the weight of each cell, and fewer than
/// 2^31 of them cannot add up to `ZERO`.
pub(crate) struct MaxPlusSemiring<'a>(pub &'a [i32]);

impl Semiring for MaxPlusSemiring<'_> {
    type Word = i64;

    const ZERO: i64 = i64::MIN;
    const ONE: i64 = 0;

    #[inline]
    fn adder(&self, cell: usize, take: bool) -> impl Fn(&mut [i64], &[i64]) -> bool {
        let gain = if take { self.0[cell].into() } else { 0 };
        move |most, before| {
            let weight = if before[0] == Self::ZERO { before[0] } else { before[0] + gain };
            most[0] = most[0].max(weight);
            false
        }
    }
}

/// The semiring that adds up probabilities. It holds the chance that each cell is taken.
pub(crate) struct ProbabilitySemiring<'a>(pub &'a [f64]);

impl Semiring for ProbabilitySemiring<'_> {
    type Word = f64;

    const ZERO: f64 = 0.0;
    const ONE: f64 = 1.0;

    #[inline]
    fn adder(&self, cell: usize, take: bool) -> impl Fn(&mut [f64], &[f64]) -> bool {
        let chance = if take { self.0[cell] } else { 1.0 - self.0[cell] };
        move |sum, term| {
            sum[0] += chance * term[0];
            false
        }
    }
}
