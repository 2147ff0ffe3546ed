//! Families of choices, with exact totals and ranks. Nothing here knows of grids.

mod binomial;
mod combination;
mod combinations;
mod combinations_iter;
mod cursor;
mod error;
mod labeling;
mod outline;
#[cfg(feature = "rayon")]
mod parallel;
mod placement;
mod placements;
mod placements_iter;
mod repeats;
mod subset;
mod window;

pub use combination::{Combination, CombinationIntoIter};
pub use combinations::Combinations;
pub use combinations_iter::CombinationsIter;
pub use error::RankError;
pub(crate) use outline::IndexCursor;
pub use placement::{Placement, PlacementIntoIter, PlacementIter};
pub use placements::Placements;
pub use placements_iter::PlacementsIter;
