//! One bit for each of many runs. A run's bit position is its *lane*.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::iter::FusedIterator;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::backend::Instructions;
use crate::util::{first_bits, set_bits};

/// A set of lanes, in `L` limbs of 64. Each operator compiles to a few vector instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LaneBits<const L: usize>(pub [u64; L]);

impl<const L: usize> LaneBits<L> {
    pub const NONE: Self = Self([0; L]);

    pub fn first(lanes: usize) -> Self {
        Self(first_bits(lanes))
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        let mut all = 0;
        for limb in self.0 {
            all |= limb;
        }
        all != 0
    }

    #[inline]
    pub fn for_each_lane(self, mut visit: impl FnMut(usize)) {
        for (limb, bits) in self.0.into_iter().enumerate() {
            set_bits(bits).for_each(|bit| visit(64 * limb + bit));
        }
    }
}

macro_rules! limb_by_limb {
    ($($operator:ident $method:ident),*) => {$(
        impl<const L: usize> $operator for LaneBits<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for limb in 0..L {
                    self.0[limb] = self.0[limb].$method(other.0[limb]);
                }
                self
            }
        }
    )*};
}

limb_by_limb!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const L: usize> Not for LaneBits<L> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; L])
    }
}

const ADDER_LEVELS: usize = 4;
const ADDER_INPUTS: usize = 1 << ADDER_LEVELS;

/// Counts, for each lane, the words in which its bit is set: a positional population count.
///
/// The counts are kept in a bit-sliced (vertical) counter, where word `i` holds bit `i` of every
/// lane's count. Words go in sixteen at a time through a tree of full adders, which is the
/// Harley-Seal method (Muła, Kurz and Lemire, "Faster population counts using AVX2 instructions",
/// 2018). A word then costs about five operations.
///
/// Adds to each lane's count the `words` that hold it. There must be fewer than 2^32 words, and at
/// most 64 × `L` counts.
pub(crate) fn count_lanes<const L: usize>(
    instructions: Instructions,
    mut words: impl FusedIterator<Item = LaneBits<L>>,
    counts: &mut [u32],
) {
    let mut bits = [[0; L]; u32::BITS as usize];
    let mut added = 0_usize;
    // The bits that a count can have, once so many words are added.
    let width = |added: usize| (usize::BITS - added.leading_zeros()).min(u32::BITS) as usize;
    instructions.vectorize(
        #[inline(always)]
        || {
            while let Some(first) = words.next() {
                let mut carries = [first; ADDER_INPUTS];
                for carry in &mut carries[1..] {
                    *carry = words.next().unwrap_or(LaneBits::NONE);
                }
                added += ADDER_INPUTS;
                for (level, sum) in bits[..ADDER_LEVELS].iter_mut().enumerate() {
                    for pair in 0..ADDER_INPUTS >> (level + 1) {
                        carries[pair] = full_add(sum, carries[2 * pair], carries[2 * pair + 1]);
                    }
                }
                let mut carry = carries[0];
                for sum in &mut bits[ADDER_LEVELS..width(added)] {
                    carry = full_add(sum, carry, LaneBits::NONE);
                }
            }
        },
    );
    let in_use = LaneBits::<L>::first(counts.len());
    for (bit, &word) in bits[..width(added)].iter().enumerate() {
        (LaneBits(word) & in_use).for_each_lane(|lane| counts[lane] += 1 << bit);
    }
}

/// Adds two words to one bit of the counts, and returns the carry.
#[inline(always)]
fn full_add<const L: usize>(
    sum: &mut [u64; L],
    first: LaneBits<L>,
    second: LaneBits<L>,
) -> LaneBits<L> {
    let before = LaneBits(*sum);
    let differ = first ^ second;
    *sum = (before ^ differ).0;
    (first & second) | (before & differ)
}
