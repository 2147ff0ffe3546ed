//! The work that the frontier's operations take. The planner's estimates and the meter use the same
//! figures.

use crate::util::to_f64;

/// The work of moving one row under each index, and of each word in it.
pub(crate) const HASHED_ROW: f64 = 2.0;
pub(crate) const RANKED_ROW: f64 = 0.5;
pub(crate) const WORD: f64 = 0.5;
/// The work of finding the successors of a prefix or a suffix of a ranked state.
pub(crate) const NEW_HALF: f64 = 100.0;
/// The fixed work of a step.
pub(crate) const CELL: f64 = 40.0;
/// The work that trying one order takes for each cell.
pub(crate) const PLANNED_CELL: f64 = 100.0;

/// No count of this many cells takes less, planning included.
pub(crate) fn least_work(cells: usize) -> f64 {
    (CELL + 2.0 * PLANNED_CELL) * to_f64(cells)
}

/// The work of finding and looking up the successors of a state of `state_len` words.
pub(crate) fn new_state(state_len: usize) -> f64 {
    20.0 + 15.0 * to_f64(state_len)
}
