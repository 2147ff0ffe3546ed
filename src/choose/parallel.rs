//! Rayon iterators over both families.

use rayon::iter::IntoParallelIterator;

use super::combinations::{Combination, Combinations};
use super::placement::Placement;
use super::placements::Placements;
use super::ranks::RankRange;
use crate::util::{ParItems, ParShards};

/// Shards are whole multiples of this, so that a sweep of one fills its lanes.
const BATCH: u128 = 512;
const MOST_SHARDS: u128 = 1 << 20;

/// The number of shards, and the ranks of each. Their length grows as the root of the total: many
/// shards keep all threads busy, and long ones make the start of each cheap by comparison.
fn cut(range: RankRange) -> (usize, impl Fn(usize) -> RankRange + Copy) {
    let total = range.len.unwrap_or(u128::MAX);
    let batches = total.div_ceil(BATCH);
    let each = BATCH * (batches.isqrt() / 2).max(batches.div_ceil(MOST_SHARDS)).max(1);
    let count = usize::try_from(total.div_ceil(each)).unwrap_or(usize::MAX);
    (count, move |index| range.part(index as u128 * each, each.min(total - index as u128 * each)))
}

macro_rules! parallel_family {
    ($family:ident, $item:ident, $example:literal) => {
        impl<T: Clone + Send + Sync> $family<T> {
            /// The family cut into consecutive slices, on rayon's threads. The cuts do not depend
            /// on the number of threads. Needs the `rayon` feature.
            ///
            /// ```
            /// use rayon::prelude::*;
            ///
            #[doc = concat!("let family = gridcomb::", $example, ";")]
            /// let items: usize = family.par_shards().map(|shard| shard.iter().count()).sum();
            /// assert_eq!(items, family.iter().count());
            /// ```
            pub fn par_shards(&self) -> ParShards<Self> {
                ParShards::new(self.clone(), cut(self.range).0, |whole, index, _| {
                    whole.within(cut(whole.range).1(index))
                })
            }

            /// The items, on rayon's threads. They keep their order for `collect`, `max_by_key` and
            /// the like, so results do not depend on the number of threads. Needs the `rayon`
            /// feature.
            ///
            /// ```
            /// use rayon::prelude::*;
            ///
            #[doc = concat!("let family = gridcomb::", $example, ";")]
            /// assert!(family.iter().eq(family.par_iter().collect::<Vec<_>>()));
            /// ```
            pub fn par_iter(&self) -> ParItems<Self> {
                ParItems::new(self.par_shards())
            }
        }

        impl<T: Clone + Send + Sync> IntoParallelIterator for $family<T> {
            type Item = $item<T>;
            type Iter = ParItems<Self>;

            fn into_par_iter(self) -> Self::Iter {
                self.par_iter()
            }
        }

        impl<T: Clone + Send + Sync> IntoParallelIterator for &$family<T> {
            type Item = $item<T>;
            type Iter = ParItems<$family<T>>;

            fn into_par_iter(self) -> Self::Iter {
                $family::par_iter(self)
            }
        }
    };
}

parallel_family!(Combinations, Combination, "Combinations::new(0..20, 4)");
parallel_family!(Placements, Placement, "Placements::new(0..10, [3, 4])");
