//! The counts of a query's components, added up.

use std::collections::BTreeMap;

use crate::frontier::Goal;
use crate::limits::CountError;

/// Numbers of any length in 64-bit limbs, from the lowest: by size, or else all under size 0.
pub(super) struct Sums {
    by_size: bool,
    sums: BTreeMap<usize, Vec<u64>>,
}

impl Sums {
    pub fn new(goal: Goal) -> Self {
        Self { by_size: goal == Goal::BySize, sums: BTreeMap::new() }
    }

    pub fn add(&mut self, size: usize, limbs: &[u64]) {
        let sum = self.sums.entry(if self.by_size { size } else { 0 }).or_default();
        sum.resize(sum.len().max(limbs.len()), 0);
        let mut carry = 0;
        for (place, own) in sum.iter_mut().enumerate() {
            let (partial, first) = own.overflowing_add(limbs.get(place).copied().unwrap_or(0));
            let (total, second) = partial.overflowing_add(carry);
            (*own, carry) = (total, u64::from(first || second));
        }
        sum.extend((carry > 0).then_some(carry));
    }

    pub fn add_by_size(&mut self, totals: &[u64]) {
        for (size, &total) in totals.iter().enumerate().filter(|&(_, &total)| total > 0) {
            self.add(size, &[total]);
        }
    }

    pub fn limbs(&self, size: usize) -> &[u64] {
        self.sums.get(&size).map_or(&[], Vec::as_slice)
    }

    /// Counts that overflow stick at `u128::MAX`, so that is too much as well.
    pub fn short(&self, size: usize) -> Result<u128, CountError> {
        let with_limb = |high: u128, &limb| Some(high.checked_mul(1 << 64)? | u128::from(limb));
        let sum = self.limbs(size).iter().rev().try_fold(0, with_limb);
        sum.filter(|&sum| sum < u128::MAX).ok_or(CountError::Overflow)
    }
}
