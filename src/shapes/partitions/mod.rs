//! The public query for the ways to cut a space into connected parts.

mod enumerator;
mod item;
mod iter;
mod query;
mod walk;

pub use item::{Partition, Parts};
pub use iter::{PartitionSamples, PartitionsIter};
pub use query::Partitions;
pub use walk::PartitionWalk;
