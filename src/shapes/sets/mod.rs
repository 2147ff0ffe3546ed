//! The public query for connected sets.

mod heaviest;
mod item;
mod iter;
#[cfg(feature = "rayon")]
mod parallel;
mod query;
mod samples;
mod totals;

pub use item::{ConnectedSet, ConnectedSetIntoIter};
pub use iter::ConnectedSetsIter;
pub use query::ConnectedSets;
pub use samples::ConnectedSetSamples;
