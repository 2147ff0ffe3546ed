//! Small tools that know nothing of grids or searches.

mod bits;
mod casts;
mod impls;
mod interval;
mod natural;
#[cfg(feature = "rayon")]
mod parallel;
mod small_list;
mod union_find;

pub(crate) use bits::{first_bits, lowest_bit, mask_of, pop_lowest, set_bits, splitmix64};
pub(crate) use casts::{
    power, saturating_u64, saturating_u128, saturating_usize, to_f64, to_u32, u64_to_f64,
};
pub(crate) use impls::{impl_clone, impl_debug};
pub(crate) use interval::Interval;
pub(crate) use natural::{Natural, add_limbs};
#[cfg(feature = "rayon")]
pub use parallel::{ParItems, ParShards};
pub(crate) use small_list::{INLINE, clone_small, small_list};
pub(crate) use union_find::UnionFind;
