//! The tables that follow from the settings alone, whatever the sites are.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::key::{self, Key, KeyBlock, Packing};
use crate::space::Padded;
use crate::spread::seed::{Seed, SeedKind};
use crate::spread::single::{SearchState, Settings};
use crate::spread::sweep::backend::Instructions;
use crate::spread::sweep::batch::Site;
use crate::util::{mask_of, sort_indices_by, to_u32};

/// The slots in a strip, which is one byte of a bit set, and the strips in a tile.
const SIDE: usize = 8;

/// A number of counted cells, and their weight.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Area {
    pub cells: usize,
    pub weight: u64,
}

#[derive(Debug)]
pub(crate) struct SpaceTables {
    pub settings: Settings,
    pub instructions: Instructions,
    pub packing: Packing,
    /// The slots that a summary covers.
    pub counted: Vec<u64>,
    /// The weight of each slot, or 0 if it is not counted. Without weights, it is empty.
    pub weights: Vec<KeyBlock<u32>>,
    total_weight: u64,
    /// Every strip of slots, in an order that makes each [`SIDE`] of them a compact *tile*.
    /// Distances differ little within a tile, so one bound is nearly tight for all its cells.
    strips: Vec<u32>,
    pub counted_by_tile: Vec<u64>,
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
        let (scope, slots) = (&settings.scope, settings.layout.slots());
        let is_counted = |slot| scope.counted.is_none() || slot < slots && scope.counts(slot);
        let blocks = 0..slots.div_ceil(64);
        let mut weights = Vec::new();
        if let Some(by_slot) = &scope.weights {
            weights = vec![[0; 64]; blocks.len()];
            for (slot, &weight) in by_slot.iter().enumerate() {
                weights.as_flattened_mut()[slot] = if is_counted(slot) { weight } else { 0 };
            }
        }
        let mut strips: Vec<_> = (0..to_u32(SIDE * blocks.len())).collect();
        if let Some(stride) = settings.layout.padded().map(Padded::stride) {
            let tile = |strip: usize| strip / stride * stride + SIDE * strip % stride / SIDE;
            sort_indices_by(&mut strips, |strip| tile(strip as usize) as u128);
        }
        let counted_among = |slot_of: &dyn Fn(usize) -> usize| {
            let word = |word| mask_of((0..64).filter(|bit| is_counted(slot_of(64 * word + bit))));
            blocks.clone().map(word).collect()
        };
        Self {
            settings: settings.clone(),
            instructions,
            packing: Packing::new(settings),
            counted: counted_among(&|slot| slot),
            counted_by_tile: counted_among(&|at| SIDE * strips[at / SIDE] as usize + at % SIDE),
            strips,
            total_weight: weights.as_flattened().iter().map(|&weight| u64::from(weight)).sum(),
            weights,
            common_colors,
            open_cells: settings.scope.cells - settings.scope.counted_among(&walls).count(),
        }
    }

    #[inline]
    pub fn blocks(&self) -> usize {
        self.counted.len()
    }

    #[inline]
    pub fn has_weights(&self) -> bool {
        self.settings.scope.weights.is_some()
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

    /// The `keys` of a tile's slots.
    #[inline(always)]
    pub fn tile<K: Key>(&self, keys: &[KeyBlock<K>], tile: usize) -> KeyBlock<K> {
        let mut gathered = [K::UNREACHED; 64];
        for (own, &strip) in
            gathered.as_chunks_mut().0.iter_mut().zip(&self.strips[SIDE * tile..][..SIDE])
        {
            *own = keys.as_flattened().as_chunks::<SIDE>().0[strip as usize];
        }
        gathered
    }

    /// The area of the set whose `words` start at word `first`.
    pub fn area(&self, first: usize, words: &[u64]) -> Area {
        self.instructions.vectorize(
            #[inline(always)]
            || {
                let mut area = Area::default();
                for (word, counted) in words.iter().zip(&self.counted[first..]) {
                    area.cells += (word & counted).count_ones() as usize;
                }
                for (&word, weights) in words.iter().zip(self.weights.iter().skip(first)) {
                    if word != 0 {
                        for (bit, &weight) in weights.iter().enumerate() {
                            area.weight += if word & 1 << bit == 0 { 0 } else { weight.into() };
                        }
                    }
                }
                area
            },
        )
    }

    /// The last tick of the counted cells, and their sum of weight × tick. Each is at the lower of
    /// its two keys.
    pub fn times<K: Key>(
        &self,
        first: &[KeyBlock<K>],
        second: &[KeyBlock<K>],
    ) -> (Option<u64>, u128) {
        let packing = self.packing;
        let keys = first.as_flattened().iter().zip(second.as_flattened()).map(|(&a, &b)| a.min(b));
        let cells = keys.zip(self.weights.as_flattened());
        let tick = move |key: K| if key == K::UNREACHED { K::default() } else { packing.tick(key) };
        let products = cells.map(move |(key, &weight)| (tick(key).into(), u64::from(weight)));
        K::vectorize(
            self.instructions,
            #[inline(always)]
            move || {
                let mut end = K::default();
                for ((first, second), &counted) in first.iter().zip(second).zip(&self.counted) {
                    end = end.max(key::max_plus_one(&key::elementwise_min(first, second), counted));
                }
                let last_tick = packing.last_tick(end);
                if last_tick.unwrap_or(0).checked_mul(self.total_weight).is_none() {
                    let wide = products.map(|(tick, weight)| u128::from(tick) * u128::from(weight));
                    return (last_tick, wide.sum());
                }
                let mut sum = 0;
                for (tick, weight) in products {
                    sum += tick * weight;
                }
                (last_tick, sum.into())
            },
        )
    }
}
