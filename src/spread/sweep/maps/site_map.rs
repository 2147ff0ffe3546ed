//! The distances from one site, and the comparison of two such maps.

use super::key::{self, Key, KeyBlock};
use super::range_bit_set::RangeBitSet;
use super::tiles::Tiling;
use super::weight_planes::{Area, WeightPlanes};
use crate::spread::sweep::backend::Instructions;

/// A cell and a start tick. Sources that agree in both have the same map, whatever their colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Site {
    pub slot: u32,
    pub start: u32,
}

impl Site {
    const NO_SLOT: u32 = u32::MAX;

    /// Stands for all the common sources of one colour, given by its index among the common colours. Arrivals of
    /// one colour merge, so those sources act as one site.
    pub(super) fn common(color_index: u32) -> Self {
        Self { slot: Self::NO_SLOT, start: color_index }
    }

    /// The index that a [`common`](Self::common) site was made from.
    pub(super) fn common_index(self) -> Option<usize> {
        (self.slot == Self::NO_SLOT).then_some(self.start as usize)
    }
}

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
    /// Equal for all maps that reach the same cells.
    pub reach_id: usize,
    pub area: Area,
    /// For each tile, the [`max_plus_one`](key::max_plus_one) of its counted cells.
    pub tile_ends: Vec<K>,
    /// By block.
    ranges: Vec<KeyRange<K>>,
}

/// The cells that are strictly nearer to the first of two sites, and those that are strictly nearer to the second.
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
