//! Families of choices, with exact totals and ranks. Nothing here knows of grids.

mod combinations;
mod family;
mod index_cursor;
mod labeling;
#[cfg(feature = "rayon")]
mod parallel;
mod placement;
mod placements;
mod ranks;
mod repeats;
mod subset;

pub use combinations::{Combination, CombinationIntoIter, Combinations, CombinationsIter};
pub use family::Family;
pub(crate) use family::IndexFamily;
pub(crate) use family::sealed::Token;
pub(crate) use index_cursor::IndexCursor;
pub use placement::{Placement, PlacementIntoIter, PlacementIter};
pub use placements::{Placements, PlacementsIter};
pub use ranks::RankError;
