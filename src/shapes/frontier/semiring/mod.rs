//! What a row of the table carries.

mod axes;
mod count;
mod max_plus;
mod probability;
mod row_layout;

pub(crate) use axes::{Axes, Segment};
pub(crate) use count::Diagram;
pub(crate) use row_layout::RowLayout;

use crate::limits::{Abort, Budget};

/// A row has an *entry* of some words for each place in its block.
pub(crate) trait Semiring: Sync {
    type Word: Copy + PartialEq + Send + Sync;

    /// Fills a row that no partial set has reached.
    const ZERO: Self::Word;
    /// The row of the one way to have decided nothing.
    const ONE: Self::Word;

    fn entry_len(&self) -> usize {
        1
    }

    /// For each of the `moves`, adds a row of `source` to one of `target`, as the cell is taken or
    /// skipped. Returns whether a word ran out of room.
    fn accumulate(
        &self,
        layout: &RowLayout<'_>,
        take: bool,
        source: &[Self::Word],
        target: &mut [Self::Word],
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> bool;

    /// After a word ran out of room: writes `rows` with more of it into `wider`, for the step to be done
    /// again, unless that is how it must stay.
    fn widen(
        &mut self,
        _rows: &[Self::Word],
        _wider: &mut Vec<Self::Word>,
        _budget: &mut Budget,
    ) -> Result<bool, Abort> {
        Ok(false)
    }

    /// Whether an entry has run out of room for good.
    fn has_overflowed(&self, _entry: &[Self::Word]) -> bool {
        false
    }
}

/// A value in the middle of a step: all that a numbering needs to move rows.
pub(crate) struct Accumulator<'a, V> {
    pub semiring: &'a V,
    pub layout: &'a RowLayout<'a>,
}

impl<V: Semiring> Accumulator<'_, V> {
    /// The words in a row, before the step and after it.
    pub fn row_lens(&self) -> [usize; 2] {
        self.layout.lens.map(|len| len.saturating_mul(self.semiring.entry_len()))
    }

    #[inline]
    pub fn accumulate(
        &self,
        take: bool,
        source: &[V::Word],
        target: &mut [V::Word],
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> bool {
        !self.layout.segments[usize::from(take)].is_empty()
            && self.semiring.accumulate(self.layout, take, source, target, moves)
    }
}
