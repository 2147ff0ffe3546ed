//! The public query for the ways to cut a space into connected parts.

mod enumerator;
mod item;
mod iter;
mod query;

pub use item::{Partition, Parts};
pub use iter::{PartitionSamples, PartitionWalk, PartitionsIter};
pub use query::Partitions;
