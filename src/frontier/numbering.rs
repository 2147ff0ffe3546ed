//! How a state finds its row.

use super::value::Value;
use crate::limits::{Budget, Halt, Stage};

pub(super) trait Numbering {
    /// The rows before any step. Row 0 is the start, and nothing has reached the others.
    const FIRST_ROWS: usize;

    /// Turns to the next step.
    fn begin(&mut self, step: usize, budget: &mut Budget);

    /// Works out where the rows lead, those at least that are `live`, and returns how many rows follow.
    /// If it runs out of memory, it can be tried again.
    fn explore(
        &mut self,
        live: impl Fn(usize) -> bool,
        budget: &mut Budget,
        stage: &Stage<'_>,
    ) -> Result<usize, Halt>;

    /// Overwrites `target` with all that `source` leads to. Returns whether a word ran out of room.
    fn carry<V: Value>(
        &self,
        value: &V,
        source: &[V::Word],
        target: &mut [V::Word],
        stage: &Stage<'_>,
    ) -> Result<bool, Halt>;

    /// The row of the accepted state after the step, if it has one.
    fn accepted(&self) -> Option<usize>;

    /// Frees something that is only kept for speed. Returns false if there is nothing.
    fn make_room(&mut self, budget: &mut Budget) -> bool;
}
