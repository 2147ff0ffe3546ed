//! Families of choices, with exact totals and ranks. Nothing here knows of grids.

mod binomial;
mod combination;
mod combinations;
mod combinations_iter;
mod cursor;
mod error;
mod labeling;
#[cfg(feature = "rayon")]
mod parallel;
mod placement;
mod placements;
mod placements_iter;
mod subset;
mod window;

pub use combination::{Combination, CombinationIntoIter};
pub use combinations::Combinations;
pub use combinations_iter::CombinationsIter;
pub use error::RankError;
pub use placement::{Placement, PlacementIntoIter, PlacementIter};
pub use placements::Placements;
pub use placements_iter::PlacementsIter;

use smallvec::SmallVec;

/// Clones `padded[..len]`. Where `T` owns nothing, one fixed-size copy of the whole inline buffer is
/// several times faster than a loop of unknown length, so callers pad their buffers to `N`.
#[inline]
fn clone_prefix<T: Clone, const N: usize>(padded: &[T], len: usize) -> SmallVec<[T; N]> {
    match padded.first_chunk::<N>() {
        Some(buffer) if len <= N && !std::mem::needs_drop::<T>() => {
            SmallVec::from_buf_and_len(buffer.clone(), len)
        }
        _ => SmallVec::from(&padded[..len]),
    }
}

/// A buffer for [`clone_prefix`]; it stays empty if there is nothing to choose from.
fn padded_buffer<T: Clone>(pool: &[T], len: usize, inline: usize) -> Vec<T> {
    let len = len.min(pool.len()).max(inline);
    pool.first().map_or_else(Vec::new, |filler| vec![filler.clone(); len])
}
