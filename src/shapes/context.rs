//! The limits of one count as it goes, and the errors that they turn into.

use super::frontier::{FrontierPass, Plan, Planner, Spec};
use super::options::Options;
use crate::grid::Pos;
use crate::limits::{
    Abort, Burden, CountError, DEFAULT_MEMORY_LIMIT, Engine, MAX_WIDTH, Meter, ProgressRange,
};
use crate::space::{Board, Space};
use crate::util::saturating_u128;

/// For the table of neighbours at four a cell, the components, the roots and their odds.
pub(super) const BYTES_PER_CELL: usize = 64;
/// A count this short is over before both engines could be estimated.
pub(super) const TRIAL_STEPS: u64 = 1 << 14;
/// A search that might end early gets this long, a fraction of a second, before it is refused.
pub(super) const LAST_RESORT_STEPS: u64 = 1 << 26;

pub(crate) struct CountContext<'a> {
    pub options: &'a Options,
    pub meter: Meter,
    /// What is left of the memory limit, or of its default if that is more, once the space is laid out.
    /// Portions and plans come out of it.
    pub room: usize,
    /// What earlier answers hold.
    pub kept: usize,
}

impl<'a> CountContext<'a> {
    pub fn new(cells: usize, options: &'a Options) -> Result<Self, CountError> {
        let needed = cells as u128 * BYTES_PER_CELL as u128;
        let limit = options.memory_limit;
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
        spec: &Spec<'_>,
        position: Option<&dyn Fn(usize) -> Pos>,
        rival: f64,
    ) -> Result<Option<Plan>, Abort> {
        let scope = &self.meter.estimating(Engine::Frontier);
        let memory = self.memory();
        let room = self.room;
        let index_kind = self.options.index_kind;
        Planner { spec, position, memory, room, rival, index_kind, scope }.best()
    }

    /// Why `plan` is not even worth trying.
    pub fn check_limits(&self, plan: &Plan) -> Option<Abort> {
        match plan.might_fit(self.memory(), self.meter.left()) {
            [true, true] => None,
            [true, false] => Some(Abort::Work(plan.steps)),
            [false, _] => Some(Abort::Memory(0)),
        }
    }

    /// Puts a question to the frontier.
    pub fn sweep<T>(
        &self,
        (spec, plan): (&Spec<'_>, &Plan),
        progress: ProgressRange,
        ask: impl FnOnce(&FrontierPass<'_>) -> Result<T, Abort>,
    ) -> Result<T, Abort> {
        let scope = &self.meter.counting(Engine::Frontier, u64::MAX, progress);
        ask(&FrontierPass {
            spec,
            plan,
            memory: self.memory(),
            parallel: self.options.parallel,
            scope,
        })
    }

    /// The cheapest plan for a whole space, however long another way may take.
    pub fn plan_or_error(
        &self,
        spec: &Spec<'_>,
        board: Option<&Board>,
    ) -> Result<Plan, CountError> {
        let position = board.map(|board| |cell| board.cell_at(cell));
        let plan = self.plan(spec, position.as_ref().map(|at| at as _), f64::INFINITY);
        plan.map_err(|abort| self.error(abort, None))?
            .ok_or(CountError::TooWide { limit: MAX_WIDTH })
    }

    /// A [`sweep`](Self::sweep) that is the whole count, unless there is an objection.
    pub fn sweep_or_refuse<T>(
        &self,
        (spec, plan): (&Spec<'_>, &Plan),
        ask: impl FnOnce(&FrontierPass<'_>) -> Result<T, Abort>,
    ) -> Result<T, CountError> {
        let progress = ProgressRange { before: 0.0, own: plan.steps, whole: plan.steps };
        let answer =
            self.check_limits(plan).map_or_else(|| self.sweep((spec, plan), progress, ask), Err);
        answer.map_err(|abort| self.limit_error(abort, plan))
    }

    /// For a count that had this `plan`.
    pub fn limit_error(&self, abort: Abort, plan: &Plan) -> CountError {
        let mut error =
            self.error(abort, Some(plan.burden(self.memory(), self.options.work_limit)));
        if let CountError::MemoryLimit { needed, .. } = &mut error {
            *needed = saturating_u128(plan.bytes).max(*needed);
        }
        error
    }

    pub fn error(&self, abort: Abort, burden: Option<Burden>) -> CountError {
        let Options { work_limit, memory_limit, .. } = *self.options;
        match abort {
            Abort::Work(steps) => CountError::WorkLimit {
                needed: saturating_u128(steps).max(u128::from(work_limit) + 1),
                limit: work_limit,
                too_wide: false,
                burden,
            },
            // What is in use besides comes on top.
            Abort::Memory(bytes) => CountError::MemoryLimit {
                needed: bytes as u128 + (memory_limit - self.memory()) as u128,
                limit: memory_limit,
                burden,
            },
            Abort::Overflow => CountError::Overflow,
            Abort::Canceled => CountError::Canceled,
        }
    }

    /// For a space without a plan, where listing takes so many `steps`.
    pub fn too_wide(&self, steps: f64, burden: Option<Burden>) -> CountError {
        CountError::WorkLimit {
            needed: saturating_u128(steps),
            limit: self.options.work_limit,
            too_wide: true,
            burden,
        }
    }
}
