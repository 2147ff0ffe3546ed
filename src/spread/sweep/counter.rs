//! One count for each lane, stored sideways: word `i` holds bit `i` of every lane's count.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::words::Lanes;

/// The words that [`BitSlicedCounter::add_block`] takes at once.
pub(super) const BLOCK: usize = 16;
const BLOCK_BITS: usize = BLOCK.ilog2() as usize;

#[derive(Clone, Copy)]
pub(crate) struct BitSlicedCounter<B: Lanes<L>, const L: usize> {
    bits: [B::Word; u32::BITS as usize],
    /// How many of the bits a count can reach.
    width: usize,
}

impl<B: Lanes<L>, const L: usize> BitSlicedCounter<B, L> {
    #[inline(always)]
    pub fn new(lanes: B, most: usize) -> Self {
        let width = (usize::BITS - most.leading_zeros()) as usize;
        Self { bits: [lanes.zero(); u32::BITS as usize], width: width.max(BLOCK_BITS) }
    }

    /// Adds 2^`bit` to the lanes that are set in `word`.
    #[inline(always)]
    pub fn add(&mut self, mut word: B::Word, bit: usize) {
        for sum in &mut self.bits[bit..self.width] {
            (*sum, word) = (*sum ^ word, *sum & word);
        }
    }

    /// Adds word `plane` of each cell in a block. A tree of full adders leaves one carry for the
    /// sixteen words (the Harley-Seal method), so a word costs about five operations.
    #[inline(always)]
    pub fn add_block<const C: usize>(
        &mut self,
        lanes: B,
        block: &[[[u64; L]; C]; BLOCK],
        plane: usize,
    ) {
        let mut carries = [lanes.zero(); BLOCK / 2];
        for (carry, [first, second]) in carries.iter_mut().zip(block.as_chunks().0) {
            *carry = self.full_add(0, lanes.load(&first[plane]), lanes.load(&second[plane]));
        }
        for bit in 1..BLOCK_BITS {
            for pair in 0..BLOCK >> (bit + 1) {
                carries[pair] = self.full_add(bit, carries[2 * pair], carries[2 * pair + 1]);
            }
        }
        self.add(carries[0], BLOCK_BITS);
    }

    /// Adds two words to one bit of the counts, and returns the carry.
    #[inline(always)]
    fn full_add(&mut self, bit: usize, first: B::Word, second: B::Word) -> B::Word {
        let sum = self.bits[bit];
        let differ = first ^ second;
        self.bits[bit] = sum ^ differ;
        (first & second) | (sum & differ)
    }

    /// Turns the counts upright.
    #[inline(always)]
    pub fn write_to(&self, counts: &mut [u32]) {
        let mut limbs = [[0; L]; u32::BITS as usize];
        for (limbs, &word) in limbs.iter_mut().zip(&self.bits[..self.width]) {
            *limbs = B::limbs(word);
        }
        for (half, counts) in counts.as_chunks_mut::<32>().0.iter_mut().enumerate().take(2 * L) {
            let mut upright = [0; 32];
            for limbs in limbs[..self.width].iter().rev() {
                #[expect(clippy::cast_possible_truncation, reason = "takes one half of the limb")]
                let bits = (limbs[half / 2] >> (32 * (half % 2))) as u32;
                for (lane, count) in upright.iter_mut().enumerate() {
                    *count = 2 * *count + u32::from(bits & (1 << lane) != 0);
                }
            }
            *counts = upright;
        }
    }
}
