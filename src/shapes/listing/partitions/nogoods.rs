//! Remembers the dead ends of a search, so that it does not enter one twice.

use rustc_hash::FxHashSet;

use crate::util::splitmix64;

/// At this many, or when they fill their memory, the cache is cleared.
const MAX_NOGOODS: usize = 1 << 20;
/// In a hash table that has just grown, and whose old buckets still exist.
const BYTES_PER_NOGOOD: usize = 4 * size_of::<Nogood>();

/// Free cells that cannot be cut into so many parts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Nogood {
    /// A Zobrist hash of the cells that are taken: the XOR of their [`key_of`]. At 128 bits, a collision does not
    /// happen in practice.
    pub key: u128,
    pub parts_left: usize,
}

pub(super) fn key_of(cell: usize) -> u128 {
    u128::from(splitmix64(2 * cell as u64)) << 64 | u128::from(splitmix64(2 * cell as u64 + 1))
}

pub(super) struct Nogoods {
    known: FxHashSet<Nogood>,
    most: usize,
}

impl Nogoods {
    pub fn within(bytes: usize) -> Self {
        Self { known: FxHashSet::default(), most: MAX_NOGOODS.min(bytes / BYTES_PER_NOGOOD) }
    }

    pub fn contains(&self, nogood: Nogood) -> bool {
        self.known.contains(&nogood)
    }

    pub fn insert(&mut self, nogood: Nogood) {
        if self.known.len() >= self.most {
            self.known.clear();
        }
        self.known.insert(nogood);
    }
}

/// A clone starts empty. The cache only saves time, and checkpoints should be small.
impl Clone for Nogoods {
    fn clone(&self) -> Self {
        Self { known: FxHashSet::default(), most: self.most }
    }
}
