//! All the partitions of a quarry: what listing them takes, and their numbers from 0.

use std::sync::Arc;

use super::dfs::PartitionDfs;
use crate::limits::{Abort, MeterScope};
use crate::shapes::problem::PartitionProblem;
use crate::util::{saturating_u64, splitmix64, to_f64, u64_to_f64};

/// The searches that go down side by side for an estimate, and the most steps that they may take.
const PARTICLES: usize = 128;
const MOST_SCOUTING_STEPS: u64 = 1 << 26;
/// Past any figure that a refusal can state.
const HOPELESS: f64 = 1e39;
/// What a search holds for each cell, and what all bookmarks or scouts may.
const BYTES_PER_CELL: usize = 96;
const MOST_BYTES: usize = 1 << 24;

pub(crate) struct PartitionUnranker {
    pub total: u64,
    /// Each is `spacing` partitions after the last.
    checkpoints: Vec<PartitionDfs>,
    spacing: u64,
}

/// How many copies of a search there is room for.
fn room_for(problem: &PartitionProblem) -> usize {
    (MOST_BYTES / BYTES_PER_CELL / (problem.order.len() + 4)).max(2)
}

impl PartitionUnranker {
    /// An estimate of the steps of [`new`](Self::new). Scouts go down the tree
    /// level by level, and each stands for those that were dropped at random to keep them few (Rubinstein's
    /// stochastic enumeration). `None` if the tree is too deep for that, unless its top alone passes the `limit`.
    pub fn steps(
        problem: &Arc<PartitionProblem>,
        limit: f64,
        scope: &MeterScope<'_>,
    ) -> Result<Option<f64>, Abort> {
        let mut particles = vec![PartitionDfs::new(Arc::clone(problem))];
        let most = PARTICLES.min(room_for(problem));
        let mut steps = 0.0;
        let mut each_for = 1.0;
        let mut draws = 0..;
        let start = scope.spent();
        while !particles.is_empty() && steps < HOPELESS {
            let before = scope.spent();
            let mut copied = 0;
            for mut particle in std::mem::take(&mut particles) {
                let has_choice = particle.next_choice(scope)?.is_continue();
                scope.spend(std::mem::take(&mut particle.steps))?;
                if has_choice {
                    let mut other = particle.clone();
                    let is_viable = other.exclude();
                    scope.spend(std::mem::take(&mut other.steps))?;
                    particle.take();
                    particles.extend([particle].into_iter().chain(is_viable.then_some(other)));
                    copied += 100 + problem.order.len();
                }
            }
            steps += each_for * u64_to_f64(scope.spent() - before);
            scope.spend(saturating_u64(to_f64(copied)))?;
            if scope.spent() - start > MOST_SCOUTING_STEPS {
                return Ok((steps > limit).then_some(steps));
            }
            each_for *= to_f64(particles.len().max(most)) / to_f64(most);
            for (len, draw) in (most..particles.len()).rev().zip(&mut draws) {
                particles
                    .swap_remove(usize::try_from(splitmix64(draw) % (len as u64 + 1)).unwrap_or(0));
            }
        }
        Ok(Some(steps))
    }

    /// Lists them all.
    pub fn new(problem: &Arc<PartitionProblem>, scope: &MeterScope<'_>) -> Result<Self, Abort> {
        scope.spend(1)?;
        let mut carver = PartitionDfs::new(Arc::clone(problem));
        let most = room_for(problem) & !1;
        let mut all = Self { total: 0, checkpoints: Vec::new(), spacing: 64 };
        loop {
            if all.total.is_multiple_of(all.spacing) {
                if all.checkpoints.len() == most {
                    all.checkpoints = all.checkpoints.into_iter().step_by(2).collect();
                    all.spacing *= 2;
                }
                all.checkpoints.push(carver.checkpoint());
            }
            if carver.next(scope)?.is_none() {
                return Ok(all);
            }
            all.total += 1;
        }
    }

    /// As [`PartitionDfs::next`] gives it. `rank` is below the total.
    pub fn unrank(&self, rank: u64) -> Vec<u32> {
        let checkpoint = usize::try_from(rank / self.spacing).expect("a rank is below the total");
        let mut carver = self.checkpoints[checkpoint].clone();
        (0..rank % self.spacing).for_each(|_| _ = carver.next_unmetered());
        carver.next_unmetered().expect("a rank is below the total").to_vec()
    }
}
