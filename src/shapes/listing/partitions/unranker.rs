//! Finds the partition of a given rank in the order of listing. A first search counts them, and keeps copies of
//! itself as checkpoints. When there are too many of those, every other one is dropped.

use std::sync::Arc;

use super::dfs::PartitionDfs;
use crate::limits::{Abort, MeterScope};
use crate::shapes::problem::PartitionProblem;

pub(crate) struct PartitionUnranker {
    pub total: u64,
    /// Each is `spacing` partitions after the last.
    checkpoints: Vec<PartitionDfs>,
    spacing: u64,
}

impl PartitionUnranker {
    /// Lists them all.
    pub fn new(problem: &Arc<PartitionProblem>, scope: &MeterScope<'_>) -> Result<Self, Abort> {
        scope.spend(1)?;
        let mut dfs = PartitionDfs::new(Arc::clone(problem));
        let most = PartitionDfs::copies_that_fit(problem) & !1;
        let mut all = Self { total: 0, checkpoints: Vec::new(), spacing: 64 };
        loop {
            if all.total.is_multiple_of(all.spacing) {
                if all.checkpoints.len() == most {
                    all.checkpoints = all.checkpoints.into_iter().step_by(2).collect();
                    all.spacing *= 2;
                }
                all.checkpoints.push(dfs.checkpoint());
            }
            if dfs.next(scope)?.is_none() {
                return Ok(all);
            }
            all.total += 1;
        }
    }

    /// As [`PartitionDfs::next`] gives it. `rank` is below the total.
    pub fn partition_at(&self, rank: u64) -> Vec<u32> {
        let checkpoint = usize::try_from(rank / self.spacing).expect("a rank is below the total");
        let mut dfs = self.checkpoints[checkpoint].clone();
        (0..rank % self.spacing).for_each(|_| _ = dfs.next_unmetered());
        dfs.next_unmetered().expect("a rank is below the total").to_vec()
    }
}
