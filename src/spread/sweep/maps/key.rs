//! A moment as one integer, so that vector instructions can compare them, and the passes over blocks of
//! 64 of them.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::fmt::Debug;

use crate::spread::clock::Moment;

pub(super) type Block<K> = [K; 64];

pub(in crate::spread::sweep) trait Key:
    Copy + Ord + Default + Debug + Into<u64> + TryFrom<u64>
{
    const UNREACHED: Self;

    /// One more, so that [`UNREACHED`](Self::UNREACHED) becomes 0 and drops out of a maximum.
    fn successor(self) -> Self;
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

/// A key holds the tick above this many bits of free steps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Packing {
    pub free_bits: u32,
}

impl Packing {
    pub fn pack<K: Key>(self, moment: Moment) -> Option<K> {
        let key = moment.tick.checked_mul(1 << self.free_bits)? + u64::from(moment.free);
        K::try_from(key).ok().filter(|&key| key != K::UNREACHED)
    }

    #[inline(always)]
    pub fn unpack(self, key: u64) -> Moment {
        let free = u32::try_from(key & ((1 << self.free_bits) - 1)).unwrap_or(u32::MAX);
        Moment { tick: key >> self.free_bits, free }
    }
}

/// A bit for each place at which `first` is the lower.
#[inline(always)]
pub(super) fn lower<K: Key>(first: &Block<K>, second: &Block<K>) -> u64 {
    // Bits as wide as the keys keep the comparison and the packing in the same registers.
    let half = |from: usize| {
        let mut bits = 0_u32;
        for place in 0..32 {
            bits |= u32::from(first[from + place] < second[from + place]) << place;
        }
        u64::from(bits)
    };
    half(0) | half(32) << 32
}

#[inline(always)]
pub(super) fn keep_lower<K: Key>(least: &mut Block<K>, other: &Block<K>) {
    for place in 0..64 {
        least[place] = least[place].min(other[place]);
    }
}

/// The [successor](Key::successor) of the greatest key that was reached, among the places in `mask`.
#[inline(always)]
pub(super) fn latest<K: Key>(keys: &Block<K>, mask: u64) -> K {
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
