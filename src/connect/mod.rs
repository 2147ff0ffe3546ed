//! Connectivity: checking one subset, and listing or counting all the connected ones.
//!
//! `check` and `regions` look at given cells. `query` says which sets are wanted, and `iter` lists them.
//! `totals`, `heaviest` and `samples` each put a `aggregator` to a `dispatcher`, which picks the engines within an
//! `context`. `partitions` and `crossings` are two more queries, with the same `options`.

mod allowance;
mod census;
mod check;
mod connected_set;
mod crossings;
mod cuts;
mod draws;
mod heaviest;
mod iter;
mod options;
#[cfg(feature = "rayon")]
mod parallel;
mod partitions;
mod query;
mod question;
mod regions;
mod samples;
mod stock;
mod sums;
mod totals;

pub use check::Connectivity;
pub use connected_set::{ConnectedSet, ConnectedSetIntoIter};
pub use crossings::Crossings;
pub use iter::ConnectedSetsIter;
pub use partitions::{Partition, PartitionSamples, Partitions, PartitionsIter, Parts};
pub use query::ConnectedSets;
pub use samples::ConnectedSetSamples;
