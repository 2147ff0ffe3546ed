//! What deciding one cell, or one edge, does to a state.

mod bit_string;
mod connected_set;
mod crossing;
mod labels;
mod partition;
mod partition_state;
mod with_complement;

pub(crate) use connected_set::{ConnectedSetTransition, Growth};
pub(crate) use crossing::CrossingTransition;
pub(crate) use labels::FrontierLabels;
pub(crate) use partition::PartitionTransition;
pub(crate) use with_complement::WithComplementTransition;

use crate::limits::Burden;

/// One step, by places in the frontier. The new cell takes the place `width`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub width: usize,
    /// The places that touch the new cell.
    pub touching: u32,
    /// The places that leave the frontier with this step.
    pub leaving: u32,
    /// Whatever else the transition must know.
    pub flags: u64,
}

/// In the mark of a cell's further edges: the new cell is that of the place before it, which now leaves.
pub(super) const SAME_CELL: u64 = 1 << 63;

/// Every word of the state of those that are wanted, whatever is still to come. Before any step, all are 0.
pub(super) const ACCEPTED: u64 = u64::MAX;

/// Gives the mark of each cell, as they are decided.
pub(crate) type CellFlags<'a> = Box<dyn FnMut(usize) -> u64 + 'a>;

/// The frontier after a cell, as far as a forecast of its states goes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrontierStats {
    pub width: usize,
    pub decided: usize,
    pub flags: u64,
    /// The ways to hold its cells, and for each the ways to join them.
    pub held: f64,
    pub joins: f64,
}

/// How a state of some words moves.
pub(crate) trait Transition: Sync {
    /// The words of a state, where no frontier is wider than `width`.
    fn state_len(&self, width: usize) -> usize;

    /// Writes the states after skipping and after taking into the halves of `pair`. Tells of each whether
    /// anything wanted can come of it.
    fn successors(&self, state: &[u64], step: Step, pair: &mut [u64]) -> [bool; 2];

    /// Whether a step decides an edge of the new cell, which is then all that it touches.
    fn decides_edges(&self) -> bool {
        false
    }

    fn cell_flags(&self) -> CellFlags<'_> {
        Box::new(|_| 0)
    }

    /// How many states there are likely to be, without the burden.
    fn states_for(&self, stats: FrontierStats) -> f64 {
        stats.held * stats.joins
    }

    /// A condition, and by what factor it multiplies those.
    fn burden(&self, _front: FrontierStats) -> Option<(Burden, f64)> {
        None
    }

    /// Whether the ranked numbering, which has the moves of one piece built in, can stand in.
    fn can_be_ranked(&self) -> bool {
        false
    }
}

/// [`Transition::successors`], by what writes the state `after` taking or not.
#[inline]
pub(super) fn both(
    pair: &mut [u64],
    mut after: impl FnMut(bool, &mut [u64]) -> Option<()>,
) -> [bool; 2] {
    let (skipped, taken) = pair.split_at_mut(pair.len() / 2);
    [after(false, skipped).is_some(), after(true, taken).is_some()]
}
