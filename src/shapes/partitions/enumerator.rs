//! Partitions, as the dispatcher sees them.

use std::sync::{Arc, OnceLock};

use crate::limits::{Abort, MeterScope};
use crate::shapes::enumerator::{Enumerator, LAST_RESORT_WORK};
use crate::shapes::frontier::{Goal, Spec};
use crate::shapes::listing::{
    PartitionDfs, count_partitions, estimate_partition_work, partitions_at,
};
use crate::shapes::problem::{PartitionProblem, SetProblem};
use crate::util::UnionFind;

pub(super) struct PartitionEnumerator {
    problem: Arc<PartitionProblem>,
    /// The inner `None` is for a search tree that is too deep to estimate.
    estimate: OnceLock<Option<f64>>,
}

impl PartitionEnumerator {
    pub fn new(problem: Arc<PartitionProblem>) -> Self {
        Self { problem, estimate: OnceLock::new() }
    }
}

impl Enumerator for PartitionEnumerator {
    fn problem(&self) -> &SetProblem {
        &self.problem.graph
    }

    fn spec(&self, goal: Goal) -> Option<Spec<'_>> {
        Some(Spec::partitions(&self.problem, goal))
    }

    fn is_trivial(&self) -> bool {
        self.problem.rules.total.size == 0
    }

    fn estimate_listing(&self, scope: &MeterScope<'_>) -> Result<Option<f64>, Abort> {
        if let Some(&estimate) = self.estimate.get() {
            return Ok(estimate);
        }
        let estimate = match estimate_partition_work(&self.problem, scope) {
            Err(Abort::Work(_)) => None,
            result => result?,
        };
        Ok(*self.estimate.get_or_init(|| estimate))
    }

    fn work_to_estimate(&self) -> f64 {
        3e7
    }

    /// The estimate ignores the dead ends that the search remembers. And a tree that is too deep to
    /// estimate may still be thin, so it gets longer, and at least enough to go down once and up
    /// again.
    fn last_resort_work(&self, _: Goal) -> u64 {
        if matches!(self.estimate.get(), Some(Some(_))) {
            LAST_RESORT_WORK
        } else {
            (4 * LAST_RESORT_WORK).max(PartitionDfs::work_for_one(&self.problem))
        }
    }

    fn count(&self, scope: &MeterScope<'_>) -> Result<Vec<u64>, Abort> {
        Ok(vec![count_partitions(&self.problem, scope)?])
    }

    fn shapes_at(&self, ranks: &[u64]) -> Vec<Vec<u32>> {
        partitions_at(&self.problem, ranks)
    }

    /// The frontier gives a partition as the edges that lie within its parts.
    fn shape_of(&self, arcs: Vec<u32>) -> Vec<u32> {
        let table = &self.problem.graph.adjacency;
        let mut parts = UnionFind::new(table.cell_count());
        for arc in arcs {
            parts.union(table.ends_of(arc as usize));
        }
        parts.into_labels().0
    }
}
