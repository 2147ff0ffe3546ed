//! The limits of one count as it goes, and the errors that they turn into.

use super::options::Options;
use crate::frontier::{Pass, Plan, Planning, Subject};
use crate::grid::Pos;
use crate::limits::{
    Burden, CountError, DEFAULT_MEMORY_LIMIT, Engine, Halt, MAX_WIDTH, Meter, Share, whole,
};
use crate::space::{Board, Space};

/// For the table of neighbours at four a cell, the components, the roots and their odds.
pub(super) const BYTES_PER_CELL: usize = 64;
/// A count this short is over before both engines could be estimated.
pub(super) const TRIAL_STEPS: u64 = 1 << 14;
/// A search that might end early gets this long, a fraction of a second, before it is refused.
pub(super) const LAST_RESORT_STEPS: u64 = 1 << 26;

pub(super) struct Allowance<'a> {
    pub options: &'a Options,
    pub meter: Meter,
    /// What is left of the memory limit, or of its default if that is more, once the space is laid out.
    /// Portions and plans come out of it.
    pub room: usize,
    /// What earlier answers hold.
    pub kept: usize,
}

impl<'a> Allowance<'a> {
    pub fn new(cells: usize, options: &'a Options) -> Result<Self, CountError> {
        let (needed, limit) = (cells as u128 * BYTES_PER_CELL as u128, options.memory_limit);
        let room = usize::try_from(needed)
            .ok()
            .and_then(|needed| limit.max(DEFAULT_MEMORY_LIMIT).checked_sub(needed))
            .ok_or(CountError::MemoryLimit { needed, limit, burden: None })?;
        Ok(Self {
            options,
            meter: Meter::new(options.reporter.clone(), options.work_limit),
            room,
            kept: 0,
        })
    }

    /// The bytes that tables may take.
    pub fn memory(&self) -> usize {
        self.options.memory_limit.min(self.room).saturating_sub(self.kept)
    }

    /// The cheapest plan, if the space is narrow enough. `rival` is the steps of another way to count.
    pub fn plan(
        &self,
        subject: &Subject<'_>,
        position: Option<&dyn Fn(usize) -> Pos>,
        rival: f64,
    ) -> Result<Option<Plan>, Halt> {
        let stage = &self.meter.estimating(Engine::Frontier);
        let (memory, room, indexing) = (self.memory(), self.room, self.options.indexing);
        Planning { subject, position, memory, room, rival, indexing, stage }.best()
    }

    /// Why `plan` is not even worth trying.
    pub fn objection(&self, plan: &Plan) -> Option<Halt> {
        match plan.might_fit(self.memory(), self.meter.left()) {
            [true, true] => None,
            [true, false] => Some(Halt::Work(plan.steps)),
            [false, _] => Some(Halt::Memory(0)),
        }
    }

    /// Puts a question to the frontier.
    pub fn sweep<T>(
        &self,
        (subject, plan): (&Subject<'_>, &Plan),
        share: Share,
        ask: impl FnOnce(&Pass<'_>) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let stage = &self.meter.counting(Engine::Frontier, u64::MAX, share);
        ask(&Pass { subject, plan, memory: self.memory(), parallel: self.options.parallel, stage })
    }

    /// The cheapest plan for a whole space, however long another way may take.
    pub fn sole_plan(
        &self,
        subject: &Subject<'_>,
        board: Option<&Board>,
    ) -> Result<Plan, CountError> {
        let position = board.map(|board| |cell| board.cell_at(cell));
        let plan = self.plan(subject, position.as_ref().map(|at| at as _), f64::INFINITY);
        plan.map_err(|halt| self.error(halt, None))?.ok_or(CountError::TooWide { limit: MAX_WIDTH })
    }

    /// A [`sweep`](Self::sweep) that is the whole count, unless there is an objection.
    pub fn sweep_or_refuse<T>(
        &self,
        (subject, plan): (&Subject<'_>, &Plan),
        ask: impl FnOnce(&Pass<'_>) -> Result<T, Halt>,
    ) -> Result<T, CountError> {
        let share = Share { before: 0.0, own: plan.steps, whole: plan.steps };
        let answer =
            self.objection(plan).map_or_else(|| self.sweep((subject, plan), share, ask), Err);
        answer.map_err(|halt| self.refusal(halt, plan))
    }

    /// For a count that had this `plan`.
    pub fn refusal(&self, halt: Halt, plan: &Plan) -> CountError {
        let mut error = self.error(halt, Some(plan.burden(self.memory(), self.options.work_limit)));
        if let CountError::MemoryLimit { needed, .. } = &mut error {
            *needed = whole(plan.bytes).max(*needed);
        }
        error
    }

    pub fn error(&self, halt: Halt, burden: Option<Burden>) -> CountError {
        let Options { work_limit, memory_limit, .. } = *self.options;
        match halt {
            Halt::Work(steps) => CountError::WorkLimit {
                needed: whole(steps).max(u128::from(work_limit) + 1),
                limit: work_limit,
                too_wide: false,
                burden,
            },
            // What is in use besides comes on top.
            Halt::Memory(bytes) => CountError::MemoryLimit {
                needed: bytes as u128 + (memory_limit - self.memory()) as u128,
                limit: memory_limit,
                burden,
            },
            Halt::Overflow => CountError::Overflow,
            Halt::Canceled => CountError::Canceled,
        }
    }

    /// For a space without a plan, where listing takes so many `steps`.
    pub fn too_wide(&self, steps: f64, burden: Option<Burden>) -> CountError {
        CountError::WorkLimit {
            needed: whole(steps),
            limit: self.options.work_limit,
            too_wide: true,
            burden,
        }
    }
}
