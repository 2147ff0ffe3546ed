//! Seeded random choices that are the same on every machine.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

#[derive(Clone, Debug)]
pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// The high half of a product, which is uniform to within `bound` / 2^64.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "it is below the bound")]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// From 0 to below 1.
    pub fn fraction(&mut self) -> f64 {
        super::u64_to_f64(self.bits() >> 11) / super::u64_to_f64(1 << 53)
    }

    /// Only for some `items`.
    #[inline]
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Moves a random `count` of the `items` to the front, in random order: the start of a Fisher-Yates shuffle.
    pub fn shuffle_front<T>(&mut self, items: &mut [T], count: usize) {
        for at in 0..count {
            items.swap(at, at + self.below(items.len() - at));
        }
    }
}
