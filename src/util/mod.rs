//! Small tools that know nothing of grids or searches.

mod casts;
mod interval;
mod natural;
#[cfg(feature = "rayon")]
mod parallel;
mod small_list;
mod union_find;

pub(crate) use casts::{power, saturating_u64, saturating_u128, splitmix64, to_f64, u64_to_f64};
pub(crate) use interval::{Interval, ends_of};
pub(crate) use natural::Natural;
#[cfg(feature = "rayon")]
pub use parallel::{ParItems, ParShards};
pub(crate) use small_list::{INLINE, clone_small, small_list};
pub(crate) use union_find::UnionFind;
