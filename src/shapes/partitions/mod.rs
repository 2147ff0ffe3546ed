//! Cutting a space into connected parts.
//!
//! `query` says which ways are wanted and counts them, through a `register` that picks the engine and numbers them. `iter` lists
//! them, and `samples` draws them; each is an `item`.

mod item;
mod iter;
mod query;
mod register;
mod samples;

pub use item::{Partition, Parts};
pub use iter::PartitionsIter;
pub use query::Partitions;
pub use samples::PartitionSamples;
