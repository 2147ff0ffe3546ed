//! One bit for each of many runs. A run's bit position is its *lane*.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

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
    words: impl Iterator<Item = LaneBits<L>>,
    counts: &mut [u32],
) {
    let mut counter = BitSlicedCounter { bits: [[0; L]; _], added: 0 };
    let mut inputs = [LaneBits::NONE; ADDER_INPUTS];
    let mut len = 0;
    words.for_each(|word| {
        inputs[len % ADDER_INPUTS] = word;
        len += 1;
        if len == ADDER_INPUTS {
            counter.add(instructions, &inputs);
            len = 0;
        }
    });
    if len > 0 {
        inputs[len..].fill(LaneBits::NONE);
        counter.add(instructions, &inputs);
    }
    transpose(instructions, counter.bits[..counter.width()].as_flattened(), L, counts);
}

struct BitSlicedCounter<const L: usize> {
    bits: [[u64; L]; u32::BITS as usize],
    added: usize,
}

impl<const L: usize> BitSlicedCounter<L> {
    /// The bits that a count can have by now.
    #[inline]
    fn width(&self) -> usize {
        (usize::BITS - self.added.leading_zeros()).min(u32::BITS) as usize
    }

    #[inline(never)]
    fn add(&mut self, instructions: Instructions, inputs: &[LaneBits<L>; ADDER_INPUTS]) {
        self.added += ADDER_INPUTS;
        let width = self.width();
        let (low, high) = self.bits[..width].split_at_mut(ADDER_LEVELS);
        instructions.vectorize(
            #[inline(always)]
            || {
                let mut carries = *inputs;
                for (level, sum) in low.iter_mut().enumerate() {
                    for pair in 0..ADDER_INPUTS >> (level + 1) {
                        carries[pair] = full_add(sum, carries[2 * pair], carries[2 * pair + 1]);
                    }
                }
                let mut carry = carries[0];
                for sum in high {
                    carry = full_add(sum, carry, LaneBits::NONE);
                }
            },
        );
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

/// Adds bit-sliced numbers, whose words have so many `limbs`, to ordinary ones.
fn transpose(instructions: Instructions, bits: &[u64], limbs: usize, counts: &mut [u32]) {
    instructions.vectorize(
        #[inline(always)]
        || {
            for (half, counts) in counts.chunks_mut(32).enumerate() {
                let mut numbers = [0; 32];
                for word in bits.rchunks_exact(limbs) {
                    #[expect(clippy::cast_possible_truncation, reason = "takes half of the limb")]
                    let bits = (word[half / 2] >> (32 * (half % 2))) as u32;
                    for (lane, number) in numbers.iter_mut().enumerate() {
                        *number = 2 * *number + u32::from(bits & (1 << lane) != 0);
                    }
                }
                for (count, number) in counts.iter_mut().zip(numbers) {
                    *count += number;
                }
            }
        },
    );
}
