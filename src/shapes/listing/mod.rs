//! The engine that visits shapes one by one, by backtracking. It works on any space, in time that
//! follows the number of shapes. [`sets`] lists connected sets and [`partitions`] lists partitions;
//! they share no code.

mod partitions;
mod sets;

pub(crate) use partitions::{
    PartitionDfs, PartitionLister, count_partitions, estimate_partition_work, partitions_at,
};
pub(crate) use sets::{Dfs, SetListing, Shard, Visitor, count_by_size};
