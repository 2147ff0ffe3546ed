//! The transition for sets that are one connected piece.

use super::labels::{FrontierLabels, JOINED};
use super::{ACCEPTED, Transition, skip_and_take};
use crate::shapes::frontier::step::Step;

pub(crate) struct ConnectedSetTransition;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Growth {
    Continues(FrontierLabels),
    /// The set is one piece that has left the frontier, so it can take no more cells.
    Complete,
}

impl ConnectedSetTransition {
    #[inline]
    pub fn grow(pieces: FrontierLabels, step: Step, take: bool) -> Option<Growth> {
        let (joined, new) =
            if take { (pieces.labels_at(step.touching) & !1, JOINED) } else { (0, 0) };
        let relabeled = pieces.after::<0>(step, joined, new);
        match relabeled.closed {
            0 => Some(Growth::Continues(relabeled.pieces)),
            closed => {
                (closed.is_power_of_two() && relabeled.staying == 0).then_some(Growth::Complete)
            }
        }
    }

    #[inline]
    fn after(state: &[u64], step: Step, take: bool, next: &mut [u64]) -> bool {
        let growth = if state[1] == ACCEPTED {
            (!take).then_some(Growth::Complete)
        } else {
            Self::grow(FrontierLabels::read(state), step, take)
        };
        match growth {
            Some(Growth::Continues(pieces)) => pieces.write(next),
            Some(Growth::Complete) => next.fill(ACCEPTED),
            None => {}
        }
        growth.is_some()
    }
}

impl Transition for ConnectedSetTransition {
    fn state_len(&self, _: usize) -> usize {
        2
    }

    fn successors(&self, state: &[u64], step: Step, pair: &mut [u64]) -> [bool; 2] {
        skip_and_take(pair, |take, next| Self::after(state, step, take, next))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The new cell touches the places of `touching`, and those of `leaving` go.
    fn after(labels: &[u8], touching: u32, leaving: u32, take: bool) -> Option<Growth> {
        let step = Step { width: labels.len(), touching, leaving, flags: 0 };
        ConnectedSetTransition::grow(FrontierLabels::of_labels(labels), step, take)
    }

    fn goes(labels: &[u8]) -> Growth {
        Growth::Continues(FrontierLabels::of_labels(labels))
    }

    #[test]
    fn a_taken_cell_joins_the_pieces_that_it_touches() {
        assert_eq!(after(&[3, 0, 2, 1], 0b0101, 0, true), Some(goes(&[1, 0, 1, 2, 1])));
        assert_eq!(after(&[3, 0, 2, 1], 0b0101, 0, false), Some(goes(&[3, 0, 2, 1, 0])));
        assert_eq!(after(&[1, 0], 0b10, 0b10, true), Some(goes(&[2, 1])));
    }

    #[test]
    fn a_piece_may_leave_only_as_the_whole_set() {
        assert_eq!(after(&[1, 0], 0b01, 0b01, false), Some(Growth::Complete));
        assert_eq!(after(&[2, 1], 0b01, 0b01, false), None);
        assert_eq!(after(&[2, 1], 0b11, 0b111, false), None);
        assert_eq!(after(&[2, 1], 0b11, 0b111, true), Some(Growth::Complete));
        assert_eq!(after(&[1, 1], 0b01, 0b01, false), Some(goes(&[1, 0])));
    }

    #[test]
    fn a_complete_set_takes_no_more_and_an_empty_one_is_never_complete() {
        let last = Step { width: 0, touching: 0, leaving: 1, flags: 0 };
        let mut next = [0; 2];
        assert!(!ConnectedSetTransition::after(&[ACCEPTED; 2], last, true, &mut next));
        assert!(ConnectedSetTransition::after(&[ACCEPTED; 2], last, false, &mut next));
        assert_eq!(next, [ACCEPTED; 2]);
        assert_eq!(after(&[], 0, 1, false), Some(goes(&[])));
    }

    #[test]
    fn the_widest_frontier_keeps_all_its_labels() {
        let apart: Vec<u8> = (1..=25).rev().collect();
        assert_eq!(after(&apart, 1, 1, true), Some(goes(&apart)));
    }
}
