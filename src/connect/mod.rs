//! Connectivity: checking one subset, and listing or counting all the connected ones.

mod check;
mod connected_set;
mod count;
mod cuts;
mod error;
mod estimate;
mod frontier;
mod grow;
mod iter;
mod marks;
mod masks;
#[cfg(feature = "rayon")]
mod parallel;
mod problem;
mod progress;
mod query;
mod regions;
mod totals;

pub use check::Connectivity;
pub use connected_set::{ConnectedSet, ConnectedSetIntoIter};
pub use count::Engine;
pub use error::CountError;
pub use iter::ConnectedSetsIter;
pub use progress::Progress;
pub use query::ConnectedSets;
