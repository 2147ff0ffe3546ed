//! The labels that say which frontier cells are joined so far (`comp` in `TdZdd`). Every
//! transition's state has them.
//!
//! A *piece* is a connected component of the cells that were taken so far.

use crate::limits::MAX_WIDTH;
use crate::shapes::frontier::step::Step;
use crate::util::{set_bits, to_u32};

pub(super) const LABEL_BITS: usize = 5;
const LABEL_MASK: u128 = (1 << LABEL_BITS) - 1;
/// The label of the new cell's piece, until the labels are renumbered.
pub(super) const JOINED: u8 = (1 << LABEL_BITS) - 1;

const _: () = assert!(MAX_WIDTH * LABEL_BITS < 127);

/// A label for each frontier cell, oldest in the lowest bits: 0 if it is in no piece, or else the
/// number of its piece, counted from the newest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FrontierLabels(pub u128);

/// The labels after a step. The sets of labels are bit sets of the old labels.
pub(crate) struct Relabeling {
    pub pieces: FrontierLabels,
    /// Maps the old label of each piece that is still in the frontier to its new one.
    pub renamed: [u8; 1 << LABEL_BITS],
    pub staying: u32,
    /// The pieces whose last cell left the frontier, so that they can never join another.
    pub closed: u32,
    /// The fixed labels that are still in the frontier.
    pub fixed: u32,
}

impl FrontierLabels {
    /// Reads the first two words of a state, or its only one.
    #[inline]
    pub fn read(state: &[u64]) -> Self {
        Self(u128::from(state[0]) | u128::from(state.get(1).copied().unwrap_or(0)) << 64)
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "it splits the number")]
    pub fn write(self, state: &mut [u64]) {
        state[0] = self.0 as u64;
        if let Some(high) = state.get_mut(1) {
            *high = (self.0 >> 64) as u64;
        }
    }

    /// The pieces may be numbered in any way, below [`JOINED`].
    pub fn of_labels(labels: &[u8]) -> Self {
        Self(labels.iter().rev().fold(0, |newer, &label| newer << LABEL_BITS | u128::from(label)))
    }

    /// The labels from the oldest cell on, followed by zeros without end.
    pub fn labels(self) -> impl Iterator<Item = u8> {
        std::iter::successors(Some(self.0), |rest| Some(rest >> LABEL_BITS))
            .map(|rest| (rest & LABEL_MASK).to_le_bytes()[0])
    }

    #[inline]
    pub fn label_at(self, place: usize) -> usize {
        (self.0 >> (LABEL_BITS * place) & LABEL_MASK) as usize
    }

    /// The set of the labels at `places`.
    #[inline]
    pub fn labels_at(self, places: u32) -> u32 {
        set_bits(places.into()).fold(0, |set, place| set | 1 << self.label_at(place))
    }

    /// Gives the new cell and the `joined` pieces the label `new`, drops the places that leave, and
    /// renumbers the labels canonically. The labels up to `FIXED` have a meaning of their own: they
    /// stay, and are never closed.
    #[inline]
    pub fn after<const FIXED: u8>(self, step: Step, joined: u32, new: u8) -> Relabeling {
        let mut renamed = [0_u8; 1 << LABEL_BITS];
        (1..=FIXED).for_each(|label| renamed[usize::from(label)] = label);
        let mut next = 0;
        let mut pieces = FIXED;
        let fixed = (2 << FIXED) - 1;
        let mut leaving = 0_u32;
        let mut staying = 0;
        // Go from the newest place down, so that every shift is by a constant.
        let mut older = self.0.unbounded_shl(u128::BITS - to_u32(LABEL_BITS * step.width));
        let mut piece = usize::from(new % 32);
        for place in (0..=step.width).rev() {
            if step.leaving >> place & 1 == 1 {
                leaving |= 1 << piece;
            } else {
                let is_new = (staying | fixed) >> piece & 1 == 0;
                pieces += u8::from(is_new);
                renamed[piece] |= u8::from(is_new) * pieces;
                staying |= 1 << piece;
                next = next << LABEL_BITS | u128::from(renamed[piece]);
            }
            let label = (older >> (128 - LABEL_BITS)) as usize;
            older <<= LABEL_BITS;
            piece =
                std::hint::select_unpredictable(joined >> label & 1 == 1, new.into(), label) % 32;
        }
        let closed = leaving & !staying & !fixed;
        let (staying, fixed) = (staying & !fixed, staying & fixed);
        Relabeling { pieces: Self(next), renamed, staying, closed, fixed }
    }
}
