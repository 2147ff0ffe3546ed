mod dfs;
mod feasibility;
mod unranker;

pub(crate) use dfs::PartitionDfs;
pub(crate) use unranker::PartitionUnranker;
