//! What a row of the table carries.

use crate::limits::{Budget, Halt};

/// A row is some words. Their number can change from step to step, but is the same for all rows.
pub(super) trait Value: Sync {
    type Word: Copy + PartialEq + Send + Sync;

    /// Fills a row that no partial set has reached.
    const NOTHING: Self::Word;
    /// The row of the one way to have decided nothing.
    const START: Self::Word;

    /// Gets ready for the step that decides `cell`. It may be called again for the same step.
    fn prepare(&mut self, cell: usize, budget: &mut Budget) -> Result<(), Halt>;

    /// The words in a row, before the step and after it.
    fn row_lens(&self) -> [usize; 2];

    /// For each of the `moves`, adds a row of `source` to one of `target`, as the cell is taken or
    /// skipped. Returns whether a word ran out of room.
    fn carry(
        &self,
        take: bool,
        source: &[Self::Word],
        target: &mut [Self::Word],
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> bool;

    /// After a word ran out of room: writes `rows` with more of it into `wider`, for the step to be done
    /// again, unless that is how it must stay.
    fn widen(
        &mut self,
        rows: &[Self::Word],
        wider: &mut Vec<Self::Word>,
        budget: &mut Budget,
    ) -> Result<bool, Halt>;

    /// Ends the step, with the row of the sets that are complete so far.
    fn commit(&mut self, cell: usize, accepted: Option<&[Self::Word]>) -> Result<(), Halt>;
}
