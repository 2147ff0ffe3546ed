//! Families of choices, with exact totals and ranks. Nothing here knows of grids.

mod binomial;
mod combinations;
mod combinations_iter;
mod cursor;
mod error;
mod family;
mod index_cursor;
mod labeling;
#[cfg(feature = "rayon")]
mod parallel;
mod placement;
mod placements;
mod placements_iter;
mod rank_range;
mod repeats;
mod subset;

pub use combinations::{Combination, CombinationIntoIter, Combinations};
pub use combinations_iter::CombinationsIter;
pub use error::RankError;
pub use family::Family;
pub(crate) use family::IndexFamily;
pub(crate) use family::sealed::Token;
pub(crate) use index_cursor::IndexCursor;
pub use placement::{Placement, PlacementIntoIter, PlacementIter};
pub use placements::Placements;
pub use placements_iter::PlacementsIter;
