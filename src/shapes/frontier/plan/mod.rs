//! Chooses the order in which cells are decided, and the index, and estimates what the pass will
//! cost.
//!
//! The number of states grows exponentially with the frontier's width, so the order matters more
//! than anything else. Finding the best is NP-hard (it is the pathwidth problem). The `planner`
//! tries scans of the board, a depth-first order, and beam searches. For each,
//! `state_estimate` predicts the states of every step, and `costing` turns those into work and
//! memory.

mod beam_order;
mod costing;
mod planner;
mod scan_order;
mod search_order;
mod spec;
mod state_estimate;

pub(crate) use planner::OrderPlanner;
pub(crate) use spec::{Goal, Spec};

use self::costing::StepForecast;
use super::index::PlanarStep;
use super::row_layout::TallyAxes;
use super::step::{PhaseSchedule, Step};
use crate::limits::{Abort, Burden, MeterScope, bytes_of};
use crate::util::{saturating_usize, to_f64, u64_to_f64};

/// An estimate of hashed states can be too high by these factors, so a count is tried unless it is
/// that far past the memory limit or the work limit.
const MEMORY_SLACK: f64 = 16.0;
const WORK_SLACK: f64 = 4.0;
/// After this much work, such a count is stopped if its real states confirm the estimate.
const MIN_WORK_BEFORE_ABORT: u64 = 100_000_000;
/// Fewer states than this say little about the widest step.
const MIN_STATES_FOR_ABORT: usize = 1 << 16;
/// From this many states on, the real number may also raise the estimate.
const MIN_STATES_TO_RAISE: usize = 1 << 20;

/// How the states of a frontier find their rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IndexKind {
    /// They are looked up in a hash table.
    Hashed,
    /// A state's row is its rank.
    Ranked,
}

#[derive(Debug)]
pub(crate) enum IndexedSchedule {
    Hashed(PhaseSchedule<Step>),
    Ranked(PhaseSchedule<PlanarStep>),
}

impl IndexedSchedule {
    fn phase_bytes(&self) -> usize {
        match self {
            Self::Hashed(schedule) => schedule.phase_bytes(),
            Self::Ranked(schedule) => schedule.phase_bytes(),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Plan {
    /// The cell that each step decides, or the arc of its edge.
    pub order: Vec<u32>,
    pub schedule: IndexedSchedule,
    /// The ranked index has no forecast, since its rows are known exactly.
    pub forecast: Vec<StepForecast>,
    pub blowup: BlowupFactors,
    pub work: f64,
    /// The likely peak, without the tables that are kept only for speed.
    pub bytes: f64,
}

impl Plan {
    pub fn index_kind(&self) -> IndexKind {
        match self.schedule {
            IndexedSchedule::Hashed(_) => IndexKind::Hashed,
            IndexedSchedule::Ranked(_) => IndexKind::Ranked,
        }
    }

    pub fn whole_bytes(&self) -> usize {
        saturating_usize(self.bytes)
    }

    /// The bytes that the plan itself takes.
    pub fn own_bytes(&self) -> usize {
        // The schedule has a number for each step, as the order has.
        self.schedule.phase_bytes() + 2 * bytes_of(&self.order) + bytes_of(&self.forecast)
    }

    /// Fails if the pass has no chance within this much memory and work.
    pub fn check_limits(&self, memory: usize, work: u64) -> Result<(), Abort> {
        let is_exact = self.index_kind() == IndexKind::Ranked;
        if self.bytes > to_f64(memory) * if is_exact { 1.0 } else { MEMORY_SLACK } {
            Err(Abort::Memory(0))
        } else if self.work > u64_to_f64(work) * if is_exact { 1.0 } else { WORK_SLACK } {
            Err(Abort::Work(self.work))
        } else {
            Ok(())
        }
    }

    pub fn is_past_every_work_limit(&self) -> bool {
        self.work > WORK_SLACK * u64_to_f64(u64::MAX)
    }

    /// What is most to blame if the pass does not fit within this much memory and work.
    pub fn burden(&self, memory: usize, work: u64) -> Burden {
        let bytes = self.bytes / to_f64(memory);
        let work = self.work / u64_to_f64(work);
        self.blowup.worst(bytes.max(work), bytes > work)
    }

    /// Fails if the real number of `rows` after a step shows that the pass will not fit.
    pub fn check_progress(
        &self,
        step: usize,
        rows: usize,
        memory: usize,
        scope: &MeterScope<'_>,
    ) -> Result<(), Abort> {
        let Some(&StepForecast { states, work }) = self.forecast.get(step) else { return Ok(()) };
        if rows < MIN_STATES_FOR_ABORT || scope.spent() < MIN_WORK_BEFORE_ABORT {
            return Ok(());
        }
        let ratio = to_f64(rows) / f64::from(states);
        let scale =
            (4.0 * ratio).min(if rows < MIN_STATES_TO_RAISE { 1.0 } else { ratio.max(1.0) });
        let bytes = scale * self.bytes;
        let work = scale * (self.work - f64::from(work));
        let widens = || self.forecast[step..].iter().any(|later| later.states > states);
        if bytes > 1.25 * to_f64(memory) && widens() {
            Err(Abort::Memory(saturating_usize(bytes)))
        } else if work > WORK_SLACK * u64_to_f64(scope.left()) {
            Err(Abort::Work(work))
        } else {
            Ok(())
        }
    }
}

/// A condition, and the factor by which it multiplies a table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blowup {
    pub cause: Burden,
    pub factor: f64,
}

/// The factors of the largest table of a pass, by which a refusal names the costly condition.
#[derive(Clone, Debug, Default)]
pub(crate) struct BlowupFactors {
    largest_table: f64,
    factors: [Option<Blowup>; 3],
    /// The factor by which keeping all tables multiplies the memory.
    pub kept_tables: f64,
    width: usize,
}

impl BlowupFactors {
    /// Takes note of a step whose table has this many `words`.
    pub fn see(
        &mut self,
        width: usize,
        words: f64,
        of_transition: Option<Blowup>,
        axes: &TallyAxes<'_>,
    ) {
        self.width = self.width.max(width);
        if words > self.largest_table {
            let sizes = Blowup { cause: Burden::Sizes, factor: to_f64(axes.sizes_len()) };
            let quotas =
                Blowup { cause: Burden::Quotas, factor: to_f64(axes.row_entries()) / sizes.factor };
            self.factors = [of_transition, Some(sizes), Some(quotas)];
            self.largest_table = words;
        }
    }

    /// The condition with the largest factor, if the conditions together explain being `times_over`
    /// a limit. Otherwise the width is to blame.
    pub fn worst(&self, times_over: f64, is_memory: bool) -> Burden {
        let kept =
            is_memory.then_some(Blowup { cause: Burden::KeptTables, factor: self.kept_tables });
        let blowups =
            self.factors.into_iter().chain([kept]).flatten().filter(|blowup| blowup.factor > 1.0);
        let explains = blowups.clone().map(|blowup| blowup.factor).product::<f64>() >= times_over;
        let worst = blowups.filter(|_| explains).max_by(|a, b| a.factor.total_cmp(&b.factor));
        worst.map_or(Burden::Width { cells: self.width }, |worst| worst.cause)
    }
}
