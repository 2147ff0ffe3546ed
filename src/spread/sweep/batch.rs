//! The seeds of up to 512 lists, gathered into one event for each distinct seed.

use smallvec::SmallVec;

use super::{BATCH_LIMBS, MAX_COLORS};
use crate::spread::Seed;
use crate::spread::seed::Role;

const CACHE_BITS: u32 = 10;
const VACANT: usize = usize::MAX;

pub(super) type Palette = SmallVec<[usize; MAX_COLORS]>;

/// A seed, and the lanes that have it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Event {
    pub seed: Seed<u32>,
    pub lanes: [u64; BATCH_LIMBS],
}

impl Event {
    #[inline]
    fn join(&mut self, lane: usize) {
        self.lanes[lane / 64 % BATCH_LIMBS] |= 1 << (lane % 64);
    }
}

#[derive(Clone, Debug)]
pub(super) struct Batch {
    pub events: Vec<Event>,
    /// Finds events by their seeds. A miss only adds a second event for a seed, which is harmless.
    cache: Box<[usize; (1 << CACHE_BITS) + 1]>,
    most_events: usize,
    /// Whether seeds were dropped for lack of room.
    overflowed: bool,
}

impl Batch {
    pub fn new(memory_limit: usize) -> Self {
        // A quarter of the limit, or half with a vector's spare room.
        let most_events = memory_limit / 4 / size_of::<Event>();
        Self { events: Vec::new(), cache: Box::new([VACANT; _]), most_events, overflowed: false }
    }

    pub fn start(&mut self, common: &[Seed<u32>]) {
        self.cache.fill(VACANT);
        self.events.clear();
        self.overflowed = common.len() > self.most_events;
        let events = common.iter().map(|&seed| Event { seed, lanes: [u64::MAX; BATCH_LIMBS] });
        self.events.extend(events.take(self.most_events));
    }

    /// Whether another list could well overflow the batch.
    pub fn is_crowded(&self) -> bool {
        self.overflowed || self.events.len() > self.most_events / 2
    }

    #[inline]
    pub fn add(&mut self, seed: Seed<u32>, lane: usize) {
        let home = hash(seed);
        match self.events.get_mut(self.cache[home]) {
            Some(event) if event.seed == seed => event.join(lane),
            _ => self.add_elsewhere(seed, lane, home),
        }
    }

    #[cold]
    fn add_elsewhere(&mut self, seed: Seed<u32>, lane: usize, home: usize) {
        if let Some(event) =
            self.events.get_mut(self.cache[home + 1]).filter(|event| event.seed == seed)
        {
            return event.join(lane);
        }
        if self.events.len() >= self.most_events {
            self.overflowed = true;
            return;
        }
        let mut event = Event { seed, lanes: [0; BATCH_LIMBS] };
        event.join(lane);
        self.cache[home + usize::from(self.cache[home] != VACANT)] = self.events.len();
        self.events.push(event);
    }

    /// Puts walls first, then sources by start and cell, and gives the colours, unless the
    /// batch is unfit for lanes.
    pub fn finish(&mut self) -> Option<Palette> {
        if self.overflowed {
            return None;
        }
        let mut palette = Palette::new();
        for color in self.events.iter().filter_map(|event| event.seed.color()) {
            if let Err(place) = palette.binary_search(&color) {
                if palette.len() == MAX_COLORS {
                    return None;
                }
                palette.insert(place, color);
            }
        }
        self.events.sort_unstable_by_key(|event| (event.seed.start(), event.seed.cell));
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
