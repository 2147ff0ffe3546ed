//! What a row of the table holds. With another semiring, the same pass counts the shapes, finds the heaviest, or adds
//! up their probabilities.

mod axes;
mod count;
mod max_plus;
mod probability;
mod row_layout;

pub(crate) use axes::{Axes, Segment};
pub(crate) use count::CountSemiring;
pub(crate) use max_plus::MaxPlusSemiring;
pub(crate) use probability::ProbabilitySemiring;
pub(crate) use row_layout::RowLayout;

use crate::limits::{Abort, Budget};

/// An entry of a row is one value of the semiring, in one or more words.
pub(crate) trait Semiring: Sync {
    type Word: Copy + PartialEq + Send + Sync;

    /// Every word of an entry that no partial set has reached.
    const ZERO: Self::Word;
    /// The entry before the first step.
    const ONE: Self::Word;

    fn entry_len(&self) -> usize {
        1
    }

    /// For each of the `moves`, multiplies a row of `source` by the factor for taking or skipping the cell, and adds
    /// it to a row of `target`. Returns whether an entry overflowed.
    fn accumulate(
        &self,
        layout: &RowLayout<'_>,
        take: bool,
        source: &[Self::Word],
        target: &mut [Self::Word],
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> bool;

    /// After an overflow: copies `rows` into `wider` with one more word for each entry, so that the step can be done
    /// again. Returns false if entries may not grow.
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

    #[inline]
    pub fn accumulate(
        &self,
        take: bool,
        source: &[R::Word],
        target: &mut [R::Word],
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> bool {
        !self.layout.segments[usize::from(take)].is_empty()
            && self.semiring.accumulate(self.layout, take, source, target, moves)
    }
}
