//! A moment as one integer, so that vector instructions can compare them, and the passes over blocks of
//! 64 of them.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::fmt::Debug;

use crate::spread::single::ArrivalTime;

pub(crate) type KeyBlock<K> = [K; 64];

pub(crate) trait Key: Copy + Ord + Default + Debug + Into<u64> + TryFrom<u64> {
    const UNREACHED: Self;

    /// One more, so that [`UNREACHED`](Self::UNREACHED) becomes 0 and drops out of a maximum.
    fn successor(self) -> Self;

    fn shifted(self, bits: u32) -> Self;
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

/// A key holds the tick above this many bits of free steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packing {
    pub free_bits: u32,
}

impl Packing {
    pub fn pack<K: Key>(self, time: ArrivalTime) -> Option<K> {
        let key = time.tick.checked_mul(1 << self.free_bits)? + u64::from(time.free);
        // A step on from any key must not overflow.
        key.checked_add(1 << 32 << self.free_bits)?;
        K::try_from(key).ok().filter(|&key| key != K::UNREACHED)
    }

    /// The key at the end of a step from `key`; `u64::MAX` from an unreached cell.
    #[inline(always)]
    pub fn after<K: Key>(self, key: K, ticks: u64) -> u64 {
        let arrival = key.into().wrapping_add((ticks << self.free_bits).max(1));
        std::hint::select_unpredictable(key == K::UNREACHED, u64::MAX, arrival)
    }

    /// Past the range of keys, it may come out too low.
    #[inline(always)]
    pub fn pack_roughly(self, time: ArrivalTime) -> u64 {
        time.tick << self.free_bits | u64::from(time.free)
    }

    #[inline(always)]
    pub fn unpack(self, key: u64) -> ArrivalTime {
        let free = u32::try_from(key & ((1 << self.free_bits) - 1)).unwrap_or(u32::MAX);
        ArrivalTime { tick: key >> self.free_bits, free }
    }
}

/// A bit for each place at which `first` is the lower.
#[inline(always)]
pub(super) fn lower<K: Key>(first: &KeyBlock<K>, second: &KeyBlock<K>) -> u64 {
    let mut flags = [0; 64];
    for place in 0..64 {
        flags[place] = u8::from(first[place] < second[place]);
    }
    pack_flags(&flags, 0)
}

/// One bit of each byte.
#[inline(always)]
pub(super) fn pack_flags(bytes: &[u8; 64], bit: usize) -> u64 {
    let mut packed = [0; 8];
    for (packed, &eight) in packed.iter_mut().zip(bytes.as_chunks().0) {
        // The product moves the lowest bit of each byte into the top byte, and no two carries meet.
        let spread = u64::from_le_bytes(eight) >> bit & 0x0101_0101_0101_0101;
        *packed = spread.wrapping_mul(0x0102_0408_1020_4080).to_le_bytes()[7];
    }
    u64::from_le_bytes(packed)
}

#[inline(always)]
pub(super) fn earliest<K: Key>(keys: &KeyBlock<K>) -> K {
    let mut earliest = K::UNREACHED;
    for &key in keys {
        earliest = earliest.min(key);
    }
    earliest
}

#[inline(always)]
pub(super) fn least<K: Key>(mut first: KeyBlock<K>, second: &KeyBlock<K>) -> KeyBlock<K> {
    for place in 0..64 {
        first[place] = first[place].min(second[place]);
    }
    first
}

/// The [successor](Key::successor) of the greatest key that was reached, among the places in `mask`.
#[inline(always)]
pub(super) fn latest<K: Key>(keys: &KeyBlock<K>, mask: u64) -> K {
    let mut latest = K::default();
    if mask == u64::MAX {
        for key in keys {
            latest = latest.max(key.successor());
        }
        return latest;
    }
    #[expect(clippy::cast_possible_truncation, reason = "takes each half of the mask")]
    for (keys, mask) in keys.as_chunks::<32>().0.iter().zip([mask as u32, (mask >> 32) as u32]) {
        for (place, key) in keys.iter().enumerate() {
            latest =
                latest.max(if mask & 1 << place == 0 { K::default() } else { key.successor() });
        }
    }
    latest
}
