//! An order of the cells with its numbering, and what it is likely to cost.

use super::burdens::Burdens;
use super::ranked::Window;
use super::schedule::Schedule;
use super::transition::Shape;
use crate::limits::{Burden, Halt, Stage, float, float64, whole};

/// A forecast of hashed states can be too high by this much, so a count is tried unless it is so far past
/// the memory limit; and likewise for the work limit.
const DOUBTS: [f64; 2] = [16.0, 4.0];
/// After this many steps, about a second, a count is called off if its states bear the forecast out.
const PROBATION: u64 = 100_000_000;
/// Fewer states than this say little about the widest part. From the second figure on, they may raise it.
const TELLING_STATES: [usize; 2] = [1 << 16, 1 << 20];

/// How the states of a frontier find their rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Indexing {
    /// By a hash table.
    Hashed,
    /// By their rank.
    Ranked,
}

#[derive(Debug)]
pub(super) enum Route {
    Hashed(Schedule<Shape>),
    Ranked(Schedule<Window>),
}

#[derive(Debug)]
pub(crate) struct Plan {
    /// The cell that each step decides, or the arc of its edge.
    pub(super) order: Vec<u32>,
    pub(super) route: Route,
    /// For each hashed step, its likely states and the steps up to its end.
    pub(super) outlook: Vec<[f32; 2]>,
    pub(super) burdens: Burdens,
    pub steps: f64,
    /// The likely peak, without the tables that are kept only for speed.
    pub bytes: f64,
}

impl Plan {
    pub fn indexing(&self) -> Indexing {
        if matches!(self.route, Route::Hashed(_)) { Indexing::Hashed } else { Indexing::Ranked }
    }

    /// What it takes to hold the plan itself.
    pub fn own_bytes(&self) -> usize {
        let route = match &self.route {
            Route::Hashed(schedule) => schedule.bytes(),
            Route::Ranked(schedule) => schedule.bytes(),
        };
        route
            + size_of::<u32>() * self.order.capacity()
            + size_of::<[f32; 2]>() * self.outlook.capacity()
    }

    /// Whether it stands a chance within so many bytes, and within so many steps.
    pub fn might_fit(&self, memory: usize, work: u64) -> [bool; 2] {
        let doubts = if matches!(self.route, Route::Hashed(_)) { DOUBTS } else { [1.0; 2] };
        [self.bytes <= doubts[0] * float(memory), self.steps <= doubts[1] * float64(work)]
    }

    /// What is most to blame if it does not fit within those.
    pub fn burden(&self, memory: usize, work: u64) -> Burden {
        let (bytes, steps) = (self.bytes / float(memory), self.steps / float64(work));
        self.burdens.worst(bytes.max(steps), bytes > steps)
    }

    /// Calls the count off if the `rows` after `step` show that it will pass a limit.
    pub(super) fn review(
        &self,
        step: usize,
        rows: usize,
        memory: usize,
        stage: &Stage<'_>,
    ) -> Result<(), Halt> {
        let Some(&[states, steps]) = self.outlook.get(step) else { return Ok(()) };
        if rows < TELLING_STATES[0] || stage.spent() < PROBATION {
            return Ok(());
        }
        let ratio = float(rows) / f64::from(states);
        let scale = (4.0 * ratio).min(if rows < TELLING_STATES[1] { 1.0 } else { ratio.max(1.0) });
        let (bytes, steps) = (scale * self.bytes, scale * (self.steps - f64::from(steps)));
        let widens = || self.outlook[step..].iter().any(|&[later, _]| later > states);
        if bytes > 1.25 * float(memory) && widens() {
            Err(Halt::Memory(usize::try_from(whole(bytes)).unwrap_or(usize::MAX)))
        } else if steps > DOUBTS[1] * float64(stage.left()) {
            Err(Halt::Work(steps))
        } else {
            Ok(())
        }
    }
}
