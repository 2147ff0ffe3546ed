//! What deciding one cell, or one edge, does to a state. Each kind of shape has a transition.
//!
//! A state is a few words. Before the first step they are all 0.

mod connected_set;
mod crossing;
mod labels;
mod partition;
mod with_complement;

pub(crate) use connected_set::{ConnectedSetTransition, Growth};
pub(crate) use crossing::CrossingTransition;
pub(crate) use labels::FrontierLabels;
pub(crate) use partition::PartitionTransition;
pub(crate) use with_complement::WithComplementTransition;

use crate::shapes::frontier::step::Step;

/// In the accepting state, every word has this value.
pub(crate) const ACCEPTED: u64 = u64::MAX;

/// Gives [`Step::flags`] for each cell. It is called in the order in which they are decided.
pub(crate) type CellFlags<'a> = Box<dyn FnMut(usize) -> u64 + 'a>;

pub(crate) trait Transition: Sync {
    /// The words of a state, where no frontier is wider than `width`.
    fn state_len(&self, width: usize) -> usize;

    /// Writes the state after skipping into the first half of `pair`, and the state after taking
    /// into the second. Returns, in that order, whether each can still lead to an accepted shape.
    fn successors(&self, state: &[u64], step: Step, pair: &mut [u64]) -> [bool; 2];

    /// Whether a step decides one edge of the new cell, instead of the cell. It then touches only
    /// that edge's end.
    fn decides_edges(&self) -> bool {
        false
    }

    fn cell_flags(&self) -> CellFlags<'_> {
        Box::new(|_| 0)
    }
}

/// Implements [`Transition::successors`] by a function that writes one successor, given whether to
/// take the cell.
#[inline]
pub(super) fn skip_and_take(
    pair: &mut [u64],
    mut after: impl FnMut(bool, &mut [u64]) -> bool,
) -> [bool; 2] {
    let (skipped, taken) = pair.split_at_mut(pair.len() / 2);
    [after(false, skipped), after(true, taken)]
}
