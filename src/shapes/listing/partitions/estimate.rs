//! Estimates the work of listing partitions, by Rubinstein's stochastic enumeration.
//!
//! A bounded number of searches, the *particles*, go down the tree level by level. Where a level has more nodes than
//! that, a random sample survives, and each survivor stands for those that were dropped.

use std::sync::Arc;

use super::dfs::PartitionDfs;
use crate::limits::{Abort, MeterScope};
use crate::shapes::problem::PartitionProblem;
use crate::util::{splitmix64, to_f64, u64_to_f64};

const MAX_PARTICLES: usize = 128;
const MAX_WORK: u64 = 1 << 26;
/// Past any figure that an error can state.
const MAX_ESTIMATE: f64 = 1e39;

/// `None` if the tree is too deep to reach its bottom, unless the levels so far already pass the `limit`.
pub(crate) fn estimate_partition_work(
    problem: &Arc<PartitionProblem>,
    limit: f64,
    scope: &MeterScope<'_>,
) -> Result<Option<f64>, Abort> {
    let mut particles = vec![PartitionDfs::new(Arc::clone(problem))];
    let most = MAX_PARTICLES.min(PartitionDfs::copies_that_fit(problem));
    let mut work = 0.0;
    let mut nodes_per_particle = 1.0;
    let mut draws = 0..;
    let start = scope.spent();
    while !particles.is_empty() && work < MAX_ESTIMATE {
        let before = scope.spent();
        let mut copying = 0;
        for mut particle in std::mem::take(&mut particles) {
            let has_choice = particle.next_choice(scope)?.is_continue();
            scope.spend(std::mem::take(&mut particle.work))?;
            if has_choice {
                let mut other = particle.clone();
                let is_feasible = other.exclude();
                scope.spend(std::mem::take(&mut other.work))?;
                particle.take();
                particles.extend([particle].into_iter().chain(is_feasible.then_some(other)));
                copying += 100 + problem.order.len() as u64;
            }
        }
        work += nodes_per_particle * u64_to_f64(scope.spent() - before);
        scope.spend(copying)?;
        if scope.spent() - start > MAX_WORK {
            return Ok((work > limit).then_some(work));
        }
        nodes_per_particle *= to_f64(particles.len().max(most)) / to_f64(most);
        for (last, draw) in (most..particles.len()).rev().zip(&mut draws) {
            particles
                .swap_remove(usize::try_from(splitmix64(draw) % (last as u64 + 1)).unwrap_or(0));
        }
    }
    Ok(Some(work))
}
