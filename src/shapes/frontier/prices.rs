//! What the frontier's work costs, in the steps of the work limit. Estimates and the meter both go by these.

use crate::util::to_f64;

/// To move one row on, besides its words; by a recorded move, and by a ranked one.
pub(super) const HASHED_ROW: f64 = 2.0;
pub(super) const RANKED_ROW: f64 = 0.5;
pub(super) const WORD: f64 = 0.5;
/// To work out the successors of half a state.
pub(super) const NEW_HALF: f64 = 100.0;
pub(super) const CELL: f64 = 40.0;
/// To try one order, for each cell.
pub(super) const PLANNED_CELL: f64 = 100.0;

/// No count of so many cells takes less, planning included.
pub(crate) fn least_steps(cells: usize) -> f64 {
    (CELL + 2.0 * PLANNED_CELL) * to_f64(cells)
}

/// To work out and look up the successors of a state of so many words.
pub(super) fn new_state(state_len: usize) -> f64 {
    20.0 + 15.0 * to_f64(state_len)
}
