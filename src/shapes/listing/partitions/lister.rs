//! Lists partitions for an iterator, where the wait for the next one matters most.
//!
//! That wait is heavy-tailed: an unlucky early part can leave a dead end that takes for ever to
//! refute. So a search that stalls restarts in another random order, with twice the work each time
//! (Gomes, Selman and Kautz, "Boosting combinatorial search through randomization", 1998).
//!
//! The search that found the first partition is the *main* one. It is never dropped, so the listing
//! ends: it only pauses, and takes turns with the restarts. Nothing comes twice, because a restart
//! skips what the main search has passed, and all searches skip what a restart has given.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::dfs::PartitionDfs;
use super::state::key_of;
use crate::limits::{Abort, Engine, Meter, MeterScope, ProgressRange};
use crate::shapes::problem::PartitionProblem;

/// A search has stalled after this much work without a partition, or after enough for so many
/// descents without a dead end if that is more.
const STALL_WORK: u64 = 1 << 21;
const STALL_DESCENTS: u64 = 16;

#[derive(Clone)]
pub(crate) struct PartitionLister {
    search: PartitionDfs,
    /// The main search, while a restart has its turn.
    paused: Option<PartitionDfs>,
    /// The fingerprints of the partitions that restarts gave and the main search has yet to pass.
    given: FxHashSet<u128>,
    /// The work of the first turn in the wait for a partition.
    pub patience: u64,
}

impl PartitionLister {
    pub fn new(problem: Arc<PartitionProblem>) -> Self {
        Self {
            patience: STALL_WORK.max(STALL_DESCENTS * PartitionDfs::work_for_one(&problem)),
            search: PartitionDfs::new(problem, usize::MAX).aiming_at_mean(),
            paused: None,
            given: FxHashSet::default(),
        }
    }

    /// The next partition, as the number of each cell's part.
    pub fn next(&mut self) -> Option<Vec<u32>> {
        let mut work = self.patience;
        loop {
            let meter = Meter::unlimited();
            let scope = meter.counting(Engine::Listing, work, ProgressRange::NONE);
            if let Ok(owners) = self.next_of_this_search(&scope) {
                return owners;
            }
            if let Some(mut main) = self.paused.take() {
                std::mem::swap(&mut main.nogoods, &mut self.search.nogoods);
                self.search = main;
            } else if let stalled = self.search.restart()
                && stalled.found > 0
            {
                self.paused = Some(stalled);
                continue;
            }
            work = work.saturating_mul(2);
        }
    }

    fn next_of_this_search(&mut self, scope: &MeterScope<'_>) -> Result<Option<Vec<u32>>, Abort> {
        while self.search.advance(scope)? {
            let owners = self.search.owners();
            let is_new = match &self.paused {
                Some(main) => !main.has_passed(&owners) && self.given.insert(fingerprint(&owners)),
                None => self.given.is_empty() || !self.given.remove(&fingerprint(&owners)),
            };
            if is_new {
                return Ok(Some(owners));
            }
        }
        Ok(None)
    }
}

/// A Zobrist hash of a partition, whatever the numbers of its parts: each cell is paired with the
/// first cell of its part.
fn fingerprint(owners: &[u32]) -> u128 {
    let mut firsts = vec![None; owners.len()];
    owners.iter().zip(0_u64..).fold(0, |hash, (&owner, cell)| {
        hash ^ key_of(*firsts[owner as usize].get_or_insert(cell) << 32 | cell)
    })
}
