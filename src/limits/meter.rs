//! The work limit. Both engines, on all threads, book their steps here, and learn when to stop.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::budget::OverBudget;
use super::engine::Engine;
use super::progress::Reporter;
use crate::util::u64_to_f64;

/// Estimating may always take this many steps, however low the limit.
const LEAST_FOR_ESTIMATES: u64 = 1 << 23;

/// Why an engine stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Abort {
    /// With the steps that it would have needed, as far as that is known.
    Work(f64),
    /// With the bytes, likewise.
    Memory(usize),
    Overflow,
    Canceled,
}

impl From<OverBudget> for Abort {
    fn from(OverBudget(bytes): OverBudget) -> Self {
        Self::Memory(bytes)
    }
}

pub(crate) struct Meter {
    reporter: Reporter,
    limit: u64,
    /// By counting, and by estimating. Each may take the limit, so that an estimate never uses up what
    /// the count needs.
    spent: [AtomicU64; 2],
    canceled: AtomicBool,
}

impl Meter {
    pub fn new(reporter: Reporter, limit: u64) -> Self {
        Self { reporter, limit, spent: Default::default(), canceled: AtomicBool::new(false) }
    }

    pub fn unlimited() -> Self {
        Self::new(Reporter::default(), u64::MAX)
    }

    pub fn spent(&self) -> u64 {
        self.spent[0].load(Relaxed)
    }

    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent())
    }

    pub fn estimating(&self, engine: Engine) -> MeterScope<'_> {
        let ceiling = self.limit.max(LEAST_FOR_ESTIMATES);
        MeterScope {
            meter: self,
            account: 1,
            engine,
            start: 0,
            ceiling,
            progress: ProgressRange::NONE,
        }
    }

    /// A stage that may take up to `most` steps, within the limit.
    pub fn counting(&self, engine: Engine, most: u64, progress: ProgressRange) -> MeterScope<'_> {
        let start = self.spent();
        let ceiling = self.limit.min(self.spent().saturating_add(most));
        MeterScope { meter: self, account: 0, engine, start, ceiling, progress }
    }
}

/// Where a stage lies in the whole count, in estimated steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ProgressRange {
    pub before: f64,
    pub own: f64,
    pub whole: f64,
}

impl ProgressRange {
    pub const NONE: Self = Self { before: 0.0, own: 0.0, whole: 1.0 };
}

/// One engine's turn on the meter.
pub(crate) struct MeterScope<'a> {
    meter: &'a Meter,
    account: usize,
    engine: Engine,
    start: u64,
    ceiling: u64,
    progress: ProgressRange,
}

impl MeterScope<'_> {
    /// Engines save up about this many steps before they book them.
    pub const BATCH: u64 = 1 << 12;

    pub fn spent(&self) -> u64 {
        self.meter.spent[self.account].load(Relaxed) - self.start
    }

    pub fn left(&self) -> u64 {
        self.ceiling.saturating_sub(self.start + self.spent())
    }

    /// Books the steps that were `saved` up, once they are a batch.
    #[inline]
    pub fn spend_if_due(&self, saved: &mut u64) -> Result<(), Abort> {
        if *saved < Self::BATCH { Ok(()) } else { self.spend(std::mem::take(saved)) }
    }

    pub fn spend(&self, steps: u64) -> Result<(), Abort> {
        let Meter { reporter, spent, canceled, .. } = self.meter;
        let before = spent[self.account].fetch_add(steps, Relaxed);
        let after = before.saturating_add(steps);
        if before / Reporter::INTERVAL != after / Reporter::INTERVAL && !canceled.load(Relaxed) {
            let ProgressRange { before, own, whole } = self.progress;
            let fraction = (before + own.min(u64_to_f64(after - self.start))) / whole.max(1.0);
            canceled.fetch_or(reporter.report(self.engine, fraction).is_break(), Relaxed);
        }
        if canceled.load(Relaxed) {
            Err(Abort::Canceled)
        } else if after > self.ceiling {
            Err(Abort::Work(u64_to_f64(after)))
        } else {
            Ok(())
        }
    }
}
