//! The seeds of a batch. Each distinct seed is stored once, with the lanes that have it.

use smallvec::SmallVec;

use crate::spread::seed::{Seed, SeedKind};
use crate::spread::single::Settings;
use crate::spread::sweep::backend::{Instructions, WIDE_LIMBS};
use crate::spread::sweep::batch::Batch;
use crate::spread::sweep::lane_bits::{LaneBits, count_lanes};

pub(super) const MAX_COLORS: usize = 8;
const CACHE_BITS: u32 = 10;
const VACANT: usize = usize::MAX;

/// The colours of a batch, sorted.
pub(super) type Palette = SmallVec<[usize; MAX_COLORS]>;

#[derive(Clone, Copy, Debug)]
pub(super) struct LaneSeed {
    pub seed: Seed<u32>,
    pub lanes: LaneBits<WIDE_LIMBS>,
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

    #[inline]
    fn add_lane(&mut self, lane: usize) {
        self.lanes.0[lane / 64 % WIDE_LIMBS] |= 1 << (lane % 64);
    }
}

#[derive(Clone, Debug)]
pub(super) struct LaneSeeds {
    seeds: Vec<LaneSeed>,
    /// A two-way cache from a seed's hash to its index. A miss only stores the seed again, which
    /// does no harm.
    cache: Box<[usize; (1 << CACHE_BITS) + 1]>,
    most: usize,
    /// Whether seeds were dropped for lack of room.
    has_overflowed: bool,
}

impl LaneSeeds {
    pub fn new(room: usize) -> Self {
        // The seeds take a quarter of the room, or half with a vector's spare capacity.
        let most = room / 4 / size_of::<LaneSeed>();
        Self { seeds: Vec::new(), cache: Box::new([VACANT; _]), most, has_overflowed: false }
    }

    pub fn bytes(&self) -> usize {
        self.seeds.capacity() * size_of::<LaneSeed>()
    }

    /// Starts over with the `common` seeds and as many lists as there is room for, and returns
    /// their number.
    pub fn gather(&mut self, batch: &Batch, common: &[Seed<u32>]) -> usize {
        self.cache.fill(VACANT);
        self.seeds.clear();
        self.has_overflowed = common.len() > self.most;
        let in_all_lanes = common.iter().map(|&seed| LaneSeed { seed, lanes: !LaneBits::NONE });
        self.seeds.extend(in_all_lanes.take(self.most));
        for (lane, list) in batch.lists().enumerate() {
            for &seed in list {
                self.add(seed, lane);
            }
            // Stop while another list would probably still fit.
            if self.has_overflowed || self.seeds.len() > self.most / 2 {
                return lane + 1;
            }
        }
        batch.len()
    }

    #[inline]
    fn add(&mut self, seed: Seed<u32>, lane: usize) {
        let entry = hash(seed);
        match self.seeds.get_mut(self.cache[entry]) {
            Some(known) if known.seed == seed => known.add_lane(lane),
            _ => self.add_after_miss(seed, lane, entry),
        }
    }

    #[cold]
    fn add_after_miss(&mut self, seed: Seed<u32>, lane: usize, entry: usize) {
        if let Some(known) =
            self.seeds.get_mut(self.cache[entry + 1]).filter(|known| known.seed == seed)
        {
            return known.add_lane(lane);
        }
        if self.seeds.len() >= self.most {
            self.has_overflowed = true;
            return;
        }
        let mut new = LaneSeed { seed, lanes: LaneBits::NONE };
        new.add_lane(lane);
        self.cache[entry + usize::from(self.cache[entry] != VACANT)] = self.seeds.len();
        self.seeds.push(new);
    }

    /// Sorts the seeds. Returns their colours, unless the batch cannot
    /// run in lanes.
    pub fn finish(&mut self) -> Option<Palette> {
        if self.has_overflowed {
            return None;
        }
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

    /// The walls, which [`finish`](Self::finish) must have sorted by cell.
    pub fn walls(&self) -> &[LaneSeed] {
        &self.seeds[..self.seeds.partition_point(|known| known.seed.kind == SeedKind::Wall)]
    }

    /// The sources, which [`finish`](Self::finish) must have sorted by start and then by cell.
    pub fn sources(&self) -> &[LaneSeed] {
        &self.seeds[self.walls().len()..]
    }

    /// Adds to each lane's count its walls on counted cells. Repeats count once.
    pub fn count_walls(&self, instructions: Instructions, settings: &Settings, counts: &mut [u32]) {
        let by_cell = self.walls().chunk_by(|a, b| a.seed.cell == b.seed.cell);
        let counted = by_cell.filter(|walls| settings.scope.counts(walls[0].seed.cell as usize));
        let lanes =
            counted.map(|walls| walls.iter().fold(LaneBits::NONE, |any, wall| any | wall.lanes));
        count_lanes(instructions, lanes, counts);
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
