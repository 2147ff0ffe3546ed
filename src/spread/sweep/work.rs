//! The prices by which the methods are compared, and the shares of the memory limit. The unit of
//! work is that of a single run's [`STEP`].
//!
//! Work is counted and never timed, so a sweep makes the same choices on every run and needs no
//! clock. Only the ratios of the prices matter. The planner's margin covers their errors, and the
//! `workloads` benchmark shows whether it does.

use crate::spread::single::{STEP, SearchState, Settings, work_to_settle};
use crate::util::to_f64;

/// The work of one small operation that cannot be vectorised, such as a look-up in a hash table.
pub(super) const ITEM: f64 = 10.0;
/// The work of reading or writing 64 bits in a vector loop.
pub(super) const WORD: f64 = 0.2;
/// The work of writing a byte of memory for the first time.
pub(super) const FRESH_BYTE: f64 = 0.5;

/// How many times as long a word takes, if it is among so many `bytes` that are used in no order.
pub(super) fn cache_penalty(bytes: usize) -> f64 {
    if bytes <= 8 << 20 { 1.0 } else { 2.5 }
}

/// What an engine did, or expects to do for each list.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    pub running: f64,
    /// The work on tables that later lists use too.
    pub setup: f64,
}

/// One single run, or the sum or the mean of several.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RunSample {
    pub work: f64,
    pub seeds: f64,
    pub settled: f64,
    pub rounds: f64,
}

impl RunSample {
    #[inline]
    pub fn of_run(search: &SearchState, settings: &Settings) -> Self {
        let seeds = to_f64(search.source_count() + search.walls().len());
        let settled = to_f64(search.settled().len());
        // Adding up colours takes another pass over the cells, and so do weights.
        let passes =
            u8::from(search.palette().len() > 1) + u8::from(settings.scope.weights.is_some());
        let each_cell = work_to_settle(settings) + 2.0 * STEP * f64::from(passes);
        Self {
            work: 3.0 * ITEM + 2.0 * STEP * seeds + each_cell * settled,
            seeds,
            settled,
            rounds: search.rounds().into(),
        }
    }

    /// `self` plus `share` times `other`.
    #[inline]
    pub fn plus(self, share: f64, other: Self) -> Self {
        Self {
            work: self.work + share * other.work,
            seeds: self.seeds + share * other.seeds,
            settled: self.settled + share * other.settled,
            rounds: self.rounds + share * other.rounds,
        }
    }
}

/// How a sweep divides its memory limit. Lanes may use all that the batch and the kept maps leave.
pub(super) struct MemoryShares {
    /// The seeds of a batch. A vector's spare capacity can double this.
    pub batch: usize,
    /// What the maps need for the lists at hand.
    pub maps_scratch: usize,
    /// The maps that are kept.
    pub maps_cache: usize,
}

impl MemoryShares {
    pub fn of(settings: &Settings) -> Self {
        let limit = settings.memory_limit;
        Self {
            batch: (limit / 16).min(48 << 20),
            maps_scratch: limit / 4,
            maps_cache: limit / 8 * 5,
        }
    }
}
