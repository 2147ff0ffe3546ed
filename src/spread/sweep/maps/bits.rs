//! Sets of slots, a bit each, and what they hold for a summary.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::ops::{AddAssign, Range};

use super::key::KeyBlock;
use crate::spread::single::Settings;

#[inline(always)]
pub(super) fn has(words: &[u64], slot: usize) -> bool {
    words[slot / 64] >> (slot % 64) & 1 != 0
}

/// A set that is empty outside a range of words. A territory lies in a band of rows, and the rest of
/// the space costs it nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct RangeBitSet {
    pub first: usize,
    pub words: Vec<u64>,
}

impl RangeBitSet {
    pub fn trimmed(words: &[u64]) -> Self {
        let held = extent(words);
        Self { first: held.start, words: words[held].to_vec() }
    }

    #[inline(always)]
    pub fn range(&self) -> Range<usize> {
        self.first..self.first + self.words.len()
    }

    #[inline(always)]
    pub fn word(&self, index: usize) -> u64 {
        self.words.get(index.wrapping_sub(self.first)).copied().unwrap_or(0)
    }

    /// The words in `range`, which must lie within its own unless it is empty.
    #[inline(always)]
    pub fn slice(&self, range: &Range<usize>) -> &[u64] {
        if range.is_empty() {
            &[]
        } else {
            &self.words[range.start - self.first..range.end - self.first]
        }
    }

    /// Becomes the intersection of two others. With `trim`, it looks for its true ends, which pays if
    /// it is to be used again and again.
    #[inline(always)]
    pub fn set_to_both(&mut self, a: &Self, b: &Self, trim: bool) {
        let range = overlap(&a.range(), &b.range());
        self.first = range.start;
        self.words.resize(range.len(), 0);
        for ((word, a), b) in self.words.iter_mut().zip(a.slice(&range)).zip(b.slice(&range)) {
            *word = a & b;
        }
        if trim {
            self.trim();
        }
    }

    #[inline(always)]
    pub fn trim(&mut self) {
        let held = extent(&self.words);
        self.first += held.start;
        self.words.truncate(held.end);
        self.words.drain(..held.start);
    }
}

#[inline(always)]
pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}

#[inline(always)]
fn extent(words: &[u64]) -> Range<usize> {
    let end = words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
    words[..end].iter().position(|&word| word != 0).unwrap_or(0)..end
}

/// Counted cells, and their weight.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Area {
    pub cells: usize,
    pub weight: u64,
}

impl AddAssign for Area {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.cells += other.cells;
        self.weight += other.weight;
    }
}

/// A summary's scope in terms of words.
#[derive(Debug)]
pub(crate) struct WeightPlanes {
    pub counted: Vec<u64>,
    pub counts_all: bool,
    /// Zero for cells that are not counted. It is empty if cells are not weighed.
    pub weights: Vec<KeyBlock<u32>>,
    pub total_weight: u64,
    /// The set of the cells whose weight has bit 0, then that for bit 1, and so on.
    weight_bits: Vec<Vec<u64>>,
}

impl WeightPlanes {
    pub fn new(settings: &Settings) -> Self {
        let scope = &settings.scope;
        let blocks = settings.layout.slots().div_ceil(64);
        let set_of = |test: &dyn Fn(usize) -> bool| -> Vec<u64> {
            let word =
                |block| (0..64).map(|place| u64::from(test(64 * block + place)) << place).sum();
            (0..blocks).map(word).collect()
        };
        let counted = match &scope.counted {
            Some(counted) => set_of(&|slot| counted.get(slot) == Some(&true)),
            None => vec![u64::MAX; blocks],
        };
        let mut weights = Vec::new();
        if let Some(by_slot) = &scope.weights {
            weights = vec![[0; 64]; blocks];
            for (slot, &weight) in
                by_slot.iter().enumerate().filter(|&(slot, _)| has(&counted, slot))
            {
                weights.as_flattened_mut()[slot] = weight;
            }
        }
        let flat = weights.as_flattened();
        let bits = u32::BITS - flat.iter().max().unwrap_or(&0).leading_zeros();
        Self {
            weight_bits: (0..bits).map(|bit| set_of(&|slot| flat[slot] >> bit & 1 != 0)).collect(),
            total_weight: flat.iter().map(|&weight| u64::from(weight)).sum(),
            counts_all: scope.counted.is_none(),
            counted,
            weights,
        }
    }

    /// The passes over a set that it takes to [`weigh`](Self::weigh) it.
    pub fn passes(&self) -> usize {
        1 + self.weight_bits.len()
    }

    /// What the set holds whose `words` start at word `first`.
    #[inline(always)]
    pub fn weigh(&self, first: usize, words: &[u64]) -> Area {
        let mut area = Area::default();
        if self.counts_all {
            for word in words {
                area.cells += word.count_ones() as usize;
            }
        } else {
            area.cells = count_both(words, &self.counted[first..]);
        }
        for (bit, with_bit) in self.weight_bits.iter().enumerate() {
            area.weight += (count_both(words, &with_bit[first..]) as u64) << bit;
        }
        area
    }
}

#[inline(always)]
fn count_both(a: &[u64], b: &[u64]) -> usize {
    let mut count = 0;
    for (a, b) in a.iter().zip(b) {
        count += (a & b).count_ones() as usize;
    }
    count
}
