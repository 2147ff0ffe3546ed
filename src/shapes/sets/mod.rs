//! The public query for connected sets.

mod enumerator;
mod heaviest;
mod iter;
#[cfg(feature = "rayon")]
mod parallel;
mod query;
mod samples;
mod totals;
mod walk;

pub use iter::{ConnectedSet, ConnectedSetIntoIter, ConnectedSetsIter};
pub use query::ConnectedSets;
pub use samples::ConnectedSetSamples;
pub use walk::ConnectedSetWalk;
