//! Queries about all connected shapes of a space.

mod aggregator;
mod context;
mod count_aggregator;
mod crossings;
mod dispatch;
mod frontier;
mod listing;
mod options;
mod partitions;
mod problem;
mod rank_sampler;
mod sample_index;
mod sets;

pub use crossings::Crossings;
pub use frontier::IndexKind;
pub use partitions::{Partition, PartitionSamples, Partitions, PartitionsIter, Parts};
pub use sets::{
    ConnectedSet, ConnectedSetIntoIter, ConnectedSetSamples, ConnectedSets, ConnectedSetsIter,
};
