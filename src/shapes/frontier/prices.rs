//! The work that the frontier's operations take. The planner's estimates and the meter use the same figures.

use crate::util::to_f64;

/// To move one row, besides its words: by a recorded move, and by a ranked one.
pub(crate) const HASHED_ROW: f64 = 2.0;
pub(crate) const RANKED_ROW: f64 = 0.5;
pub(crate) const WORD: f64 = 0.5;
/// To work out the successors of a prefix or a suffix of a ranked state.
pub(crate) const NEW_HALF: f64 = 100.0;
/// The fixed work of a step.
pub(crate) const CELL: f64 = 40.0;
/// To try one order, for each cell.
pub(crate) const PLANNED_CELL: f64 = 100.0;

/// No count of this many cells takes less, planning included.
pub(crate) fn least_work(cells: usize) -> f64 {
    (CELL + 2.0 * PLANNED_CELL) * to_f64(cells)
}

/// To work out and look up the successors of a state of `state_len` words.
pub(crate) fn new_state(state_len: usize) -> f64 {
    20.0 + 15.0 * to_f64(state_len)
}
