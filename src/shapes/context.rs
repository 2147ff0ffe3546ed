//! What is left of the limits while one count runs, and how a refusal becomes a [`CountError`].

use super::frontier::Plan;
use super::options::Options;
use crate::limits::{Abort, Burden, CountError, DEFAULT_MEMORY_LIMIT, Meter};
use crate::util::saturating_u128;

/// Memory outside the frontier's tables: the neighbours at four a cell, the components, and listing's roots.
pub(super) const BYTES_PER_CELL: usize = 64;

pub(crate) struct CountContext<'a> {
    pub options: &'a Options,
    pub meter: Meter,
    /// The bytes left for subproblems, plans and tables, once the space is laid out. They come out of the memory
    /// limit or its default, whichever is more, so a low limit restricts only the frontier's tables.
    pub bytes_left: usize,
    /// The bytes that the results so far hold.
    pub kept: usize,
}

impl<'a> CountContext<'a> {
    /// Refuses a space that is too large to lay out, so it must be called before any table is built.
    pub fn new(cells: usize, options: &'a Options) -> Result<Self, CountError> {
        let needed = cells as u128 * BYTES_PER_CELL as u128;
        let limit = options.memory_limit;
        let bytes_left = usize::try_from(needed)
            .ok()
            .and_then(|needed| limit.max(DEFAULT_MEMORY_LIMIT).checked_sub(needed))
            .ok_or(CountError::MemoryLimit { needed, limit, burden: None })?;
        let meter = Meter::new(options.reporter.clone(), options.work_limit);
        Ok(Self { options, meter, bytes_left, kept: 0 })
    }

    /// The bytes that the frontier's tables may take.
    pub fn memory(&self) -> usize {
        self.options.memory_limit.min(self.bytes_left).saturating_sub(self.kept)
    }

    /// The error for a count that had this `plan`, which knows the condition to blame.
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
            Abort::Work(work) => CountError::WorkLimit {
                needed: saturating_u128(work).max(u128::from(work_limit) + 1),
                limit: work_limit,
                too_wide: false,
                burden,
            },
            // Add the memory that is in use outside the tables.
            Abort::Memory(bytes) => CountError::MemoryLimit {
                needed: bytes as u128 + (memory_limit - self.memory()) as u128,
                limit: memory_limit,
                burden,
            },
            Abort::Overflow => CountError::Overflow,
            Abort::Canceled => CountError::Canceled,
        }
    }

    /// The error for a space that is too wide for a frontier, where listing would take this much `work`.
    pub fn too_wide(&self, work: f64, burden: Option<Burden>) -> CountError {
        CountError::WorkLimit {
            needed: saturating_u128(work),
            limit: self.options.work_limit,
            too_wide: true,
            burden,
        }
    }
}
