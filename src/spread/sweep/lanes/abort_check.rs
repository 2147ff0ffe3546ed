//! Decides during a batch whether finishing it in lanes is still cheaper than starting over by another method.

use crate::spread::sweep::planner::MAX_LOSS_SHARE;
use crate::util::to_f64;

/// Progress is measured once in this many visits, and taken to have kept that rate since the last time.
const VISITS_PER_CHECK: usize = 512;

pub(super) struct AbortCheck {
    work_per_visit: f64,
    /// The work of the other method for each cell that it settles.
    fallback_work_per_cell: f64,
    /// The cells that the batch is expected to settle, over all lanes.
    expected: f64,
    settled: f64,
    visits: usize,
    visits_at_check: usize,
}

impl AbortCheck {
    /// The other method would do the `fallback_work` to settle the `expected` cells.
    pub fn new(work_per_visit: f64, fallback_work: f64, expected: f64) -> Self {
        let expected = expected.max(1.0);
        let fallback_work_per_cell = fallback_work / expected;
        Self {
            work_per_visit,
            fallback_work_per_cell,
            expected,
            settled: 1.0,
            visits: 0,
            visits_at_check: 0,
        }
    }

    /// Counts a tick that visited some cells, and tells whether it is time for [`is_losing`](Self::is_losing).
    #[inline]
    pub fn is_due_after(&mut self, visits: usize) -> bool {
        self.visits += visits;
        self.visits - self.visits_at_check >= VISITS_PER_CHECK
    }

    /// In the last tick, the `visits` settled so many cells over all lanes.
    pub fn is_losing(&mut self, visits: usize, settled: usize) -> bool {
        let since = self.visits - self.visits_at_check;
        self.visits_at_check = self.visits;
        self.settled += to_f64(settled) * to_f64(since) / to_f64(visits);
        let fallback_work = self.fallback_work_per_cell * self.cells_in_the_end();
        self.work() > MAX_LOSS_SHARE * fallback_work
            && self.projected_work() - self.work() > fallback_work
    }

    pub fn work(&self) -> f64 {
        self.work_per_visit * to_f64(self.visits)
    }

    /// The work of the whole batch, at the rate so far.
    pub fn projected_work(&self) -> f64 {
        self.work() * self.cells_in_the_end() / self.settled
    }

    /// Runs that outlast the expectation are taken to be two thirds done.
    fn cells_in_the_end(&self) -> f64 {
        self.expected.max(1.5 * self.settled)
    }
}
