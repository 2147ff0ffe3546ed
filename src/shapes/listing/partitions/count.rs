//! Goes through the whole search tree: to estimate its size, to count its partitions, and to find
//! them by rank.

use std::collections::VecDeque;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::dfs::PartitionDfs;
use crate::limits::{Abort, Meter, MeterScope};
use crate::shapes::problem::PartitionProblem;
use crate::util::{share_jobs, to_f64, u64_to_f64};

const MAX_PARTICLES: usize = 128;
const MIN_PARTICLES: usize = 2;
const MAX_WORK: u64 = 1 << 26;
/// With more cells, that work would be spent within the first few levels.
const MAX_CELLS: usize = 1 << 16;
/// Past any figure that an error can state.
const MAX_ESTIMATE: f64 = 1e39;

/// Estimates the work of listing, by Rubinstein's stochastic enumeration. A bounded number of
/// searches, the *particles*, go down the tree level by level. Where a level has more nodes than
/// that, a random sample survives, and each survivor stands for those that were dropped.
///
/// There is no estimate if the tree is too deep to reach its bottom, unless the levels so far
/// already pass every possible limit.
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
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let end = scope.spent() + MAX_WORK;
    let mut halve_at = MAX_WORK / 2;
    while !particles.is_empty() && work < MAX_ESTIMATE {
        let before = scope.spent();
        let mut copying = 0;
        for mut particle in std::mem::take(&mut particles) {
            if particle.next_choice(scope)?.is_break() {
                particle.report_work(scope)?;
            } else {
                particles.extend(particle.branches(scope)?);
                copying += 100 + problem.order.len() as u64;
            }
        }
        work += nodes_per_particle * u64_to_f64(scope.spent() - before);
        scope.spend(copying)?;
        let Some(work_left) = end.checked_sub(scope.spent()) else {
            return Ok((work > u64_to_f64(u64::MAX)).then_some(work));
        };
        // Half as many particles get as far with half the work, so a deep tree is followed much
        // further down.
        while work_left < halve_at && most > MIN_PARTICLES {
            halve_at /= 2;
            most = MIN_PARTICLES.max(most / 2);
        }
        nodes_per_particle *= to_f64(particles.len().max(most)) / to_f64(most);
        for last in (most..particles.len()).rev() {
            particles.swap_remove(random.random_range(..=last));
        }
    }
    Ok(Some(work))
}

/// For several threads, the top of the tree is searched breadth first, until there are enough
/// subtrees to keep them all busy. Those and their nogoods share the spare memory.
pub(crate) fn count_partitions(
    problem: &Arc<PartitionProblem>,
    scope: &MeterScope<'_>,
) -> Result<u64, Abort> {
    const MOST_SUBTREES: usize = 1024;
    let spare_bytes = scope.memory_beyond(PartitionDfs::bytes(problem))?;
    // Short counts do not repay the splitting.
    if scope.threads() == 1 || scope.likely_work() <= 1e6 {
        return PartitionDfs::new(Arc::clone(problem), spare_bytes).count(scope);
    }
    let most = PartitionDfs::copies_within(problem, spare_bytes / 2).min(MOST_SUBTREES);
    let nogood_bytes = spare_bytes / 2 / scope.threads();
    let mut whole = PartitionDfs::new(Arc::clone(problem), nogood_bytes);
    let mut subtrees: VecDeque<_> = whole.begin(scope)?.then_some(whole).into_iter().collect();
    let mut found = 0;
    // A thin tree may never have that many subtrees at once.
    let mut nodes = 0..8 * most;
    while subtrees.len() < most
        && let Some(mut search) = nodes.next().and_then(|_| subtrees.pop_front())
    {
        match search.next_choice(scope)? {
            Continue(()) => subtrees.extend(search.branches(scope)?),
            Break(is_partition) => found += u64::from(is_partition),
        }
    }
    let count = |search: PartitionDfs| search.into_subtree().count(scope);
    share_jobs(scope.threads(), subtrees.into_iter(), count, |more| found += more)?;
    Ok(found)
}

/// The partition at each of the sorted `ranks` in the order of listing, as the number of each
/// cell's part.
pub(crate) fn partitions_at(problem: &Arc<PartitionProblem>, ranks: &[u64]) -> Vec<Vec<u32>> {
    let mut dfs = PartitionDfs::new(Arc::clone(problem), usize::MAX);
    let meter = Meter::unlimited();
    let partition_at = |&rank: &u64| {
        while dfs.found <= rank {
            assert_eq!(dfs.advance(&meter.listing()), Ok(true), "a rank is past the total");
        }
        dfs.owners()
    };
    ranks.iter().map(partition_at).collect()
}
