//! A *key* is an arrival as one integer, so that vector instructions can compare many at once:
//!
//! ```text
//!   | tick | free steps | uncounted | tied | level |
//!   └────── time ───────┴────────── tag ───────────┘
//! ```
//!
//! Where maps are merged, the *level* tells which of them the key is from, unless several are
//! *tied* for the least time. A cell that no summary covers is *uncounted*.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Shr};

use crate::spread::single::{ArrivalTime, Settings};

pub(super) const TIED: u8 = 1 << 6;
pub(super) const UNCOUNTED: u8 = 1 << 7;
const TAG_BITS: u32 = u8::BITS;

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
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shr<u32, Output = Self>
{
    /// All its bits are set, so it also passes for tied and uncounted.
    const UNREACHED: Self;

    #[inline(always)]
    fn tag(self) -> u8 {
        self.into().to_le_bytes()[0]
    }

    #[inline(always)]
    fn time(self) -> Self {
        self >> TAG_BITS
    }

    /// The earlier of two keys, where `self` has the lower level.
    #[inline(always)]
    fn earlier(self, other: Self) -> Self {
        if (self ^ other).time() == Self::default() { self | TIED.into() } else { self.min(other) }
    }

    /// Whether several sites reach the cell first. A tie keeps the lower of its levels, so its tag
    /// differs from that of an unreached cell.
    #[inline(always)]
    fn is_equidistant(self) -> bool {
        (TIED..UNCOUNTED - 1).contains(&(self.tag() & !UNCOUNTED))
    }
}

impl Key for u32 {
    const UNREACHED: Self = Self::MAX;
}

impl Key for u64 {
    const UNREACHED: Self = Self::MAX;
}

/// Keys have 32 bits if that leaves room for starts up to this tick.
const LIKELY_STARTS: u64 = 1 << 12;

/// How a time is made up.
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
        let shift = free_bits + TAG_BITS;
        Self {
            free_bits,
            is_short: settings.until.min(longest_path + LIKELY_STARTS)
                < u64::from(u32::MAX) >> shift,
            is_possible: longest_path + u64::from(u32::MAX) < u64::MAX >> shift,
        }
    }

    /// The key of `time`, or `None` if it does not fit.
    pub fn pack<K: Key>(self, time: ArrivalTime) -> Option<K> {
        let key = (self.time_at(time.tick) + u64::from(time.free)) << TAG_BITS;
        let fits = self.is_possible && key < K::UNREACHED.into() - u64::from(u8::MAX);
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
        key >> (self.free_bits + TAG_BITS)
    }
}
