//! Unsigned integers of any length, for counts and ranks. `num-bigint` is optional, and these few operations
//! are always needed.

use std::cmp::Ordering;

use rand::Rng;
use smallvec::SmallVec;

/// 64-bit limbs from the lowest, of which the last is not zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Natural(SmallVec<[u64; 2]>);

fn trimmed(limbs: &[u64]) -> &[u64] {
    &limbs[..limbs.iter().rposition(|&limb| limb != 0).map_or(0, |last| last + 1)]
}

fn compare(left: &[u64], right: &[u64]) -> Ordering {
    left.len().cmp(&right.len()).then_with(|| left.iter().rev().cmp(right.iter().rev()))
}

/// Adds `term` to `sum`, as far as both go, and returns the carry.
#[inline]
pub(crate) fn add_limbs(sum: &mut [u64], term: impl IntoIterator<Item = u64>) -> bool {
    let mut carry = false;
    for (sum, term) in sum.iter_mut().zip(term) {
        let (partial, first) = sum.overflowing_add(term);
        let (total, second) = partial.overflowing_add(u64::from(carry));
        *sum = total;
        carry = first | second;
    }
    carry
}

impl Natural {
    pub fn new(limbs: &[u64]) -> Self {
        Self(trimmed(limbs).into())
    }

    pub fn limbs(&self) -> &[u64] {
        &self.0
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// The lowest limb.
    pub fn low(&self) -> u64 {
        self.0.first().copied().unwrap_or(0)
    }

    pub fn add(&mut self, limbs: &[u64]) {
        let limbs = trimmed(limbs);
        self.0.resize(self.0.len().max(limbs.len()), 0);
        let carry = add_limbs(&mut self.0, limbs.iter().copied().chain(std::iter::repeat(0)));
        self.0.extend(carry.then_some(1));
    }

    /// Returns true if this rank is below `count`. Otherwise it subtracts `count`, to give the rank among the
    /// items that follow those.
    pub fn subtract_unless_below(&mut self, count: &[u64]) -> bool {
        let count = trimmed(count);
        let mut borrow = false;
        if compare(&self.0, count).is_lt() {
            return true;
        }
        for (limb, own) in self.0.iter_mut().enumerate() {
            let (partial, first) = own.overflowing_sub(count.get(limb).copied().unwrap_or(0));
            let (rest, second) = partial.overflowing_sub(borrow.into());
            *own = rest;
            borrow = first || second;
        }
        self.0.truncate(trimmed(&self.0).len());
        false
    }

    /// An exactly uniform number below this one, by rejection sampling. `None` for zero.
    pub fn random_below(&self, random: &mut impl Rng) -> Option<Self> {
        let (highest, lower) = self.0.split_last()?;
        let draw = || {
            let mut limbs: SmallVec<[u64; 2]> = lower.iter().map(|_| random.next_u64()).collect();
            limbs.push(random.next_u64() >> highest.leading_zeros());
            Self::new(&limbs)
        };
        std::iter::repeat_with(draw).find(|drawn| drawn < self)
    }

    /// `None` from `u128::MAX` on, since a count that overflows saturates at that value.
    pub fn to_u128(&self) -> Option<u128> {
        let with_limb = |high: u128, &limb| Some(high.checked_mul(1 << 64)? | u128::from(limb));
        let short = self.0.iter().rev().try_fold(0, with_limb);
        short.filter(|&short| short < u128::MAX)
    }

    #[cfg(feature = "bigint")]
    pub fn to_big(&self) -> num_bigint::BigUint {
        let bytes: Vec<u8> = self.0.iter().flat_map(|limb| limb.to_le_bytes()).collect();
        num_bigint::BigUint::from_bytes_le(&bytes)
    }
}

impl Ord for Natural {
    fn cmp(&self, other: &Self) -> Ordering {
        compare(&self.0, &other.0)
    }
}

impl PartialOrd for Natural {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn carries_and_borrows_run_through_all_limbs() {
        let mut number = Natural::new(&[u64::MAX, u64::MAX, 0]);
        number.add(&[1]);
        assert_eq!(number.limbs(), [0, 0, 1]);
        assert!(number.subtract_unless_below(&[1, 0, 1, 0]) && !number.subtract_unless_below(&[2]));
        assert_eq!(number.to_u128(), Some(u128::MAX - 1));
        assert!(!number.subtract_unless_below(&[u64::MAX - 1, u64::MAX]) && number.is_zero());
    }

    #[test]
    fn draws_cover_a_long_range_evenly() {
        let bound = Natural::new(&[0, 0, 3]);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut sixths = [0; 6];
        for _ in 0..6000 {
            let drawn = bound.random_below(&mut random).unwrap();
            let top = 2 * drawn.0.get(2).unwrap_or(&0) + (drawn.0[1] >> 63);
            sixths[usize::try_from(top).unwrap()] += 1;
        }
        assert!(sixths.iter().all(|count| (900..1100).contains(count)), "{sixths:?}");
        assert_eq!(Natural::default().random_below(&mut random), None);
    }
}
