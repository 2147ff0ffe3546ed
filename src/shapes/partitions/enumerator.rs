//! Partitions, as the dispatcher sees them.

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use crate::limits::{Abort, MeterScope};
use crate::shapes::enumerator::{Enumerator, LAST_RESORT_WORK, Unrank, listed_rank};
use crate::shapes::frontier::{Diagram, Goal, Spec};
use crate::shapes::listing::{PartitionDfs, PartitionUnranker, estimate_partition_work};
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

    fn is_estimate_cut_short(&self) -> bool {
        true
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

    #[cfg_attr(not(feature = "rayon"), expect(unused_variables, reason = "there is one thread"))]
    fn count(&self, parallel: bool, scope: &MeterScope<'_>) -> Result<Vec<u64>, Abort> {
        let spare = scope.memory_beyond(PartitionDfs::bytes(&self.problem))?;
        // Short counts do not repay the splitting.
        #[cfg(feature = "rayon")]
        if parallel && rayon::current_num_threads() > 1 && scope.likely_work() > 1e6 {
            let total =
                crate::shapes::listing::count_partitions_in_parallel(&self.problem, spare, scope)?;
            return Ok(vec![total]);
        }
        Ok(vec![PartitionDfs::new(Arc::clone(&self.problem), spare).count(scope)?])
    }

    fn unranker(&self, scope: &MeterScope<'_>) -> Result<Box<dyn Unrank>, Abort> {
        Ok(Box::new(PartitionUnranker::new(&self.problem, scope)?))
    }

    fn unranker_from(&self, diagram: Diagram) -> Box<dyn Unrank> {
        Box::new(EdgeDiagram { diagram, problem: Arc::clone(&self.problem) })
    }
}

impl Unrank for PartitionUnranker {
    fn total(&self) -> BigUint {
        self.total.into()
    }

    fn unrank(&self, ranks: Vec<BigUint>) -> Vec<Vec<u32>> {
        ranks.iter().map(|rank| self.partition_at(listed_rank(rank))).collect()
    }
}

/// The frontier gives a partition as the edges that lie within its parts.
struct EdgeDiagram {
    diagram: Diagram,
    problem: Arc<PartitionProblem>,
}

impl Unrank for EdgeDiagram {
    fn total(&self) -> BigUint {
        self.diagram.total()
    }

    fn unrank(&self, ranks: Vec<BigUint>) -> Vec<Vec<u32>> {
        let table = &self.problem.graph.adjacency;
        let parts_of = |arcs: Vec<u32>| {
            let mut parts = UnionFind::new(table.cell_count());
            for arc in arcs {
                parts.union(table.ends_of(arc as usize));
            }
            parts.into_labels().0
        };
        self.diagram.unrank(ranks).into_iter().map(parts_of).collect()
    }

    fn bytes(&self) -> usize {
        self.diagram.bytes()
    }
}
