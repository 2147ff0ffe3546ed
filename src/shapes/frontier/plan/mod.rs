//! Chooses the order in which cells are decided, and the index, and estimates what the pass will cost.
//!
//! The number of states grows exponentially with the frontier's width, so the order matters more than anything else.
//! Finding the best is NP-hard (it is the pathwidth problem). The `planner` tries scans of the board, greedy orders and
//! a beam search. For each, `state_estimate` predicts the states of every step, and `costing` turns those into work and
//! memory.

mod beam_order;
mod blowup;
mod costing;
mod count_length;
mod greedy_order;
mod partition_estimate;
mod planner;
mod scan_order;
mod spec;
mod state_estimate;
mod state_model;
mod width_probe;

use self::blowup::BlowupFactors;
use self::costing::StepForecast;
pub(crate) use planner::Planner;
pub(crate) use spec::{Goal, Spec};

use crate::limits::{Abort, Burden, MeterScope, bytes_of};
use crate::shapes::frontier::index::PlanarStep;
use crate::shapes::frontier::schedule::Schedule;
use crate::shapes::frontier::step::Step;
use crate::util::{saturating_usize, to_f64, u64_to_f64};

/// An estimate of hashed states can be too high by these factors, so a count is tried unless it is that far past the
/// memory limit or the work limit.
const MEMORY_SLACK: f64 = 16.0;
const WORK_SLACK: f64 = 4.0;
/// After this much work, such a count is stopped if its real states confirm the estimate.
const MIN_WORK_BEFORE_ABORT: u64 = 100_000_000;
/// Fewer states than this say little about the widest step.
const MIN_STATES_FOR_ABORT: usize = 1 << 16;
/// From this many on, they may also raise the estimate.
const MIN_STATES_TO_RAISE: usize = 1 << 20;

/// How the states of a frontier find their rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IndexKind {
    /// By a hash table.
    Hashed,
    /// By their rank.
    Ranked,
}

#[derive(Debug)]
pub(crate) enum IndexedSchedule {
    Hashed(Schedule<Step>),
    Ranked(Schedule<PlanarStep>),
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
    /// Empty for the ranked index, whose rows are known exactly.
    pub forecast: Vec<StepForecast>,
    pub blowup: BlowupFactors,
    pub work: f64,
    /// The likely peak, without the tables that are kept only for speed.
    pub bytes: f64,
}

impl Plan {
    pub fn index_kind(&self) -> IndexKind {
        if matches!(self.schedule, IndexedSchedule::Hashed(_)) {
            IndexKind::Hashed
        } else {
            IndexKind::Ranked
        }
    }

    pub fn whole_bytes(&self) -> usize {
        saturating_usize(self.bytes)
    }

    /// What it takes to hold the plan itself.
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

    /// What is most to blame if it does not fit within those.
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
