//! Splits a search into shards. Every shard walks the top of the tree, down to a *split level*.
//! Each node up there belongs to one shard, by a hash of its number, and a node at the split level
//! takes its whole subtree along. That level depends only on the query, so shards of shards fit
//! together.

use crate::util::{splitmix64, u64_to_f64};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    index: u128,
    count: u128,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Part `index` of `count` of this shard. Hashes have 64 bits, so saturating at 128 changes no
    /// owner.
    pub fn part(self, index: usize, count: usize) -> Self {
        Self {
            index: self.index.saturating_add(self.count.saturating_mul(index as u128)),
            count: self.count.saturating_mul(count as u128),
        }
    }

    pub fn fraction(self) -> f64 {
        1.0 / u64_to_f64(u64::try_from(self.count).unwrap_or(u64::MAX))
    }

    #[inline]
    pub fn owns(self, node: u64) -> bool {
        let hash = splitmix64(node);
        u128::from(u64::try_from(self.count).map_or(hash, |count| hash % count)) == self.index
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SplitLevel {
    pub level: usize,
    /// The number of nodes down to that level, which each shard must walk.
    pub nodes: u64,
}
