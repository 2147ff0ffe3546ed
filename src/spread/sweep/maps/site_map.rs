//! The distances from one site, and the comparison of two such maps.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::ops::Range;

use super::key::{self, Key, KeyBlock};
use super::tables::{Area, Tiling, WeightPlanes};
use crate::spread::sweep::backend::Instructions;

/// The keys of a block's reached slots lie in `start..end`.
#[derive(Clone, Copy, Debug, Default)]
struct KeyRange<K> {
    start: K,
    end: K,
}

#[derive(Debug)]
pub(crate) struct SiteMap<K> {
    pub keys: Vec<KeyBlock<K>>,
    /// The cells that the site reaches, by block and by tile.
    pub reach: Vec<u64>,
    pub reach_by_tile: Vec<u64>,
    /// A number that is equal for all maps that reach the same cells.
    pub reach_id: usize,
    pub area: Area,
    /// For each tile, the [`max_plus_one`](key::max_plus_one) of its counted cells.
    pub tile_ends: Vec<K>,
    /// The range of each block's keys.
    ranges: Vec<KeyRange<K>>,
}

/// The cells that are strictly nearer to the first of two sites, and those that are strictly nearer
/// to the second.
pub(crate) type DominanceRegions = [RangeBitSet; 2];

impl<K: Key> SiteMap<K> {
    /// Its size, with the copy of `reach` by which the cache finds its `reach_id`.
    pub fn bytes(blocks: usize) -> usize {
        blocks * (67 * size_of::<K>() + 3 * size_of::<u64>())
    }

    pub fn new(
        keys: Vec<KeyBlock<K>>,
        planes: &WeightPlanes,
        tiling: &Tiling,
        instructions: Instructions,
    ) -> Self {
        let mut reach = vec![0; keys.len()];
        let mut ranges = vec![KeyRange::default(); keys.len()];
        let mut tile_ends = vec![K::default(); keys.len()];
        K::vectorize(
            instructions,
            #[inline(always)]
            || {
                for (block, own) in keys.iter().enumerate() {
                    reach[block] = key::less_than_mask(own, &[K::UNREACHED; 64]);
                    ranges[block] = KeyRange {
                        start: key::earliest(own),
                        end: key::max_plus_one(own, u64::MAX),
                    };
                }
                for (tile, end) in tile_ends.iter_mut().enumerate() {
                    *end = tiling.end(tile, [keys.as_slice()]);
                }
            },
        );
        let reach_by_tile = tiling.rearrange(&reach);
        let area = planes.area(0, &reach);
        Self { keys, reach, reach_by_tile, reach_id: 0, area, tile_ends, ranges }
    }

    pub fn dominance_regions(&self, other: &Self, instructions: Instructions) -> DominanceRegions {
        let mut nearer = vec![0; self.keys.len()];
        let mut farther = vec![0; self.keys.len()];
        K::vectorize(
            instructions,
            #[inline(always)]
            || {
                for (block, (own, others)) in self.keys.iter().zip(&other.keys).enumerate() {
                    // Far from where they meet, one site is nearer to the whole block.
                    if self.wins_block(other, block) {
                        nearer[block] = self.reach[block];
                    } else if other.wins_block(self, block) {
                        farther[block] = other.reach[block];
                    } else {
                        nearer[block] = key::less_than_mask(own, others);
                        farther[block] = key::less_than_mask(others, own);
                    }
                }
            },
        );
        [RangeBitSet::trimmed(&nearer), RangeBitSet::trimmed(&farther)]
    }

    #[inline]
    fn wins_block(&self, other: &Self, block: usize) -> bool {
        self.ranges[block].end <= other.ranges[block].start
            && other.reach[block] & !self.reach[block] == 0
    }
}

/// A set of slots that stores only the words between its first and its last member.
///
/// A Voronoi region lies in a band of rows, so the rest of the space then costs nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct RangeBitSet {
    /// The index that the first of the `words` has in the whole set.
    pub first: usize,
    pub words: Vec<u64>,
}

impl RangeBitSet {
    pub fn trimmed(words: &[u64]) -> Self {
        let range = extent(words);
        Self { first: range.start, words: words[range].to_vec() }
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.first..self.first + self.words.len()
    }

    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.words.get(index.wrapping_sub(self.first)).copied().unwrap_or(0)
    }

    /// The words in `range`, which must be empty or lie within its own.
    #[inline]
    pub fn slice(&self, range: &Range<usize>) -> &[u64] {
        if range.is_empty() {
            &[]
        } else {
            &self.words[range.start - self.first..range.end - self.first]
        }
    }

    #[inline(always)]
    pub fn set_to_intersection(&mut self, a: &Self, b: &Self) {
        let range = overlap(&a.range(), &b.range());
        self.first = range.start;
        self.words.resize(range.len(), 0);
        for ((word, a), b) in self.words.iter_mut().zip(a.slice(&range)).zip(b.slice(&range)) {
            *word = a & b;
        }
    }

    /// Drops the empty words at both ends.
    pub fn trim(&mut self) {
        let range = extent(&self.words);
        self.first += range.start;
        self.words.truncate(range.end);
        self.words.drain(..range.start);
    }
}

#[inline]
pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}

fn extent(words: &[u64]) -> Range<usize> {
    let end = words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
    words[..end].iter().position(|&word| word != 0).unwrap_or(0)..end
}
