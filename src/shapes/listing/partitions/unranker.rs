//! Finds the partition of a given rank in the order of listing. A first search counts them, and keeps copies of
//! itself as checkpoints. When there are too many of those, every other one is dropped.

use std::sync::Arc;

use super::dfs::PartitionDfs;
use crate::limits::{Abort, Engine, Meter, MeterScope, ProgressRange};
use crate::shapes::problem::PartitionProblem;

pub(crate) struct PartitionUnranker {
    pub total: u64,
    problem: Arc<PartitionProblem>,
    /// The search after `spacing` partitions, after twice as many, and so on.
    checkpoints: Vec<PartitionDfs>,
    spacing: u64,
}

impl PartitionUnranker {
    /// Lists them all.
    pub fn new(problem: &Arc<PartitionProblem>, scope: &MeterScope<'_>) -> Result<Self, Abort> {
        let spare = scope.memory_beyond(PartitionDfs::bytes(problem))?;
        let most = PartitionDfs::copies_within(problem, spare / 2);
        let mut dfs = PartitionDfs::new(Arc::clone(problem), spare / 2);
        let mut all =
            Self { total: 0, problem: Arc::clone(problem), checkpoints: Vec::new(), spacing: 64 };
        while dfs.advance(scope)? {
            all.total += 1;
            if all.total.is_multiple_of(all.spacing) && all.checkpoints.len() == most {
                all.checkpoints = all.checkpoints.into_iter().skip(1).step_by(2).collect();
                all.spacing *= 2;
            }
            if all.total.is_multiple_of(all.spacing) {
                all.checkpoints.push(dfs.clone());
            }
        }
        Ok(all)
    }

    /// The number of each cell's part. `rank` is below the total.
    pub fn partition_at(&self, rank: u64) -> Vec<u32> {
        let passed = usize::try_from(rank / self.spacing).expect("a rank is below the total");
        let mut dfs = match passed.checked_sub(1) {
            Some(checkpoint) => self.checkpoints[checkpoint].clone(),
            None => PartitionDfs::new(Arc::clone(&self.problem), usize::MAX),
        };
        let meter = Meter::unlimited();
        let scope = meter.counting(Engine::Listing, u64::MAX, ProgressRange::NONE);
        for _ in 0..=rank % self.spacing {
            assert_eq!(dfs.advance(&scope), Ok(true), "a rank is past the total");
        }
        dfs.owners()
    }
}
