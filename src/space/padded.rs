//! The fast path for plain 4-neighbour boards: with a closed frame around the cells, neighbours
//! are fixed distances away and need neither a table nor a test for the edge.
//!
//! ```text
//!   # # # #
//!   a b c #     one frame column serves as the right edge of its row and the left of the next
//!   d e f #
//!   # # # #
//! ```

use super::space_trait::{Space, Token};
use crate::grid::{Neighborhood, Pos, Wrap};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Padded {
    stride: usize,
    slots: usize,
}

impl Padded {
    pub fn of_space(space: &impl Space) -> Option<Self> {
        let board = space.as_board(Token)?;
        let plain = *board.neighborhood() == Neighborhood::Four && board.wrap() == Wrap::None;
        let stride = board.cols().checked_add(1)?;
        let slots = board.rows().checked_add(2)?.checked_mul(stride)?;
        (plain && board.cell_count() > 0 && u32::try_from(slots).is_ok())
            .then_some(Self { stride, slots })
    }

    pub fn stride(self) -> usize {
        self.stride
    }

    pub fn slots(self) -> usize {
        self.slots
    }

    /// The slot of `cell`, if it is in `space`.
    #[inline]
    pub fn slot<S: Space>(self, space: &S, cell: S::Cell) -> Option<usize> {
        let pos = S::as_pos(cell, Token)?;
        space.as_board(Token)?.contains(pos).then(|| (pos.row + 1) * self.stride + pos.col)
    }

    /// The index in `space` of the cell in `slot`, unless that is closed.
    #[inline]
    pub fn index(self, space: &impl Space, slot: usize) -> Option<usize> {
        space.as_board(Token)?.index_of(Pos::from_flat(slot.checked_sub(self.stride)?, self.stride))
    }

    /// Calls `visit` with each open neighbour of `cell`, and its index in [`around`](Self::around).
    #[inline]
    pub fn for_each_side<S: Space>(
        space: &S,
        cell: S::Cell,
        mut visit: impl FnMut(usize, S::Cell),
    ) {
        let Some(Pos { row, col }) = S::as_pos(cell, Token) else { return };
        let above = row.wrapping_sub(1);
        let left = col.wrapping_sub(1);
        for (side, pos) in
            [(above, col), (row, left), (row, col + 1), (row + 1, col)].iter().enumerate()
        {
            if let Some(to) =
                S::pos_as_cell(pos.into(), Token).filter(|&to| space.index_of(to).is_some())
            {
                visit(side, to);
            }
        }
    }

    /// False if a slot is out of range, or if they lie too many rows apart for so few to join up.
    #[inline]
    pub fn could_be_connected(self, slots: &[usize]) -> bool {
        let (low, high) = slots
            .iter()
            .fold((usize::MAX, 0), |(low, high), &slot| (slot.min(low), slot.max(high)));
        high < self.slots && high.saturating_sub(low) < slots.len().saturating_mul(self.stride)
    }

    #[inline]
    pub fn around(self, slot: usize) -> [usize; 4] {
        [slot - self.stride, slot - 1, slot + 1, slot + self.stride]
    }
}
