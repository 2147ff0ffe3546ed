//! The transition for sets that are one connected piece.

use super::transition::{Shape, Transition};
use crate::space::cells_of;
use crate::space::narrow;

const LABEL_BITS: usize = 5;
const LABEL_MASK: u128 = (1 << LABEL_BITS) - 1;
/// The piece that the new cell belongs to, before renaming.
const JOINED: usize = (1 << LABEL_BITS) - 1;

/// A label for each frontier cell, oldest in the lowest bits: 0 if it is not in the set, or else the
/// number of its piece, counted from the newest. Packed, to save a third of every table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(Rust, packed(4))]
pub(super) struct OnePiece(u128);

impl OnePiece {
    /// The pieces may be numbered in any way, below [`JOINED`].
    pub fn of_labels(labels: &[u8]) -> Self {
        Self(labels.iter().rev().fold(0, |newer, &label| newer << LABEL_BITS | u128::from(label)))
    }

    /// Oldest first, and then zeros.
    pub fn labels(self) -> impl Iterator<Item = u8> {
        std::iter::successors(Some(self.0), |rest| Some(rest >> LABEL_BITS))
            .map(|rest| (rest & LABEL_MASK).to_le_bytes()[0])
    }
}

const _: () = assert!(crate::limits::MAX_WIDTH * LABEL_BITS < 127);

impl Transition for OnePiece {
    const START: Self = Self(0);
    /// The set is whole and has left the frontier, so it can take no more cells.
    const ACCEPTED: Self = Self(1 << 127);

    #[inline]
    fn after(self, shape: Shape, take: bool) -> Option<Self> {
        if self == Self::ACCEPTED {
            return (!take).then_some(self);
        }
        let label_at = |place: usize| (self.0 >> (LABEL_BITS * place) & LABEL_MASK) as usize;
        let touched = if take { shape.touching } else { 0 };
        let joined =
            cells_of(touched.into()).fold(0_u32, |set, place| set | 1 << label_at(place)) & !1;

        let mut renamed = [0_u8; 1 << LABEL_BITS];
        let (mut next, mut pieces) = (0, 0);
        let (mut leaving, mut staying) = (0_u32, 1_u32);
        // Newest first, so that every shift is by a constant.
        let mut older = { self.0 }.unbounded_shl(u128::BITS - narrow(LABEL_BITS * shape.width));
        let mut piece = if take { JOINED } else { 0 };
        for place in (0..=shape.width).rev() {
            if shape.leaving >> place & 1 == 1 {
                leaving |= 1 << piece;
            } else {
                let is_new = staying >> piece & 1 == 0;
                pieces += u8::from(is_new);
                renamed[piece] |= u8::from(is_new) * pieces;
                staying |= 1 << piece;
                next = next << LABEL_BITS | u128::from(renamed[piece]);
            }
            let label = (older >> (128 - LABEL_BITS)) as usize;
            older <<= LABEL_BITS;
            piece = label | (JOINED * (joined >> label & 1) as usize);
        }
        // A piece that leaves the frontier can never join another, so it must be the only one.
        match leaving & !staying {
            0 => Some(Self(next)),
            sealed => (sealed.is_power_of_two() && pieces == 0).then_some(Self::ACCEPTED),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The new cell touches the places of `touching`, and those of `leaving` go.
    fn after(labels: &[u8], touching: u32, leaving: u32, take: bool) -> Option<OnePiece> {
        OnePiece::of_labels(labels).after(Shape { width: labels.len(), touching, leaving }, take)
    }

    #[test]
    fn a_taken_cell_joins_the_pieces_that_it_touches() {
        assert_eq!(
            after(&[3, 0, 2, 1], 0b0101, 0, true),
            Some(OnePiece::of_labels(&[1, 0, 1, 2, 1]))
        );
        assert_eq!(
            after(&[3, 0, 2, 1], 0b0101, 0, false),
            Some(OnePiece::of_labels(&[3, 0, 2, 1, 0]))
        );
        assert_eq!(after(&[1, 0], 0b10, 0b10, true), Some(OnePiece::of_labels(&[2, 1])));
    }

    #[test]
    fn a_piece_may_leave_only_as_the_whole_set() {
        assert_eq!(after(&[1, 0], 0b01, 0b01, false), Some(OnePiece::ACCEPTED));
        assert_eq!(after(&[2, 1], 0b01, 0b01, false), None);
        assert_eq!(after(&[2, 1], 0b11, 0b111, false), None);
        assert_eq!(after(&[2, 1], 0b11, 0b111, true), Some(OnePiece::ACCEPTED));
        assert_eq!(after(&[1, 1], 0b01, 0b01, false), Some(OnePiece::of_labels(&[1, 0])));
    }

    #[test]
    fn a_complete_set_takes_no_more_and_an_empty_one_is_never_complete() {
        let last = Shape { width: 0, touching: 0, leaving: 1 };
        assert_eq!(
            [false, true].map(|take| OnePiece::ACCEPTED.after(last, take)),
            [Some(OnePiece::ACCEPTED), None]
        );
        assert_eq!(OnePiece::START.after(last, false), Some(OnePiece::START));
    }

    #[test]
    fn the_widest_frontier_keeps_all_its_labels() {
        let apart: Vec<u8> = (1..=25).rev().collect();
        let moved = after(&apart, 1, 1, true).unwrap();
        assert!(moved.labels().take(25).eq((1..=25).rev()));
    }
}
