//! A *key* is an arrival time as one integer, so that vector instructions can compare many at once.
//! A *block* is the keys of 64 consecutive slots, and so matches one word of a bit set.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::fmt::Debug;
use std::ops::{BitOr, Shr};

use super::colorings::MOST_SITES;
use crate::spread::single::{ArrivalTime, Settings};
use crate::spread::sweep::backend::Instructions;
use crate::util::pack_flags;

pub(crate) type KeyBlock<K> = [K; 64];

pub(crate) trait Key:
    Copy
    + Ord
    + Default
    + Debug
    + Send
    + Sync
    + 'static
    + From<u8>
    + Into<u64>
    + TryFrom<u64>
    + BitOr<Output = Self>
    + Shr<u32, Output = Self>
{
    const UNREACHED: Self;

    /// Adds one, so that [`UNREACHED`](Self::UNREACHED) wraps to 0 and drops out of a maximum.
    fn successor(self) -> Self;

    /// Runs a loop over keys. Keys of 64 bits are rare, so their loops are compiled only once.
    #[inline]
    fn vectorize<T>(instructions: Instructions, work: impl FnOnce() -> T) -> T {
        if const { size_of::<Self>() == size_of::<u64>() } {
            work()
        } else {
            instructions.vectorize(work)
        }
    }
}

macro_rules! keys {
    ($($key:ty),*) => {$(
        impl Key for $key {
            const UNREACHED: Self = Self::MAX;

            #[inline(always)]
            fn successor(self) -> Self {
                self.wrapping_add(1)
            }
        }
    )*};
}

keys!(u32, u64);

/// The low bits of a key. They are 0 in a site's map, and where maps are merged they tell which of
/// them the key is from.
const LEVEL_BITS: u32 = MOST_SITES.ilog2();
/// Keys have 32 bits if that leaves room for starts up to this tick.
const LIKELY_STARTS: u64 = 1 << 12;

/// How a key is made up. Without its level, it is a *time*.
///
/// ```text
///   | tick | free steps | level |
/// ```
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packing {
    free_bits: u32,
    /// Whether 32 bits are likely to hold the keys.
    pub is_short: bool,
    /// Whether 64 bits hold every key, however long ties delay a cell.
    is_possible: bool,
}

impl Packing {
    pub fn new(settings: &Settings) -> Self {
        let has_free_steps = settings.costs.as_ref().is_some_and(|costs| costs.has_free_steps);
        let free_bits =
            if has_free_steps { usize::BITS - settings.cells.leading_zeros() } else { 0 };
        let longest_step = settings.costs.as_ref().map_or(1, |costs| costs.most);
        let longest_path = longest_step * settings.cells as u64;
        let shift = free_bits + LEVEL_BITS;
        Self {
            free_bits,
            is_short: settings.until.min(longest_path + LIKELY_STARTS)
                < u64::from(u32::MAX) >> shift,
            is_possible: longest_path + u64::from(u32::MAX) < u64::MAX >> shift,
        }
    }

    /// The key of `time`, or `None` if it does not fit.
    pub fn pack<K: Key>(self, time: ArrivalTime) -> Option<K> {
        let key = (self.time_at(time.tick) + u64::from(time.free)) << LEVEL_BITS;
        let fits = self.is_possible && key < K::UNREACHED.into() - MOST_SITES as u64;
        K::try_from(key).ok().filter(|_| fits)
    }

    #[inline(always)]
    pub fn time_at(self, tick: u64) -> u64 {
        tick << self.free_bits
    }

    /// The time that a step of `ticks` takes.
    #[inline(always)]
    pub fn duration(self, ticks: u64) -> u64 {
        self.time_at(ticks).max(1)
    }

    #[inline(always)]
    pub fn tick_at(self, time: u64) -> u64 {
        time >> self.free_bits
    }

    #[inline(always)]
    pub fn tick<K: Key>(self, key: K) -> K {
        key >> (self.free_bits + LEVEL_BITS)
    }

    /// The tick that the result of [`max_plus_one`] stands for, or `None` if nothing was reached.
    #[inline]
    pub fn last_tick<K: Key>(self, end: K) -> Option<u64> {
        end.into().checked_sub(1).map(|key| self.tick(key))
    }
}

#[inline(always)]
pub(super) fn time_and_level<K: Key>(key: K) -> (u64, u32) {
    (key.into() >> LEVEL_BITS, (key.into() % (1 << LEVEL_BITS)) as u32)
}

/// A bit for each slot in which `first` has the lower key.
#[inline(always)]
pub(super) fn less_than_mask<K: Key>(first: &KeyBlock<K>, second: &KeyBlock<K>) -> u64 {
    let mut flags = [0; 64];
    for slot in 0..64 {
        flags[slot] = u8::from(first[slot] < second[slot]);
    }
    pack_flags(&flags, 0)
}

/// The lower key of each slot.
#[inline(always)]
pub(super) fn elementwise_min<K: Key>(first: &KeyBlock<K>, second: &KeyBlock<K>) -> KeyBlock<K> {
    let mut keys = *first;
    for slot in 0..64 {
        keys[slot] = keys[slot].min(second[slot]);
    }
    keys
}

/// One past the greatest key among the reached slots in `mask`, or 0 if there are none.
#[inline(always)]
pub(super) fn max_plus_one<K: Key>(keys: &KeyBlock<K>, mask: u64) -> K {
    let mut end = K::default();
    if mask == u64::MAX {
        for key in keys {
            end = end.max(key.successor());
        }
        return end;
    }
    #[expect(clippy::cast_possible_truncation, reason = "takes each half of the mask")]
    for (keys, mask) in keys.as_chunks::<32>().0.iter().zip([mask as u32, (mask >> 32) as u32]) {
        for (slot, key) in keys.iter().enumerate() {
            end = end.max(if mask & 1 << slot == 0 { K::default() } else { key.successor() });
        }
    }
    end
}
