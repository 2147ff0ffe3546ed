//! The work limit. Every engine, on every thread, reports its work here and learns when to stop.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::budget::OverBudget;
use super::progress::{Engine, Reporter};
use super::{Burden, CountError};
use crate::util::{saturating_u128, u64_to_f64};

/// Estimating may always take this much work, however low the limit is.
const MIN_ESTIMATE_LIMIT: u64 = 1 << 23;

/// Why an engine stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Abort {
    /// The work that it would have needed, as far as that is known.
    Work(f64),
    /// The bytes that it would have needed, as far as that is known.
    Memory(usize),
    Overflow,
    Canceled,
}

impl Abort {
    pub fn into_error(
        self,
        work_limit: u64,
        memory_limit: usize,
        burden: Option<Burden>,
    ) -> CountError {
        match self {
            Self::Work(work) => CountError::work_limit(
                saturating_u128(work).max(u128::from(work_limit) + 1),
                work_limit,
                burden,
            ),
            Self::Memory(bytes) => CountError::memory_limit(bytes as u128, memory_limit, burden),
            Self::Overflow => CountError::Overflow,
            Self::Canceled => CountError::Canceled,
        }
    }
}

impl From<OverBudget> for Abort {
    fn from(OverBudget(bytes): OverBudget) -> Self {
        Self::Memory(bytes)
    }
}

/// Counting and estimating have an account each, so that an estimate never uses up what the count
/// needs.
pub(crate) struct Meter {
    reporter: Reporter,
    limit: u64,
    threads: usize,
    counting: AtomicU64,
    estimating: AtomicU64,
    canceled: AtomicBool,
}

impl Meter {
    pub fn new(reporter: Reporter, limit: u64, threads: usize) -> Self {
        Self {
            reporter,
            limit,
            threads,
            counting: AtomicU64::new(0),
            estimating: AtomicU64::new(0),
            canceled: AtomicBool::new(false),
        }
    }

    pub fn unlimited() -> Self {
        Self::new(Reporter::default(), u64::MAX, 1)
    }

    /// The work of counting so far.
    pub fn spent(&self) -> u64 {
        self.counting.load(Relaxed)
    }

    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent())
    }

    pub fn estimating(&self, engine: Engine) -> MeterScope<'_> {
        let ceiling = self.limit.max(MIN_ESTIMATE_LIMIT);
        MeterScope { account: &self.estimating, engine, start: 0, ceiling, ..self.listing() }
    }

    /// A scope for a listing that may take all the work that is left, and shows no progress.
    pub fn listing(&self) -> MeterScope<'_> {
        self.counting(Engine::Listing, u64::MAX, ProgressRange::NONE)
    }

    /// A scope that may take up to `most` work, within the limit.
    pub fn counting(&self, engine: Engine, most: u64, progress: ProgressRange) -> MeterScope<'_> {
        let start = self.spent();
        let ceiling = self.limit.min(start.saturating_add(most));
        let memory = usize::MAX;
        MeterScope {
            meter: self,
            account: &self.counting,
            engine,
            start,
            ceiling,
            progress,
            memory,
        }
    }
}

/// The part of the progress bar that a scope covers, in estimated work.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ProgressRange {
    pub before: f64,
    pub own: f64,
    pub whole: f64,
}

impl ProgressRange {
    /// Leaves the progress at 0.
    pub const NONE: Self = Self { before: 0.0, own: 0.0, whole: 1.0 };

    pub fn all_of(work: f64) -> Self {
        Self { before: 0.0, own: work, whole: work }
    }

    /// The same job, now that it is estimated at this `work`.
    pub fn with_own(self, work: f64) -> Self {
        Self { own: work, whole: self.whole - self.own + work, ..self }
    }
}

/// One run of one engine on the meter, with a ceiling of its own and the memory that it may take.
pub(crate) struct MeterScope<'a> {
    meter: &'a Meter,
    account: &'a AtomicU64,
    engine: Engine,
    start: u64,
    ceiling: u64,
    progress: ProgressRange,
    memory: usize,
}

impl MeterScope<'_> {
    /// A report is an atomic operation, so inner loops add up about this much work before they make
    /// one.
    const BATCH: u64 = 1 << 12;

    /// The estimate that its progress is measured against; 0 if there is none.
    pub fn likely_work(&self) -> f64 {
        self.progress.own
    }

    /// How many threads it may use.
    pub fn threads(&self) -> usize {
        self.meter.threads
    }

    pub fn with_memory(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }

    /// The same run, but it stops after so much more `work`.
    pub fn part(&self, work: u64) -> Self {
        let ceiling = self.ceiling.min(self.account.load(Relaxed).saturating_add(work));
        Self { ceiling, ..*self }
    }

    pub fn memory(&self) -> usize {
        self.memory
    }

    /// The memory that is left beside tables of so many `bytes`. It fails if they do not fit.
    pub fn memory_beyond(&self, bytes: usize) -> Result<usize, Abort> {
        self.memory.checked_sub(bytes).ok_or(Abort::Memory(bytes))
    }

    pub fn spent(&self) -> u64 {
        self.account.load(Relaxed) - self.start
    }

    pub fn left(&self) -> u64 {
        self.ceiling.saturating_sub(self.start + self.spent())
    }

    /// Spends the `pending_work` and sets it to 0, once it has reached a batch.
    #[inline]
    pub fn spend_if_due(&self, pending_work: &mut u64) -> Result<(), Abort> {
        if *pending_work < Self::BATCH { Ok(()) } else { self.spend(std::mem::take(pending_work)) }
    }

    pub fn spend(&self, work: u64) -> Result<(), Abort> {
        let Meter { reporter, canceled, .. } = self.meter;
        let before = self.account.fetch_add(work, Relaxed);
        let after = before.saturating_add(work);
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
