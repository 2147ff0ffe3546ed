//! What deciding one cell does to a state.

use crate::limits::Burden;

/// One step, by places in the frontier. The new cell takes the place `width`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub width: usize,
    /// The places that touch the new cell.
    pub touching: u32,
    /// The places that leave the frontier with this step.
    pub leaving: u32,
    /// Whatever else the transition must know.
    pub mark: u32,
}

/// Every word of the state of those that are wanted, whatever is still to come. Before any step, all are 0.
pub(super) const ACCEPTED: u64 = u64::MAX;

/// Gives the mark of each cell, as they are decided.
pub(crate) type Marker<'a> = Box<dyn FnMut(usize) -> u32 + 'a>;

/// How a state of some words moves.
pub(crate) trait Transition {
    fn state_len(&self) -> usize;

    /// Writes the state after taking or skipping the new cell. `None` if nothing wanted can come of it.
    fn after(&self, state: &[u64], shape: Shape, take: bool, next: &mut [u64]) -> Option<()>;

    fn marker(&self) -> Marker<'_> {
        Box::new(|_| 0)
    }

    /// How many states there are likely to be for each way to hold the frontier's cells, where a set of one
    /// piece has `joins`.
    fn states_for(&self, joins: f64) -> f64 {
        joins
    }

    /// The condition that those further states come from.
    fn burden(&self) -> Option<Burden> {
        None
    }

    /// Whether the ranked numbering, which has the moves of one piece built in, can stand in.
    fn can_be_ranked(&self) -> bool {
        false
    }
}
