//! How a state finds its row in the table: by a hash table on any space, or by its rank where the
//! frontier is planar.

mod hashed;
mod ranked;

pub(crate) use hashed::{HashedIndex, Moves, StateInterner};
pub(crate) use ranked::{
    BYTES_PER_HALF, FrontierLine, MotzkinRanker, PlanarFrontier, PlanarStep, RankedIndex,
};

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use crate::limits::{Abort, Budget, MeterScope, OverBudget};
use crate::shapes::frontier::semiring::{Accumulator, Semiring};

/// A move from one row to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct IncomingMove {
    pub to: usize,
    pub from: usize,
    pub take: bool,
}

/// The moves of one step, kept for the backward pass.
pub(crate) trait IncomingMoves: Send + Sync + RefUnwindSafe {
    /// Adds the moves that end in a wanted row, in any order.
    fn leading_to(&self, is_wanted: &[bool], incoming_moves: &mut Vec<IncomingMove>);
}

pub(crate) trait StateIndex {
    /// The rows before any step. Row 0 is the start, and nothing has reached the others.
    const FIRST_ROWS: usize;

    /// Turns to the next step.
    fn begin(&mut self, step: usize, budget: &mut Budget);

    /// Works out the moves of at least the `live` rows, and returns the number of rows after the
    /// step. If it runs out of memory, it can be tried again.
    fn explore(
        &mut self,
        live: impl Fn(usize) -> bool,
        budget: &mut Budget,
        scope: &MeterScope<'_>,
    ) -> Result<usize, Abort>;

    /// Overwrites `target` with all that `source` leads to. Returns whether an entry overflowed.
    fn accumulate<R: Semiring>(
        &self,
        accumulator: Accumulator<'_, R>,
        source: &[R::Word],
        target: &mut [R::Word],
        scope: &MeterScope<'_>,
    ) -> Result<bool, Abort>;

    /// The row of the accepting state after the step, if it has one.
    fn accepting_row(&self) -> Option<usize>;

    /// The moves of the step. Their memory is never released to the budget.
    fn incoming_moves(&self, budget: &mut Budget) -> Result<Arc<dyn IncomingMoves>, OverBudget>;

    /// Frees something that is only kept for speed. Returns false if there is nothing.
    fn make_room(&mut self, budget: &mut Budget) -> bool;
}
