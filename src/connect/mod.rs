//! Connectivity: checking one subset, and listing or counting all the connected ones.

mod check;
mod connected_set;
mod count;
mod cuts;
mod iter;
#[cfg(feature = "rayon")]
mod parallel;
mod query;
mod regions;
mod totals;

pub use check::Connectivity;
pub use connected_set::{ConnectedSet, ConnectedSetIntoIter};
pub use iter::ConnectedSetsIter;
pub use query::ConnectedSets;
