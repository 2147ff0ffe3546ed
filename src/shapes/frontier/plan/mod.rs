//! An order of the cells with its numbering, and what it is likely to cost.

mod beam_order;
mod blowup;
mod costing;
mod goal;
mod greedy_order;
mod partition_estimate;
mod planner;
mod scan_order;
mod spec;
mod state_estimate;

use self::blowup::BlowupFactors;
pub(crate) use goal::Goal;
pub(crate) use partition_estimate::PartitionStateEstimate;
pub(crate) use planner::Planner;
pub(crate) use spec::Spec;

use crate::limits::{Abort, Burden, MeterScope};
use crate::shapes::frontier::index::PlanarStep;
use crate::shapes::frontier::schedule::Schedule;
use crate::shapes::frontier::transition::Step;
use crate::util::{saturating_u128, to_f64, u64_to_f64};

/// A forecast of hashed states can be too high by this much, so a count is tried unless it is so far past
/// the memory limit; and likewise for the work limit.
const FORECAST_SLACK: [f64; 2] = [16.0, 4.0];
/// After this many steps, about a second, a count is called off if its states bear the forecast out.
const MIN_WORK_BEFORE_ABORT: u64 = 100_000_000;
/// Fewer states than this say little about the widest part. From the second figure on, they may raise it.
const MIN_STATES_FOR_ABORT: [usize; 2] = [1 << 16, 1 << 20];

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

#[derive(Debug)]
pub(crate) struct Plan {
    /// The cell that each step decides, or the arc of its edge.
    pub order: Vec<u32>,
    pub schedule: IndexedSchedule,
    /// For each hashed step, its likely states and the steps up to its end.
    pub forecast: Vec<[f32; 2]>,
    pub blowup: BlowupFactors,
    pub steps: f64,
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

    /// What it takes to hold the plan itself.
    pub fn own_bytes(&self) -> usize {
        let schedule = match &self.schedule {
            IndexedSchedule::Hashed(schedule) => schedule.bytes(),
            IndexedSchedule::Ranked(schedule) => schedule.bytes(),
        };
        schedule
            + size_of::<u32>() * self.order.capacity()
            + size_of::<[f32; 2]>() * self.forecast.capacity()
    }

    /// Whether it stands a chance within so many bytes, and within so many steps.
    pub fn might_fit(&self, memory: usize, work: u64) -> [bool; 2] {
        let doubts = if matches!(self.schedule, IndexedSchedule::Hashed(_)) {
            FORECAST_SLACK
        } else {
            [1.0; 2]
        };
        [self.bytes <= doubts[0] * to_f64(memory), self.steps <= doubts[1] * u64_to_f64(work)]
    }

    /// What is most to blame if it does not fit within those.
    pub fn burden(&self, memory: usize, work: u64) -> Burden {
        let bytes = self.bytes / to_f64(memory);
        let steps = self.steps / u64_to_f64(work);
        self.blowup.worst(bytes.max(steps), bytes > steps)
    }

    /// Calls the count off if the `rows` after `step_index` show that it will pass a limit.
    pub fn review(
        &self,
        step_index: usize,
        rows: usize,
        memory: usize,
        scope: &MeterScope<'_>,
    ) -> Result<(), Abort> {
        let Some(&[states, steps]) = self.forecast.get(step_index) else { return Ok(()) };
        if rows < MIN_STATES_FOR_ABORT[0] || scope.spent() < MIN_WORK_BEFORE_ABORT {
            return Ok(());
        }
        let ratio = to_f64(rows) / f64::from(states);
        let scale =
            (4.0 * ratio).min(if rows < MIN_STATES_FOR_ABORT[1] { 1.0 } else { ratio.max(1.0) });
        let bytes = scale * self.bytes;
        let steps = scale * (self.steps - f64::from(steps));
        let widens = || self.forecast[step_index..].iter().any(|&[later, _]| later > states);
        if bytes > 1.25 * to_f64(memory) && widens() {
            Err(Abort::Memory(usize::try_from(saturating_u128(bytes)).unwrap_or(usize::MAX)))
        } else if steps > FORECAST_SLACK[1] * u64_to_f64(scope.left()) {
            Err(Abort::Work(steps))
        } else {
            Ok(())
        }
    }
}
