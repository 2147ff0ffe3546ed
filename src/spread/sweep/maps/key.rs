//! A *key* is an arrival time as one integer, so that vector instructions can compare many at once.
//! A *block* is the keys of 64 consecutive slots, and so matches one word of a bit set.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::fmt::Debug;

use crate::spread::single::ArrivalTime;
use crate::spread::sweep::backend::Instructions;
use crate::util::pack_flags;

pub(crate) type KeyBlock<K> = [K; 64];

pub(crate) trait Key: Copy + Ord + Default + Debug + Into<u64> + TryFrom<u64> {
    const UNREACHED: Self;

    /// Adds one, so that [`UNREACHED`](Self::UNREACHED) wraps to 0 and drops out of a maximum.
    fn successor(self) -> Self;

    fn shifted(self, bits: u32) -> Self;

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

            #[inline(always)]
            fn shifted(self, bits: u32) -> Self {
                self >> bits
            }
        }
    )*};
}

keys!(u32, u64);

/// How a key holds a time: the tick is above, and the number of free steps is in the low
/// `zero_cost_bits`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packing {
    pub zero_cost_bits: u32,
}

impl Packing {
    /// The key of `time`, or `None` if it does not fit.
    pub fn pack<K: Key>(self, time: ArrivalTime) -> Option<K> {
        let key = time.tick.checked_mul(1 << self.zero_cost_bits)? + u64::from(time.free);
        // One more step from any key must not overflow.
        key.checked_add(1 << 32 << self.zero_cost_bits)?;
        K::try_from(key).ok().filter(|&key| key != K::UNREACHED)
    }

    /// The key at the end of a step from `key`, or `u64::MAX` from an unreached cell.
    #[inline(always)]
    pub fn after<K: Key>(self, key: K, ticks: u64) -> u64 {
        let arrival = key.into().wrapping_add((ticks << self.zero_cost_bits).max(1));
        std::hint::select_unpredictable(key == K::UNREACHED, u64::MAX, arrival)
    }

    /// A lower bound on the key. It is exact if the time fits.
    #[inline(always)]
    pub fn pack_wrapping(self, time: ArrivalTime) -> u64 {
        time.tick << self.zero_cost_bits | u64::from(time.free)
    }

    #[inline(always)]
    pub fn unpack(self, key: u64) -> ArrivalTime {
        let free = u32::try_from(key & ((1 << self.zero_cost_bits) - 1)).unwrap_or(u32::MAX);
        ArrivalTime { tick: key >> self.zero_cost_bits, free }
    }

    /// The tick that the result of [`max_plus_one`] stands for, or `None` if nothing was reached.
    #[inline]
    pub fn last_tick<K: Key>(self, end: K) -> Option<u64> {
        end.into().checked_sub(1).map(|key| self.unpack(key).tick)
    }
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

#[inline(always)]
pub(super) fn earliest<K: Key>(keys: &KeyBlock<K>) -> K {
    let mut earliest = K::UNREACHED;
    for &key in keys {
        earliest = earliest.min(key);
    }
    earliest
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
