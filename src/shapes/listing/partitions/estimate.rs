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
const MIN_PARTICLES: usize = 2;
const MAX_WORK: u64 = 1 << 26;
/// With more cells, that work would be spent within the first few levels.
const MAX_CELLS: usize = 1 << 16;
/// Past any figure that an error can state.
const MAX_ESTIMATE: f64 = 1e39;

/// `None` if the tree is too deep to reach its bottom, unless the levels so far already pass every possible limit.
pub(crate) fn estimate_partition_work(
    problem: &Arc<PartitionProblem>,
    scope: &MeterScope<'_>,
) -> Result<Option<f64>, Abort> {
    // Each particle splits in two before a level is thinned out.
    let fitting = PartitionDfs::copies_within(problem, scope.memory() / 2);
    if problem.order.len() > MAX_CELLS || fitting < MIN_PARTICLES {
        return Ok(None);
    }
    let mut most = MAX_PARTICLES.min(fitting);
    let mut particles = vec![PartitionDfs::new(Arc::clone(problem), 0)];
    let mut work = 0.0;
    let mut nodes_per_particle = 1.0;
    let mut draws = 0..;
    let end = scope.spent() + MAX_WORK;
    let mut halve_at = MAX_WORK / 2;
    while !particles.is_empty() && work < MAX_ESTIMATE {
        let before = scope.spent();
        let mut copying = 0;
        for mut particle in std::mem::take(&mut particles) {
            let has_choice = particle.next_choice(scope)?.is_continue();
            scope.spend(std::mem::take(&mut particle.work))?;
            if has_choice {
                let mut other = particle.clone();
                let is_feasible = other.exclude(scope)?;
                scope.spend(std::mem::take(&mut other.work))?;
                particle.take();
                particles.extend([particle].into_iter().chain(is_feasible.then_some(other)));
                copying += 100 + problem.order.len() as u64;
            }
        }
        work += nodes_per_particle * u64_to_f64(scope.spent() - before);
        scope.spend(copying)?;
        let Some(work_left) = end.checked_sub(scope.spent()) else {
            return Ok((work > u64_to_f64(u64::MAX)).then_some(work));
        };
        // Half as many particles get as far with half the work, so a deep tree is followed much further down.
        while work_left < halve_at && most > MIN_PARTICLES {
            halve_at /= 2;
            most = MIN_PARTICLES.max(most / 2);
        }
        nodes_per_particle *= to_f64(particles.len().max(most)) / to_f64(most);
        for (last, draw) in (most..particles.len()).rev().zip(&mut draws) {
            particles
                .swap_remove(usize::try_from(splitmix64(draw) % (last as u64 + 1)).unwrap_or(0));
        }
    }
    Ok(Some(work))
}
