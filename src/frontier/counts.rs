//! The value that counts: numbers that all have the same number of 64-bit limbs, from the lowest.

use super::blocks::Blocks;
use super::goal::Goal;
use super::pass::Pass;
use super::trail::{Cursor, Trail};
use super::value::Value;
use crate::limits::{Budget, Halt};
use crate::natural::Natural;

struct Counts {
    limbs: usize,
    most_limbs: usize,
}

/// All that a count accepts, numbered from 0.
pub(crate) struct Diagram {
    pub total: Natural,
    trail: Trail<u64>,
}

impl Pass<'_> {
    /// Counts as `(size, count)`; unless they are wanted by size, there is at most one.
    pub fn totals(&self) -> Result<Vec<(usize, Natural)>, Halt> {
        let end = self.drive(Counts::new(self.subject.goal))?;
        Ok((end.least_size..).zip(end.row.chunks(end.value.limbs).map(Natural::new)).collect())
    }

    /// For [`Goal::SAMPLES`].
    pub fn diagram(&self) -> Result<Diagram, Halt> {
        let end = self.drive(Counts::new(self.subject.goal))?;
        Ok(Diagram { total: Natural::new(&end.row), trail: end.trail })
    }
}

impl Diagram {
    /// The cells that are taken in each of `ranks`, which are below the total.
    pub fn unrank(&self, ranks: Vec<Natural>) -> Vec<Vec<u32>> {
        let cursors = self.trail.follow(ranks, |rank, count, _| rank.falls_within(count));
        cursors.into_iter().map(|Cursor { taken, .. }| taken).collect()
    }

    pub fn bytes(&self) -> usize {
        self.trail.bytes
    }
}

impl Counts {
    fn new(goal: Goal) -> Self {
        Self { limbs: 1, most_limbs: goal.most_words }
    }
}

impl Value for Counts {
    type Word = u64;

    const NOTHING: u64 = 0;
    const START: u64 = 1;

    fn entry_len(&self) -> usize {
        self.limbs
    }

    #[inline]
    fn carry(
        &self,
        blocks: &Blocks<'_>,
        take: bool,
        source: &[u64],
        target: &mut [u64],
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> bool {
        let tables = (source, target);
        match self.limbs {
            1 => blocks.carry((1, 0), take, tables, moves, add_saturating),
            2 => blocks.carry((2, 0), take, tables, moves, add_saturating),
            3 => blocks.carry((3, 0), take, tables, moves, add_saturating),
            4 => blocks.carry((4, 0), take, tables, moves, add_saturating),
            5 => blocks.carry((5, 0), take, tables, moves, add_saturating),
            limbs => blocks.carry((limbs, 0), take, tables, moves, add_saturating),
        }
    }

    fn widen(
        &mut self,
        rows: &[u64],
        wider: &mut Vec<u64>,
        budget: &mut Budget,
    ) -> Result<bool, Halt> {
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
        (*sum, carry) = (total, first | second);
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
