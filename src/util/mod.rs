//! Small tools that know nothing of grids or searches.

mod bits;
mod bucket_queue;
mod casts;
mod chunked_list;
mod impls;
#[cfg(feature = "rayon")]
mod parallel;
mod small_list;
mod sort;
mod threads;
mod union_find;

pub(crate) use bits::{first_bits, halves, mask_of, pack_flags, pop_lowest, set_bits, splitmix64};
pub(crate) use bucket_queue::BucketQueue;
pub(crate) use casts::{
    power, saturating_u64, saturating_u128, saturating_usize, to_f64, to_u32, u64_to_f64,
};
pub(crate) use chunked_list::ChunkedList;
pub(crate) use impls::{impl_clone, impl_debug, impl_into_iterator};
#[cfg(feature = "rayon")]
pub use parallel::{ParItems, ParShards};
pub(crate) use small_list::{INLINE, clone_small, small_list};
pub(crate) use sort::{Groups, sort_indices_by};
pub(crate) use threads::{available_threads, share_jobs};
pub(crate) use union_find::UnionFind;

/// A vector that grows by pushing takes up to this many times its length, as it holds the old
/// buffer and one of twice the size for a moment.
pub(crate) const VEC_GROWTH: usize = 3;

/// The bytes that a sweep or a query may take, unless the user says otherwise.
pub(crate) const DEFAULT_MEMORY_LIMIT: usize = 1 << 30;

pub(crate) fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// Adds `more` to the counts so far, which are as many, or else none.
pub(crate) fn add_counts(sums: &mut Vec<u64>, mut more: Vec<u64>) {
    more.iter_mut().zip(&*sums).for_each(|(more, sum)| *more += sum);
    *sums = more;
}
