//! Splitting a walk. Every shard walks the top of the tree, and the nodes there are dealt out by a
//! hash of their number. The depth depends on the query alone, so shards of shards fit together.

use super::{AnyWalker, Tree};
use crate::connect::estimate::{float64, scramble, whole64};

/// Subtrees differ greatly in size, so it takes many to even out; but every shard walks past them
/// all. Their number follows the root of the work, within these bounds.
const FEWEST_SUBTREES: u64 = 1 << 13;
const MOST_SUBTREES: u64 = 1 << 18;
/// A tree that is still thin this far down is cut there.
const DEEPEST_SPLIT: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::connect) struct Shard {
    index: u128,
    count: u128,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Part `index` of `count` of this shard. Hashes have 64 bits, so past that, saturating moves no node.
    pub fn part(self, index: usize, count: usize) -> Self {
        Self {
            index: self.index.saturating_add(self.count.saturating_mul(index as u128)),
            count: self.count.saturating_mul(count as u128),
        }
    }

    pub fn share(self) -> f64 {
        1.0 / float64(u64::try_from(self.count).unwrap_or(u64::MAX))
    }

    #[inline]
    pub(super) fn owns(self, node: u64) -> bool {
        let hash = scramble(node);
        u128::from(u64::try_from(self.count).map_or(hash, |count| hash % count)) == self.index
    }
}

impl Tree {
    /// The depth at which shards part ways, and the nodes that each must walk down to there.
    pub fn split(&self) -> (usize, u64) {
        *self.split.get_or_init(|| {
            let deepest = self.problem.sizes.most.saturating_sub(1).min(DEEPEST_SPLIT);
            let enough = whole64(self.steps().sqrt()).clamp(FEWEST_SUBTREES, MOST_SUBTREES);
            let mut depth = 0;
            loop {
                let (at_depth, in_all) = AnyWalker::new(self, Shard::WHOLE).census(self, depth);
                if at_depth >= enough || depth == deepest {
                    return (depth, in_all);
                }
                depth += 1;
            }
        })
    }
}
