//! Lists partitions for an iterator, where the time to the first one matters most.
//!
//! That time is heavy-tailed: an unlucky early part can leave a dead end that takes for ever to refute. So until it has
//! found a partition, the search restarts in another random order, with twice the work each time (Gomes, Selman and
//! Kautz, "Boosting combinatorial search through randomization", 1998). Nothing was listed yet, so nothing comes twice.

use std::sync::Arc;

use super::dfs::PartitionDfs;
use crate::limits::{Engine, Meter, ProgressRange};
use crate::shapes::problem::PartitionProblem;

/// The first attempt gets this much work, or enough for so many descents without a dead end if that is more.
const FIRST_WORK: u64 = 1 << 21;
const FIRST_DESCENTS: u64 = 16;

#[derive(Clone)]
pub(crate) struct PartitionLister {
    dfs: PartitionDfs,
    /// The work that the next attempt may take; `None` once the restarts are over.
    attempt_work: Option<u64>,
}

impl PartitionLister {
    pub fn new(problem: Arc<PartitionProblem>) -> Self {
        let work = FIRST_WORK.max(FIRST_DESCENTS * PartitionDfs::work_for_one(&problem));
        Self {
            dfs: PartitionDfs::new(problem, usize::MAX).aiming_at_mean(),
            attempt_work: Some(work),
        }
    }

    /// The next partition, as the number of each cell's part.
    pub fn next(&mut self) -> Option<Vec<u32>> {
        loop {
            let work = self.attempt_work.take().unwrap_or(u64::MAX);
            let meter = Meter::unlimited();
            let scope = meter.counting(Engine::Listing, work, ProgressRange::NONE);
            if let Ok(has_found) = self.dfs.advance(&scope) {
                return has_found.then(|| self.dfs.owners());
            }
            self.dfs.restart();
            self.attempt_work = Some(work.saturating_mul(2));
        }
    }
}
