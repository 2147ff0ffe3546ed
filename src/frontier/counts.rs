//! The value that counts sets: a number for each place in a block of [`Axes`], all with the same number
//! of 64-bit limbs, from the lowest.

use super::axes::{Axes, Run};
use super::value::Value;
use crate::limits::{Budget, Halt};
use crate::problem::Problem;

/// What the caller wants of a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Total,
    BySize,
    BigTotal,
}

impl Goal {
    /// At this length, counts stick at their highest value instead of growing.
    pub(super) fn most_limbs(self) -> usize {
        if self == Self::BigTotal { usize::MAX } else { 2 }
    }
}

pub(super) struct Counts<'a> {
    /// Before the step, and after it once it is prepared.
    axes: [Axes<'a>; 2],
    prepared: Option<usize>,
    block_lens: [usize; 2],
    /// For skipping and for taking the cell.
    runs: [Vec<Run>; 2],
    limbs: usize,
    most_limbs: usize,
}

impl<'a> Counts<'a> {
    pub fn new(problem: &'a Problem, goal: Goal) -> Self {
        let axes = Axes::new(problem, goal == Goal::BySize);
        Self {
            axes: [axes.clone(), axes],
            prepared: None,
            block_lens: [1; 2],
            runs: Default::default(),
            limbs: 1,
            most_limbs: goal.most_limbs(),
        }
    }

    /// The counts of the last accepted `row`, as `(size, limbs)`.
    pub fn read(&self, row: &[u64]) -> Vec<(usize, Vec<u64>)> {
        (self.axes[0].least_size()..).zip(row.chunks(self.limbs).map(<[u64]>::to_vec)).collect()
    }

    #[expect(clippy::inline_always, reason = "a constant `limbs` unrolls the additions")]
    #[inline(always)]
    fn carry_blocks(
        &self,
        limbs: usize,
        runs: &[Run],
        source: &[u64],
        target: &mut [u64],
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> bool {
        let ([from_len, to_len], mut overflowed) = (self.row_lens(), false);
        for (from, to) in moves {
            let (block, sums) =
                (&source[from * from_len..][..from_len], &mut target[to * to_len..]);
            if block.iter().all(|&limb| limb == 0) {
                continue;
            }
            for run in runs {
                let sums = sums[run.to * limbs..][..run.len * limbs].chunks_exact_mut(limbs);
                for (sum, term) in sums.zip(block[run.from * limbs..].chunks_exact(limbs)) {
                    overflowed |= add_saturating(sum, term);
                }
            }
        }
        overflowed
    }
}

impl Value for Counts<'_> {
    type Word = u64;

    const NOTHING: u64 = 0;
    const START: u64 = 1;

    fn prepare(&mut self, cell: usize, budget: &mut Budget) -> Result<(), Halt> {
        let [before, after] = &mut self.axes;
        if self.prepared.replace(cell) != Some(cell) {
            after.decide(cell);
            self.block_lens = [before.block_len(), after.block_len()];
        }
        for (runs, take) in self.runs.iter_mut().zip([false, true]) {
            runs.clear();
            budget.reserve(
                runs,
                before.most_runs().checked_next_power_of_two().unwrap_or(usize::MAX),
            )?;
            before.runs(after, cell, take, runs);
        }
        Ok(())
    }

    fn row_lens(&self) -> [usize; 2] {
        self.block_lens.map(|len| len.saturating_mul(self.limbs))
    }

    #[inline]
    fn carry(
        &self,
        take: bool,
        source: &[u64],
        target: &mut [u64],
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> bool {
        let runs = &self.runs[usize::from(take)];
        match (self.limbs, self.block_lens == [1, 1]) {
            _ if runs.is_empty() => false,
            (1, true) => carry_single::<1>(source, target, moves),
            (2, true) => carry_single::<2>(source, target, moves),
            (3, true) => carry_single::<3>(source, target, moves),
            (4, true) => carry_single::<4>(source, target, moves),
            (5, true) => carry_single::<5>(source, target, moves),
            (1, _) => self.carry_blocks(1, runs, source, target, moves),
            (2, _) => self.carry_blocks(2, runs, source, target, moves),
            (limbs, _) => self.carry_blocks(limbs, runs, source, target, moves),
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

    fn commit(&mut self, cell: usize, accepted: Option<&[u64]>) -> Result<(), Halt> {
        self.axes[0].decide(cell);
        // Complete sets that meet the conditions already will do so to the end.
        let counts = accepted.filter(|_| self.limbs == self.most_limbs).unwrap_or_default();
        let mut stuck =
            counts.chunks(self.limbs).enumerate().filter(|(_, count)| **count == [u64::MAX; 2]);
        if stuck.any(|(place, _)| self.axes[0].is_wanted(place)) {
            Err(Halt::Overflow)
        } else {
            Ok(())
        }
    }
}

/// With neither size nor quota, a block is one count.
#[inline]
fn carry_single<const LIMBS: usize>(
    source: &[u64],
    target: &mut [u64],
    moves: impl Iterator<Item = (usize, usize)>,
) -> bool {
    let (terms, sums) = (source.as_chunks::<LIMBS>().0, target.as_chunks_mut::<LIMBS>().0);
    let mut overflowed = false;
    moves.for_each(|(from, to)| overflowed |= add_saturating(&mut sums[to], &terms[from]));
    overflowed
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
