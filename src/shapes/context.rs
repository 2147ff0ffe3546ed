//! What is left of the limits while one count runs, and how a refusal becomes a [`CountError`].
//!
//! All memory comes out of one pool: the memory limit or its default, whichever is more. The tables
//! that describe the problem are subtracted first, by an upper bound, before any is built.
//! Planning, estimating and both engines must then fit in the rest. The frontier's tables must also
//! fit in the limit itself.

use super::footprint::Footprint;
use super::frontier::{Goal, Plan};
use super::options::CountOptions;
use crate::limits::{Abort, Burden, CountError, Engine, Limits, Meter, MeterScope, ProgressRange};
use crate::space::Space;
use crate::util::saturating_u128;

/// Beside its table of neighbours, any problem has its components, and listing's roots or its order
/// of cells.
const BYTES_PER_CELL: usize = 40;

pub(crate) struct CountContext<'a> {
    pub options: &'a CountOptions,
    pub meter: Meter,
    /// The bound on the tables that describe the problem.
    pub problem_bytes: usize,
    /// What is left of the pool, apart from the `kept` bytes.
    pub bytes_left: usize,
    /// The bytes that the results so far hold.
    pub kept: usize,
}

impl<'a> CountContext<'a> {
    /// Refuses a problem that is too large to describe, so it must be called before any table is
    /// built. `extra` is what it takes beyond the tables that every problem has.
    pub(super) fn new(
        space: &impl Space,
        mut extra: Footprint,
        goal: Goal,
        options: &'a CountOptions,
    ) -> Result<Self, CountError> {
        let pool = options.memory_pool();
        extra.bytes_per_cell += BYTES_PER_CELL + goal.bytes_per_cell;
        let problem_bytes = extra.bytes(space, pool, options.limits.memory)?;
        let meter = options.limits.meter();
        Ok(Self { options, meter, problem_bytes, bytes_left: pool - problem_bytes, kept: 0 })
    }

    /// The bytes that the frontier's tables may take.
    pub fn memory(&self) -> usize {
        self.options.limits.memory.min(self.bytes_left).saturating_sub(self.kept)
    }

    /// The scope in which a frontier is planned, or a listing is estimated.
    pub fn estimating(&self, engine: Engine) -> MeterScope<'_> {
        self.meter.estimating(engine).with_memory(self.bytes_left.saturating_sub(self.kept))
    }

    /// The scope of a listing that may take up to `most` work.
    pub fn listing(&self, most: u64, progress: ProgressRange) -> MeterScope<'_> {
        let scope = self.meter.counting(Engine::Listing, most, progress);
        scope.with_memory(self.bytes_left.saturating_sub(self.kept))
    }

    /// The error for a count that had this `plan`, which knows the condition to blame.
    pub fn limit_error(&self, abort: Abort, plan: &Plan) -> CountError {
        let abort = match abort {
            // More memory would only lead to a refusal that no limit can lift.
            Abort::Memory(_) if plan.is_past_every_work_limit() => Abort::Work(plan.work),
            Abort::Memory(bytes) => Abort::Memory(bytes.max(plan.whole_bytes())),
            other => other,
        };
        self.error(abort, Some(plan.burden(self.memory(), self.options.limits.work)))
    }

    pub fn error(&self, abort: Abort, burden: Option<Burden>) -> CountError {
        let Limits { work: work_limit, memory: memory_limit, .. } = self.options.limits;
        match abort {
            Abort::Memory(bytes) => {
                CountError::memory_limit(self.limit_for(bytes), memory_limit, burden)
            }
            other => other.into_error(work_limit, memory_limit, burden),
        }
    }

    /// The least memory limit under which an engine would get so many `bytes`.
    fn limit_for(&self, bytes: usize) -> u128 {
        let tables = bytes as u128 + self.kept as u128;
        let all = tables + (self.options.memory_pool() - self.bytes_left) as u128;
        if all <= self.options.least_memory_pool as u128 { tables } else { all }
    }

    /// The error for a space that is too wide for a frontier, where listing would take this much
    /// `work`. The work limit is blamed only if raising it can help.
    pub fn too_wide(&self, work: f64, burden: Option<Burden>) -> CountError {
        let burden = burden.unwrap_or(Burden::Listing);
        let error =
            CountError::work_limit(saturating_u128(work), self.options.limits.work, Some(burden));
        if error.can_be_lifted() { error } else { CountError::TOO_WIDE }
    }
}
