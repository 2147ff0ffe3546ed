//! How the entries of a row move in one step, whatever they hold.

use super::axes::{Axes, Segment};
use crate::limits::{Budget, OverBudget};

pub(crate) struct RowLayout<'a> {
    /// Before the step, and after it.
    pub axes: [Axes<'a>; 2],
    pub cell: usize,
    /// The entries in a block, likewise.
    pub lens: [usize; 2],
    /// For skipping and for taking the cell.
    pub segments: [Vec<Segment>; 2],
}

impl<'a> RowLayout<'a> {
    pub fn new(axes: Axes<'a>) -> Self {
        Self { axes: [axes.clone(), axes], cell: 0, lens: [1; 2], segments: Default::default() }
    }

    /// Turns to the step that decides `cell`.
    pub fn begin(&mut self, cell: usize) {
        let [before, after] = &mut self.axes;
        before.clone_from(after);
        after.decide(cell);
        self.cell = cell;
        self.lens = [self.lens[1], after.row_entries()];
    }

    /// If it runs out of memory, it can be tried again.
    pub fn find_runs(&mut self, budget: &mut Budget) -> Result<(), OverBudget> {
        let [before, after] = &self.axes;
        for (segments, take) in self.segments.iter_mut().zip([false, true]) {
            segments.clear();
            budget.reserve(
                segments,
                before.most_runs().checked_next_power_of_two().unwrap_or(usize::MAX),
            )?;
            before.segments(after, self.cell, take, segments);
        }
        Ok(())
    }

    /// Calls `add` on each pair of a sum and a term of `len` words, and tells whether any call said true.
    /// Rows that hold `nothing` else are passed over.
    #[expect(clippy::inline_always, reason = "a constant `len` unrolls the additions")]
    #[inline(always)]
    pub fn accumulate<W: PartialEq>(
        &self,
        (len, nothing): (usize, W),
        take: bool,
        (source, target): (&[W], &mut [W]),
        moves: impl Iterator<Item = (usize, usize)>,
        add: impl Fn(&mut [W], &[W]) -> bool,
    ) -> bool {
        let [from_len, to_len] = self.lens.map(|entries| entries * len);
        let mut any = false;
        // With neither size nor quota, a block is one entry.
        if self.lens == [1, 1] {
            for (from, to) in moves {
                any |= add(
                    &mut target[to * len..(to + 1) * len],
                    &source[from * len..(from + 1) * len],
                );
            }
            return any;
        }
        for (from, to) in moves {
            let block = &source[from * from_len..][..from_len];
            let sums = &mut target[to * to_len..];
            if block.iter().all(|word| *word == nothing) {
                continue;
            }
            for run in &self.segments[usize::from(take)] {
                let sums = sums[run.to * len..][..run.len * len].chunks_exact_mut(len);
                for (sum, term) in sums.zip(block[run.from * len..].chunks_exact(len)) {
                    any |= add(sum, term);
                }
            }
        }
        any
    }
}
