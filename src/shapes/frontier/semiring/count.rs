//! The value that counts: numbers that all have the same number of 64-bit limbs, from the lowest.

use super::Semiring;
use super::row_layout::RowLayout;
use crate::limits::{Abort, Budget};
use crate::shapes::frontier::pass::FrontierPass;
use crate::shapes::frontier::plan::Goal;
use crate::shapes::frontier::traceback::{Traceback, TracebackCursor};
use crate::util::Natural;

struct CountSemiring {
    limbs: usize,
    most_limbs: usize,
}

/// All that a count accepts, numbered from 0.
pub(crate) struct Diagram {
    pub total: Natural,
    traceback: Traceback<u64>,
}

impl FrontierPass<'_> {
    /// Counts as `(size, count)`; unless they are wanted by size, there is at most one.
    pub fn totals(&self) -> Result<Vec<(usize, Natural)>, Abort> {
        let end = self.drive(CountSemiring::new(self.spec.goal))?;
        Ok((end.least_size..).zip(end.row.chunks(end.semiring.limbs).map(Natural::new)).collect())
    }

    /// For [`Goal::SAMPLES`].
    pub fn diagram(&self) -> Result<Diagram, Abort> {
        let end = self.drive(CountSemiring::new(self.spec.goal))?;
        Ok(Diagram { total: Natural::new(&end.row), traceback: end.traceback })
    }
}

impl Diagram {
    /// The cells that are taken in each of `ranks`, which are below the total.
    pub fn unrank(&self, ranks: Vec<Natural>) -> Vec<Vec<u32>> {
        let cursors = self.traceback.follow(ranks, |rank, count, _| rank.falls_within(count));
        cursors.into_iter().map(|TracebackCursor { taken, .. }| taken).collect()
    }

    pub fn bytes(&self) -> usize {
        self.traceback.bytes
    }
}

impl CountSemiring {
    fn new(goal: Goal) -> Self {
        Self { limbs: 1, most_limbs: goal.most_words }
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
        let tables = (source, target);
        match self.limbs {
            1 => layout.accumulate((1, 0), take, tables, moves, add_saturating),
            2 => layout.accumulate((2, 0), take, tables, moves, add_saturating),
            3 => layout.accumulate((3, 0), take, tables, moves, add_saturating),
            4 => layout.accumulate((4, 0), take, tables, moves, add_saturating),
            5 => layout.accumulate((5, 0), take, tables, moves, add_saturating),
            limbs => layout.accumulate((limbs, 0), take, tables, moves, add_saturating),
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

#[inline]
fn add_saturating(sum: &mut [u64], term: &[u64]) -> bool {
    let mut carry = false;
    for (sum, &term) in sum.iter_mut().zip(term) {
        let (partial, first) = sum.overflowing_add(term);
        let (total, second) = partial.overflowing_add(u64::from(carry));
        *sum = total;
        carry = first | second;
    }
    if carry {
        stick(sum);
    }
    carry
}

#[cold]
fn stick(sum: &mut [u64]) {
    sum.fill(u64::MAX);
}
