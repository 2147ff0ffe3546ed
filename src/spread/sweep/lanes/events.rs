//! The seeds of a batch, gathered into one event for each distinct seed.

use smallvec::SmallVec;

use crate::spread::seed::{Role, Seed};
use crate::spread::sweep::backend::WIDEST;

pub(super) const MAX_COLORS: usize = 8;
const CACHE_BITS: u32 = 10;
const VACANT: usize = usize::MAX;

pub(super) type Palette = SmallVec<[usize; MAX_COLORS]>;

/// A seed, and the lanes that have it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Event {
    pub seed: Seed<u32>,
    pub lanes: [u64; WIDEST],
}

impl Event {
    #[inline]
    fn join(&mut self, lane: usize) {
        self.lanes[lane / 64 % WIDEST] |= 1 << (lane % 64);
    }
}

#[derive(Clone, Debug)]
pub(super) struct Events {
    pub list: Vec<Event>,
    /// Finds events by their seeds. A miss only adds a second event for a seed, which is harmless.
    cache: Box<[usize; (1 << CACHE_BITS) + 1]>,
    most: usize,
    /// Whether seeds were dropped for lack of room.
    overflowed: bool,
}

impl Events {
    pub fn new(room: usize) -> Self {
        // A quarter of the room, or half with a vector's spare room.
        let most = room / 4 / size_of::<Event>();
        Self { list: Vec::new(), cache: Box::new([VACANT; _]), most, overflowed: false }
    }

    pub fn start(&mut self, common: &[Seed<u32>]) {
        self.cache.fill(VACANT);
        self.list.clear();
        self.overflowed = common.len() > self.most;
        let events = common.iter().map(|&seed| Event { seed, lanes: [u64::MAX; WIDEST] });
        self.list.extend(events.take(self.most));
    }

    /// Whether another list could well overflow the batch.
    pub fn is_crowded(&self) -> bool {
        self.overflowed || self.list.len() > self.most / 2
    }

    #[inline]
    pub fn add(&mut self, seed: Seed<u32>, lane: usize) {
        let home = hash(seed);
        match self.list.get_mut(self.cache[home]) {
            Some(event) if event.seed == seed => event.join(lane),
            _ => self.add_elsewhere(seed, lane, home),
        }
    }

    #[cold]
    fn add_elsewhere(&mut self, seed: Seed<u32>, lane: usize, home: usize) {
        if let Some(event) =
            self.list.get_mut(self.cache[home + 1]).filter(|event| event.seed == seed)
        {
            return event.join(lane);
        }
        if self.list.len() >= self.most {
            self.overflowed = true;
            return;
        }
        let mut event = Event { seed, lanes: [0; WIDEST] };
        event.join(lane);
        self.cache[home + usize::from(self.cache[home] != VACANT)] = self.list.len();
        self.list.push(event);
    }

    /// Turns slots into indices, puts walls first and then sources by start and cell, and gives the
    /// colours, unless the batch is unfit for lanes.
    pub fn finish(&mut self, index_by_slot: impl Fn(u32) -> u32) -> Option<Palette> {
        if self.overflowed {
            return None;
        }
        let mut palette = Palette::new();
        for color in self.list.iter().filter_map(|event| event.seed.color()) {
            if let Err(place) = palette.binary_search(&color) {
                if palette.len() == MAX_COLORS {
                    return None;
                }
                palette.insert(place, color);
            }
        }
        self.list.iter_mut().for_each(|event| event.seed.cell = index_by_slot(event.seed.cell));
        self.list.sort_unstable_by_key(|event| (event.seed.start(), event.seed.cell));
        Some(palette)
    }
}

/// Fibonacci hashing: the top bits of a product with 2^64 over the golden ratio.
#[inline]
fn hash(seed: Seed<u32>) -> usize {
    let role = match seed.role {
        Role::Wall => u64::MAX,
        Role::Source { start, color } => (u64::from(start) << 3).wrapping_add(color as u64),
    };
    let key = u64::from(seed.cell) ^ role.rotate_left(32);
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - CACHE_BITS)) as usize % (1 << CACHE_BITS)
}
