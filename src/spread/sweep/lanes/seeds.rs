//! The seeds of a batch. Each distinct seed is stored once, with the lanes that have it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::buffers::{LIMBS, Lanes};
use crate::spread::seed::{Seed, SeedKind};
use crate::spread::sweep::batch::Batch;

pub(super) const MAX_COLORS: usize = 8;
/// A seed is stored once, and has an entry in a hash table.
const BYTES_PER_SEED: usize = size_of::<LaneSeed>() + size_of::<(Seed<u32>, usize)>();

/// The colours of a batch, sorted.
pub(super) type Palette = SmallVec<[usize; MAX_COLORS]>;

#[derive(Clone, Copy, Debug)]
pub(super) struct LaneSeed {
    pub seed: Seed<u32>,
    pub lanes: Lanes,
}

impl LaneSeed {
    #[inline]
    pub fn start(&self) -> u64 {
        self.seed.start().map_or(0, u64::from)
    }

    /// The index of a source's colour in the `palette`.
    #[inline]
    pub fn plane(&self, palette: &[usize]) -> usize {
        palette.iter().take_while(|&&color| Some(color) < self.seed.color()).count()
    }
}

#[derive(Clone, Debug)]
pub(super) struct LaneSeeds {
    seeds: Vec<LaneSeed>,
    indices: FxHashMap<Seed<u32>, usize>,
    most: usize,
}

impl LaneSeeds {
    pub fn new(room: usize) -> Self {
        // The seeds take a sixth of the room, or twice that with their spare capacity.
        let most = room / 6 / BYTES_PER_SEED;
        Self { seeds: Vec::new(), indices: FxHashMap::default(), most }
    }

    pub fn bytes(&self) -> usize {
        self.seeds.capacity() * BYTES_PER_SEED
    }

    /// Starts over with the `common` seeds and as many lists as there is room for, and returns
    /// their number.
    pub fn gather(&mut self, batch: &Batch, common: &[Seed<u32>]) -> usize {
        self.indices.clear();
        self.seeds.clear();
        let in_all_lanes = common.iter().map(|&seed| LaneSeed { seed, lanes: !Lanes::NONE });
        self.seeds.extend(in_all_lanes.take(self.most));
        for (lane, list) in batch.lists().enumerate() {
            if self.seeds.len() + list.len() >= self.most {
                return lane;
            }
            for &seed in list {
                let index = *self.indices.entry(seed).or_insert_with(|| {
                    self.seeds.push(LaneSeed { seed, lanes: Lanes::NONE });
                    self.seeds.len() - 1
                });
                self.seeds[index].lanes.0[lane / 64 % LIMBS] |= 1 << (lane % 64);
            }
        }
        batch.len()
    }

    /// Sorts the seeds. Returns their colours, unless they are too many for the lanes.
    pub fn finish(&mut self) -> Option<Palette> {
        let mut palette = Palette::new();
        for color in self.seeds.iter().filter_map(|known| known.seed.color()) {
            if let Err(index) = palette.binary_search(&color) {
                if palette.len() == MAX_COLORS {
                    return None;
                }
                palette.insert(index, color);
            }
        }
        self.seeds.sort_unstable_by_key(|known| (known.seed.start(), known.seed.cell));
        Some(palette)
    }

    pub fn all(&self) -> &[LaneSeed] {
        &self.seeds
    }

    /// The walls, which [`finish`](Self::finish) must have sorted to the front.
    pub fn walls(&self) -> &[LaneSeed] {
        &self.seeds[..self.seeds.partition_point(|known| known.seed.kind == SeedKind::Wall)]
    }

    /// The sources, which [`finish`](Self::finish) must have sorted by start and then by cell.
    pub fn sources(&self) -> &[LaneSeed] {
        &self.seeds[self.walls().len()..]
    }
}
