//! The engine that visits shapes one by one, by backtracking. It works on any space, in time that
//! follows the number of shapes. [`sets`] lists connected sets and [`partitions`] lists partitions;
//! they share no code.

mod partitions;
mod sets;

#[cfg(feature = "rayon")]
pub(crate) use partitions::count_partitions_in_parallel;
pub(crate) use partitions::{
    PartitionDfs, PartitionLister, PartitionUnranker, estimate_partition_work,
};
pub(crate) use sets::{Dfs, Granularity, SetListing, SetUnranker, Shard, Visitor, count_by_size};
