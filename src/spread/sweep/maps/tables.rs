//! The tables that follow from the settings alone, whatever the sites are.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::ops::AddAssign;

use super::key::{self, Key, KeyBlock, Packing};
use crate::spread::seed::{Seed, SeedKind};
use crate::spread::single::{Layout, SearchState, Settings};
use crate::spread::sweep::backend::Instructions;
use crate::spread::sweep::batch::Site;
use crate::util::{mask_of, to_u32};

#[derive(Debug)]
pub(crate) struct SpaceTables {
    pub settings: Settings,
    pub instructions: Instructions,
    pub packing: Packing,
    pub planes: WeightPlanes,
    pub tiling: Tiling,
    /// The colours of the common sources, sorted.
    pub common_colors: Vec<usize>,
    /// The counted cells that are not common walls.
    pub open_cells: usize,
}

impl SpaceTables {
    pub fn new(settings: &Settings, instructions: Instructions) -> Self {
        let walls = settings.common.iter().filter(|seed| seed.kind == SeedKind::Wall);
        let mut walls: Vec<u32> = walls.map(|seed| seed.cell).collect();
        walls.sort_unstable();
        walls.dedup();
        let mut common_colors: Vec<usize> =
            settings.common.iter().filter_map(Seed::color).collect();
        common_colors.sort_unstable();
        common_colors.dedup();
        let has_free_steps = settings.costs.as_ref().is_some_and(|costs| costs.has_free_steps);
        let zero_cost_bits =
            if has_free_steps { usize::BITS - settings.cells.leading_zeros() } else { 0 };
        let planes = WeightPlanes::new(settings, instructions);
        Self {
            settings: settings.clone(),
            instructions,
            packing: Packing { zero_cost_bits },
            tiling: Tiling::new(&settings.layout, &planes.counted),
            planes,
            common_colors,
            open_cells: settings.scope.cells - settings.scope.counted_among(&walls).count(),
        }
    }

    #[inline]
    pub fn blocks(&self) -> usize {
        self.planes.counted.len()
    }

    /// Spreads from the `site` alone, among the common walls.
    pub fn run_from(&self, site: Site, search: &mut SearchState) {
        let settings = &self.settings;
        if let Some(color) = site.common_index().map(|index| self.common_colors[index]) {
            let sources = settings.common.iter().filter(|seed| seed.color() == Some(color));
            search.run_among_walls(settings, sources);
        } else {
            search.run_among_walls(settings, &[Seed::source_at(site.slot, 0, site.start)]);
        }
    }

    /// Weight × tick, summed over all cells, each at the lower of its two keys.
    pub fn weighted_time<K: Key>(&self, first: &[KeyBlock<K>], second: &[KeyBlock<K>]) -> u128 {
        let weights = self.planes.weights.as_flattened();
        let shift = self.packing.zero_cost_bits;
        let cells = first.as_flattened().iter().zip(second.as_flattened()).zip(weights);
        let tick = move |key: K| {
            if key == K::UNREACHED { K::default() } else { key.shifted(shift) }.into()
        };
        let may_overflow = K::UNREACHED.into().checked_mul(self.planes.total_weight).is_none();
        if may_overflow {
            return cells
                .map(|((&a, &b), &weight)| u128::from(tick(a.min(b))) * u128::from(weight))
                .sum();
        }
        K::vectorize(
            self.instructions,
            #[inline(always)]
            move || {
                let mut sum = 0;
                for ((&a, &b), &weight) in cells {
                    sum += tick(a.min(b)) * u64::from(weight);
                }
                sum.into()
            },
        )
    }
}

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

/// Counts and weighs a bit set of slots by population counts.
///
/// The weights are bit-sliced: plane `i` is the set of the cells whose weight has bit `i`. A set's
/// weight is then the sum of its count in each plane, times 2^`i`.
#[derive(Debug)]
pub(crate) struct WeightPlanes {
    /// The cells that a summary covers.
    pub counted: Vec<u64>,
    pub counts_all: bool,
    /// The weight of each slot, or 0 if it is not counted. Without weights, it is empty.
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

/// The number of slots in a strip, which is one byte of a bit set, and of strips in a tile.
const SIDE: usize = 8;

/// Groups the slots into compact tiles of 64, to find a run's last tick without looking at every
/// cell.
///
/// Distances differ little within a tile, so a bound for the tile is nearly tight for each of its
/// cells. A bound for 64 slots in one row would not be.
///
/// ```text
///   a a a a b b b b c c     A strip is some consecutive slots (4 here), and a tile is some strips
///   a a a a b b b b c c     above each other (2 here).
///   d d d d e e e e f f
/// ```
///
/// There are as many tiles as blocks, and every strip is in one of them.
#[derive(Debug)]
pub(crate) struct Tiling {
    /// The numbers of each tile's strips.
    tiles: Vec<[u32; SIDE]>,
    /// The counted cells of each tile.
    counted: Vec<u64>,
}

impl Tiling {
    pub fn new(layout: &Layout, counted: &[u64]) -> Self {
        let mut is_free = vec![true; SIDE * counted.len()];
        let mut first_free = 0;
        let mut tiles = vec![[0; SIDE]; counted.len()];
        for tile in &mut tiles {
            let mut below = None;
            for member in tile {
                while !is_free[first_free] {
                    first_free += 1;
                }
                let strip =
                    below.filter(|&strip| is_free.get(strip) == Some(&true)).unwrap_or(first_free);
                is_free[strip] = false;
                *member = to_u32(strip);
                below = strip_below(layout, strip);
            }
        }
        let mut tiling = Self { tiles, counted: Vec::new() };
        tiling.counted = tiling.rearrange(counted);
        tiling
    }

    /// The same set, with a word for each tile.
    pub fn rearrange(&self, words: &[u64]) -> Vec<u64> {
        let byte = |strip: u32| words[strip as usize / SIDE].to_le_bytes()[strip as usize % SIDE];
        self.tiles.iter().map(|tile| u64::from_le_bytes(tile.map(byte))).collect()
    }

    /// The [`max_plus_one`](key::max_plus_one) of the counted cells of a `tile`, each at its least
    /// key in the `maps`.
    #[inline(always)]
    pub fn end<'a, K: Key + 'a>(
        &self,
        tile: usize,
        maps: impl IntoIterator<Item = &'a [KeyBlock<K>]>,
    ) -> K {
        let mut least = [K::UNREACHED; 64];
        for map in maps {
            let strips = map.as_flattened().as_chunks::<SIDE>().0;
            for (least, strip) in least.as_chunks_mut::<SIDE>().0.iter_mut().zip(self.tiles[tile]) {
                let keys = &strips[strip as usize];
                for slot in 0..SIDE {
                    least[slot] = least[slot].min(keys[slot]);
                }
            }
        }
        key::max_plus_one(&least, self.counted[tile])
    }
}

/// The strip that holds the cell below the middle of this one.
fn strip_below(layout: &Layout, strip: usize) -> Option<usize> {
    let mut slots = SIDE * strip + SIDE / 2..layout.slots().min(SIDE * (strip + 1));
    slots.find_map(|slot| layout.below(slot, SIDE)).map(|slot| slot / SIDE)
}
