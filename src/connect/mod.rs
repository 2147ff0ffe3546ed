//! Connectivity: checking one subset, and listing or counting all the connected ones.
//!
//! `check` and `regions` look at given cells. `query` says which sets are wanted, `iter` lists them, and
//! `totals` counts them by a `census`, which picks the engines.

mod census;
mod check;
mod connected_set;
mod cuts;
mod iter;
mod options;
#[cfg(feature = "rayon")]
mod parallel;
mod query;
mod regions;
mod sums;
mod totals;

pub use check::Connectivity;
pub use connected_set::{ConnectedSet, ConnectedSetIntoIter};
pub use iter::ConnectedSetsIter;
pub use query::ConnectedSets;
