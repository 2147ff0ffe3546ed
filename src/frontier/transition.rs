//! What deciding one cell does to a state.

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
pub(super) struct State(u128);

/// One step, by places in the frontier. The new cell takes the place `width`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub width: usize,
    /// The places that touch the new cell.
    pub touching: u32,
    /// The places that leave the frontier with this step.
    pub leaving: u32,
}

impl State {
    pub const EMPTY: Self = Self(0);
    /// The set is whole and has left the frontier, so it can take no more cells.
    pub const COMPLETE: Self = Self(1 << 127);

    /// The state after taking or skipping the new cell; `None` if no connected set can come of it.
    #[inline]
    pub fn after(self, shape: Shape, take: bool) -> Option<Self> {
        if self == Self::COMPLETE {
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
            sealed => (sealed.is_power_of_two() && pieces == 0).then_some(Self::COMPLETE),
        }
    }
}
