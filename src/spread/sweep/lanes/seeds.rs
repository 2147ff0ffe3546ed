//! The seeds of a batch, gathered into one event for each distinct seed.

use smallvec::SmallVec;

use crate::spread::seed::{Seed, SeedKind};
use crate::spread::sweep::backend::WIDEST;

pub(super) const MAX_COLORS: usize = 8;
const CACHE_BITS: u32 = 10;
const VACANT: usize = usize::MAX;

pub(crate) type Palette = SmallVec<[usize; MAX_COLORS]>;

/// A seed, and the lanes that have it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LaneSeed {
    pub seed: Seed<u32>,
    pub lanes: [u64; WIDEST],
}

impl LaneSeed {
    #[inline]
    fn join(&mut self, lane: usize) {
        self.lanes[lane / 64 % WIDEST] |= 1 << (lane % 64);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct LaneSeeds {
    pub list: Vec<LaneSeed>,
    /// Finds events by their seeds. A miss only adds a second event for a seed, which is harmless.
    cache: Box<[usize; (1 << CACHE_BITS) + 1]>,
    most: usize,
    /// Whether seeds were dropped for lack of room.
    overflowed: bool,
}

impl LaneSeeds {
    pub fn new(room: usize) -> Self {
        // A quarter of the room, or half with a vector's spare room.
        let most = room / 4 / size_of::<LaneSeed>();
        Self { list: Vec::new(), cache: Box::new([VACANT; _]), most, overflowed: false }
    }

    pub fn start(&mut self, common: &[Seed<u32>]) {
        self.cache.fill(VACANT);
        self.list.clear();
        self.overflowed = common.len() > self.most;
        let lane_seeds = common.iter().map(|&seed| LaneSeed { seed, lanes: [u64::MAX; WIDEST] });
        self.list.extend(lane_seeds.take(self.most));
    }

    /// Whether another list could well overflow the batch.
    pub fn is_crowded(&self) -> bool {
        self.overflowed || self.list.len() > self.most / 2
    }

    #[inline]
    pub fn add(&mut self, seed: Seed<u32>, lane: usize) {
        let home = hash(seed);
        match self.list.get_mut(self.cache[home]) {
            Some(lane_seed) if lane_seed.seed == seed => lane_seed.join(lane),
            _ => self.add_elsewhere(seed, lane, home),
        }
    }

    #[cold]
    fn add_elsewhere(&mut self, seed: Seed<u32>, lane: usize, home: usize) {
        if let Some(lane_seed) =
            self.list.get_mut(self.cache[home + 1]).filter(|lane_seed| lane_seed.seed == seed)
        {
            return lane_seed.join(lane);
        }
        if self.list.len() >= self.most {
            self.overflowed = true;
            return;
        }
        let mut lane_seed = LaneSeed { seed, lanes: [0; WIDEST] };
        lane_seed.join(lane);
        self.cache[home + usize::from(self.cache[home] != VACANT)] = self.list.len();
        self.list.push(lane_seed);
    }

    /// Turns slots into indices, puts walls first and then sources by start and cell, and gives the
    /// colours, unless the batch is unfit for lanes.
    pub fn finish(&mut self, index_by_slot: impl Fn(u32) -> u32) -> Option<Palette> {
        if self.overflowed {
            return None;
        }
        let mut palette = Palette::new();
        for color in self.list.iter().filter_map(|lane_seed| lane_seed.seed.color()) {
            if let Err(place) = palette.binary_search(&color) {
                if palette.len() == MAX_COLORS {
                    return None;
                }
                palette.insert(place, color);
            }
        }
        self.list
            .iter_mut()
            .for_each(|lane_seed| lane_seed.seed.cell = index_by_slot(lane_seed.seed.cell));
        self.list.sort_unstable_by_key(|lane_seed| (lane_seed.seed.start(), lane_seed.seed.cell));
        Some(palette)
    }
}

/// Fibonacci hashing: the top bits of a product with 2^64 over the golden ratio.
#[inline]
fn hash(seed: Seed<u32>) -> usize {
    let kind = match seed.kind {
        SeedKind::Wall => u64::MAX,
        SeedKind::Source { start, color } => (u64::from(start) << 3).wrapping_add(color as u64),
    };
    let key = u64::from(seed.cell) ^ kind.rotate_left(32);
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - CACHE_BITS)) as usize % (1 << CACHE_BITS)
}
