//! Where each entry of a row goes in one step, whatever the entries hold.

use super::axes::{Axes, Segment};
use crate::limits::{Budget, OverBudget};

pub(crate) struct RowLayout<'a> {
    before: Axes<'a>,
    pub after: Axes<'a>,
    /// The cell that the step decides.
    pub cell: usize,
    pub entries_before: usize,
    pub entries_after: usize,
    /// Indexed by whether the cell is taken.
    pub segments: [Vec<Segment>; 2],
}

/// Rows of `source` that are to be added to rows of `target`.
pub(crate) struct RowMoves<'a, W, M> {
    pub take: bool,
    pub source: &'a [W],
    pub target: &'a mut [W],
    /// Each is a row of `source` and a row of `target`.
    pub moves: M,
}

impl<'a> RowLayout<'a> {
    pub fn new(axes: Axes<'a>) -> Self {
        Self {
            before: axes.clone(),
            after: axes,
            cell: 0,
            entries_before: 1,
            entries_after: 1,
            segments: Default::default(),
        }
    }

    /// Turns to the step that decides `cell`.
    pub fn begin(&mut self, cell: usize) {
        self.before.clone_from(&self.after);
        self.after.decide(cell);
        self.cell = cell;
        self.entries_before = std::mem::replace(&mut self.entries_after, self.after.row_entries());
    }

    /// If it runs out of memory, it can be tried again.
    pub fn find_segments(&mut self, budget: &mut Budget) -> Result<(), OverBudget> {
        let capacity =
            self.before.most_segments().checked_next_power_of_two().unwrap_or(usize::MAX);
        for (segments, take) in self.segments.iter_mut().zip([false, true]) {
            segments.clear();
            budget.reserve(segments, capacity)?;
            self.before.segments(&self.after, self.cell, take, segments);
        }
        Ok(())
    }

    /// Calls `add` with each target entry and its source entry, both `len` words long. Returns whether any call
    /// returned true. Rows that are all `zero` are skipped.
    #[expect(clippy::inline_always, reason = "a constant `len` unrolls the additions")]
    #[inline(always)]
    pub fn add_rows<W: PartialEq>(
        &self,
        len: usize,
        zero: &W,
        RowMoves { take, source, target, moves }: RowMoves<
            '_,
            W,
            impl Iterator<Item = (usize, usize)>,
        >,
        add: impl Fn(&mut [W], &[W]) -> bool,
    ) -> bool {
        let mut any = false;
        // With neither size nor quota, a row is one entry.
        if self.entries_before == 1 && self.entries_after == 1 {
            for (from, to) in moves {
                any |= add(
                    &mut target[to * len..(to + 1) * len],
                    &source[from * len..(from + 1) * len],
                );
            }
            return any;
        }
        let from_len = self.entries_before * len;
        let to_len = self.entries_after * len;
        for (from, to) in moves {
            let row = &source[from * from_len..][..from_len];
            if row.iter().all(|word| word == zero) {
                continue;
            }
            let sums = &mut target[to * to_len..];
            for segment in &self.segments[usize::from(take)] {
                let sums = sums[segment.to * len..][..segment.len * len].chunks_exact_mut(len);
                for (sum, term) in sums.zip(row[segment.from * len..].chunks_exact(len)) {
                    any |= add(sum, term);
                }
            }
        }
        any
    }
}
