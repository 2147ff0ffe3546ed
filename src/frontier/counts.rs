//! The counts of all states: blocks of numbers, all with the same number of 64-bit limbs.

use std::ops::Range;

use super::axes::Run;
use super::layers::DEAD_END;
use crate::limits::{Budget, OverBudget};

#[derive(Debug, Default)]
pub(super) struct Counts {
    /// By state, then by place in the block, then by limb from the lowest.
    data: Vec<u64>,
    pub states: usize,
    block_len: usize,
    pub limbs: usize,
}

impl Counts {
    /// One way to have decided nothing.
    pub fn one(budget: &mut Budget) -> Result<Self, OverBudget> {
        let mut counts = Self::default();
        counts.reset(1, 1, 1, budget)?;
        counts.data[0] = 1;
        Ok(counts)
    }

    pub fn reset(
        &mut self,
        states: usize,
        block_len: usize,
        limbs: usize,
        budget: &mut Budget,
    ) -> Result<(), OverBudget> {
        let len = states.saturating_mul(block_len).saturating_mul(limbs);
        self.data.clear();
        // A little to spare saves a fresh allocation at each step while the tables grow.
        if len > self.data.capacity()
            && budget.reserve(&mut self.data, len.saturating_add(len / 4)).is_err()
        {
            budget.reserve(&mut self.data, len)?;
        }
        self.data.resize(len, 0);
        (self.states, self.block_len, self.limbs) = (states, block_len, limbs);
        Ok(())
    }

    /// Becomes a copy of `narrow` with one more limb.
    pub fn widen_from(&mut self, narrow: &Self, budget: &mut Budget) -> Result<(), OverBudget> {
        self.reset(narrow.states, narrow.block_len, narrow.limbs + 1, budget)?;
        for (wide, limbs) in
            self.data.chunks_exact_mut(self.limbs).zip(narrow.data.chunks_exact(narrow.limbs))
        {
            wide[..narrow.limbs].copy_from_slice(limbs);
        }
        Ok(())
    }

    pub fn block_limbs(&self) -> usize {
        self.block_len * self.limbs
    }

    #[inline]
    pub fn block(&self, state: usize) -> &[u64] {
        &self.data[state * self.block_limbs()..][..self.block_limbs()]
    }

    /// Whether any partial set in this state can still meet the conditions.
    #[inline]
    pub fn is_live(&self, state: usize) -> bool {
        self.block(state).iter().any(|&limb| limb != 0)
    }

    /// Adds the blocks of `states` in `source` to where their moves lead. A count that overflows
    /// sticks at its highest value; returns whether any did.
    pub fn gather(
        &mut self,
        source: &Self,
        states: Range<usize>,
        moves: &[[u32; 2]],
        runs: &[Vec<Run>; 2],
    ) -> bool {
        let one_to_one =
            source.block_len == 1 && self.block_len == 1 && runs.iter().all(|runs| runs.len() == 1);
        match self.limbs {
            1 if one_to_one => self.gather_single::<1>(source, states, moves),
            2 if one_to_one => self.gather_single::<2>(source, states, moves),
            3 if one_to_one => self.gather_single::<3>(source, states, moves),
            4 if one_to_one => self.gather_single::<4>(source, states, moves),
            1 => self.gather_with(1, source, states, moves, runs),
            2 => self.gather_with(2, source, states, moves, runs),
            limbs => self.gather_with(limbs, source, states, moves, runs),
        }
    }

    /// With neither size nor quota, a block is one count.
    fn gather_single<const LIMBS: usize>(
        &mut self,
        source: &Self,
        states: Range<usize>,
        moves: &[[u32; 2]],
    ) -> bool {
        let (sums, terms) =
            (self.data.as_chunks_mut::<LIMBS>().0, source.data.as_chunks::<LIMBS>().0);
        let mut overflowed = false;
        for (term, moves) in terms[states.clone()].iter().zip(&moves[states]) {
            // A dead end is out of range, and so is the unknown move of a state whose count is zero.
            for &to in moves {
                overflowed |=
                    sums.get_mut(to as usize).is_some_and(|sum| add_saturating(sum, term));
            }
        }
        overflowed
    }

    #[expect(clippy::inline_always, reason = "a constant `limbs` unrolls the additions")]
    #[inline(always)]
    fn gather_with(
        &mut self,
        limbs: usize,
        source: &Self,
        states: Range<usize>,
        moves: &[[u32; 2]],
        runs: &[Vec<Run>; 2],
    ) -> bool {
        let (from_len, to_len) = (source.block_len * limbs, self.block_len * limbs);
        let blocks = source.data[states.start * from_len..].chunks_exact(from_len);
        let mut overflowed = false;
        for (block, moves) in
            blocks.zip(&moves[states]).filter(|(block, _)| block.iter().any(|&limb| limb != 0))
        {
            for (&to, runs) in moves.iter().zip(runs).filter(|&(&to, _)| to != DEAD_END) {
                let target = &mut self.data[to as usize * to_len..];
                for run in runs {
                    let sums = target[run.to * limbs..][..run.len * limbs].chunks_exact_mut(limbs);
                    for (sum, term) in sums.zip(block[run.from * limbs..].chunks_exact(limbs)) {
                        overflowed |= add_saturating(sum, term);
                    }
                }
            }
        }
        overflowed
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
        sum.fill(u64::MAX);
    }
    carry
}
