//! Splits a search into shards. Every shard walks the top of the tree, down to a *split level*.
//! Each node up there belongs to one shard, by a hash of its number, and a node at the split level
//! takes its whole subtree along. That level depends only on the query and the granularity, so
//! shards of shards fit together.

use crate::util::{saturating_u64, splitmix64, u64_to_f64};

const MAX_ASSIGNED: u64 = 1 << 18;

/// How many nodes to assign. More of them make the shards more even, but every shard must walk them
/// all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Granularity {
    /// The shards must be even, as each goes to a machine of its own.
    Fine,
    /// The shards may be uneven, as threads take them when they become free.
    #[cfg(feature = "rayon")]
    Coarse,
}

impl Granularity {
    /// The number of nodes to assign grows as the square root of the work.
    pub fn nodes(self, work: f64) -> u64 {
        match self {
            Self::Fine => saturating_u64(4.0 * work.sqrt()).clamp(1 << 14, MAX_ASSIGNED),
            #[cfg(feature = "rayon")]
            Self::Coarse => saturating_u64(work.sqrt() / 2.0).clamp(1 << 9, MAX_ASSIGNED),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    /// The first split sets it, and later ones keep it.
    pub granularity: Option<Granularity>,
    index: u128,
    count: u128,
}

impl Shard {
    pub const WHOLE: Self = Self { granularity: None, index: 0, count: 1 };

    /// Part `index` of `count` of this shard. Hashes have 64 bits, so saturating at 128 changes no
    /// owner.
    pub fn part(self, index: usize, count: usize, granularity: Granularity) -> Self {
        Self {
            granularity: self.granularity.or((count > 1).then_some(granularity)),
            index: self.index.saturating_add(self.count.saturating_mul(index as u128)),
            count: self.count.saturating_mul(count as u128),
        }
    }

    /// Does `work` on each of the `sub_shards`, which rayon's threads take as they become free.
    #[cfg_attr(not(feature = "rayon"), expect(unused_variables, reason = "there is one part"))]
    pub fn map_reduce<T: Send, E: Send>(
        self,
        sub_shards: usize,
        work: impl Fn(Self) -> Result<T, E> + Sync,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> Result<T, E> {
        #[cfg(feature = "rayon")]
        if sub_shards > 1 {
            use rayon::prelude::*;
            let results = (0..sub_shards)
                .into_par_iter()
                .with_max_len(1)
                .map(|index| work(self.part(index, sub_shards, Granularity::Coarse)));
            return results.try_reduce_with(|a, b| Ok(merge(a, b))).expect("there are parts");
        }
        work(self)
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
    #[cfg_attr(
        not(feature = "rayon"),
        expect(dead_code, reason = "it only sizes the shards of threads")
    )]
    pub nodes: u64,
}
