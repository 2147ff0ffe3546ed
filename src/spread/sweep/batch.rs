//! The seeds of up to 512 lists, gathered into one event for each distinct seed.

use smallvec::SmallVec;

use super::{BATCH_LIMBS, MAX_COLORS};
use crate::spread::Seed;
use crate::spread::seed::Role;

const CACHE_BITS: u32 = 12;

pub(super) type Palette = SmallVec<[usize; MAX_COLORS]>;

/// A seed, and the lanes that have it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Event {
    pub seed: Seed<u32>,
    pub lanes: [u64; BATCH_LIMBS],
}

#[derive(Clone, Debug)]
pub(super) struct Batch {
    pub events: Vec<Event>,
    /// The last event with each hash. A miss only adds a second event for the seed, which is harmless.
    cache: Vec<usize>,
}

impl Batch {
    pub fn new() -> Self {
        Self { events: Vec::new(), cache: vec![0; 1 << CACHE_BITS] }
    }

    pub fn start(&mut self, common: &[Seed<u32>]) {
        self.events.clear();
        self.events
            .extend(common.iter().map(|&seed| Event { seed, lanes: [u64::MAX; BATCH_LIMBS] }));
    }

    #[inline]
    pub fn add(&mut self, seed: Seed<u32>, lane: usize) {
        let cached = &mut self.cache[hash(seed)];
        if self.events.get(*cached).is_none_or(|event| event.seed != seed) {
            *cached = self.events.len();
            self.events.push(Event { seed, lanes: [0; BATCH_LIMBS] });
        }
        self.events[*cached].lanes[lane / 64 % BATCH_LIMBS] |= 1 << (lane % 64);
    }

    /// Puts walls first, then sources by start and cell, and gives the colours unless they are too many.
    pub fn finish(&mut self) -> Option<Palette> {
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
