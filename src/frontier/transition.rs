//! What deciding one cell does to a state.

use std::hash::Hash;

/// One step, by places in the frontier. The new cell takes the place `width`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub width: usize,
    /// The places that touch the new cell.
    pub touching: u32,
    /// The places that leave the frontier with this step.
    pub leaving: u32,
}

/// A state, and how it moves.
pub(super) trait Transition: Copy + Eq + Hash {
    /// Before any cell is decided.
    const START: Self;
    /// After the last, for the sets that are wanted.
    const ACCEPTED: Self;

    /// The state after taking or skipping the new cell; `None` if nothing wanted can come of it.
    fn after(self, shape: Shape, take: bool) -> Option<Self>;
}
