//! Counts and weighs a bit set of slots by population counts.
//!
//! The weights are bit-sliced: plane `i` is the set of the cells whose weight has bit `i`. A set's weight is then
//! the sum of its count in each plane, times 2^`i`.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::ops::AddAssign;

use super::key::KeyBlock;
use crate::spread::single::Settings;
use crate::spread::sweep::backend::Instructions;
use crate::util::mask_of;

/// A number of counted cells, and their weight.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Area {
    pub cells: usize,
    pub weight: u64,
}

impl AddAssign for Area {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.cells += other.cells;
        self.weight += other.weight;
    }
}

#[derive(Debug)]
pub(crate) struct WeightPlanes {
    /// The cells that a summary covers.
    pub counted: Vec<u64>,
    pub counts_all: bool,
    /// Zero for cells that are not counted. It is empty without weights.
    pub weights: Vec<KeyBlock<u32>>,
    pub total_weight: u64,
    has_weights: bool,
    planes: Vec<Vec<u64>>,
    instructions: Instructions,
}

impl WeightPlanes {
    pub fn new(settings: &Settings, instructions: Instructions) -> Self {
        let scope = &settings.scope;
        let blocks = settings.layout.slots().div_ceil(64);
        let set_of = |has: &dyn Fn(usize) -> bool| -> Vec<u64> {
            (0..blocks).map(|block| mask_of((0..64).filter(|bit| has(64 * block + bit)))).collect()
        };
        let counted = match &scope.counted {
            Some(counted) => set_of(&|slot| counted.get(slot) == Some(&true)),
            None => vec![u64::MAX; blocks],
        };
        let mut weights = Vec::new();
        if let Some(by_slot) = &scope.weights {
            weights = vec![[0; 64]; blocks];
            for (slot, &weight) in by_slot.iter().enumerate() {
                weights.as_flattened_mut()[slot] = if has(&counted, slot) { weight } else { 0 };
            }
        }
        let flat = weights.as_flattened();
        let bits = u32::BITS - flat.iter().max().unwrap_or(&0).leading_zeros();
        Self {
            planes: (0..bits).map(|bit| set_of(&|slot| flat[slot] >> bit & 1 != 0)).collect(),
            total_weight: flat.iter().map(|&weight| u64::from(weight)).sum(),
            counts_all: scope.counted.is_none(),
            has_weights: scope.weights.is_some(),
            counted,
            weights,
            instructions,
        }
    }

    #[inline]
    pub fn has_weights(&self) -> bool {
        self.has_weights
    }

    #[inline]
    pub fn is_counted(&self, slot: usize) -> bool {
        has(&self.counted, slot)
    }

    /// The passes over a set that it takes to find its [`area`](Self::area).
    pub fn passes(&self) -> usize {
        1 + self.planes.len()
    }

    /// The area of the set whose `words` start at word `first`.
    pub fn area(&self, first: usize, words: &[u64]) -> Area {
        self.instructions.vectorize(
            #[inline(always)]
            || {
                let mut area =
                    Area { cells: count_common(words, &self.counted[first..]), weight: 0 };
                for (bit, plane) in self.planes.iter().enumerate() {
                    area.weight += (count_common(words, &plane[first..]) as u64) << bit;
                }
                area
            },
        )
    }
}

#[inline]
fn has(words: &[u64], slot: usize) -> bool {
    words[slot / 64] >> (slot % 64) & 1 != 0
}

#[inline(always)]
fn count_common(a: &[u64], b: &[u64]) -> usize {
    let mut count = 0;
    for (a, b) in a.iter().zip(b) {
        count += (a & b).count_ones() as usize;
    }
    count
}
