//! The fast path for plain 4-neighbour boards: with a closed frame around the cells, neighbours
//! are fixed distances away and need neither a table nor a test for the edge.
//!
//! ```text
//!   # # # #
//!   a b c #     one frame column serves as the right edge of its row and the left of the next
//!   d e f #
//!   # # # #
//! ```

use super::board::Board;
use super::space_trait::{Space, Token};
use crate::grid::{Neighborhood, Pos, Wrap};
use crate::util::set_bits;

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
        space.as_board(Token)?.contains(pos).then(|| self.slot_at(pos))
    }

    /// Only for a position on the board, which may be closed.
    #[inline]
    pub fn slot_at(self, pos: Pos) -> usize {
        (pos.row + 1) * self.stride + pos.col
    }

    /// Only for the slot of a position.
    #[inline]
    pub fn pos_at(self, slot: usize) -> Pos {
        Pos::from_flat(slot - self.stride, self.stride)
    }

    /// A table by slot, with one value for the open cells of `board` and the default for all others.
    pub fn table(self, board: &Board, open: u32) -> Vec<u32> {
        let mut table = vec![0; self.slots];
        for (row, slots) in
            table.chunks_exact_mut(self.stride).skip(1).take(board.rows()).enumerate()
        {
            let halves = board.row_words(row).flat_map(|word| [word, word >> 32]);
            for (slots, word) in slots.chunks_mut(32).zip(halves) {
                #[expect(
                    clippy::cast_possible_truncation,
                    reason = "32 bits at a time can be vectorised"
                )]
                let bits = word as u32;
                let values: [u32; 32] =
                    std::array::from_fn(|bit| if bits & 1 << bit == 0 { 0 } else { open });
                slots.copy_from_slice(&values[..slots.len()]);
            }
        }
        table
    }

    /// Calls `visit` with each open position of `board` and its slot, in reading order.
    #[inline]
    pub fn for_each_open(self, board: &Board, mut visit: impl FnMut(Pos, usize)) {
        for row in 0..board.rows() {
            for (word, first_col) in board.row_words(row).zip((0..).step_by(64)) {
                for pos in set_bits(word).map(|bit| Pos::new(row, first_col + bit)) {
                    visit(pos, self.slot_at(pos));
                }
            }
        }
    }

    /// The neighbours of `pos`, in the order of [`around`](Self::around). Those over the edge are out of bounds.
    #[inline]
    pub fn positions_around(Pos { row, col }: Pos) -> [Pos; 4] {
        let above = row.wrapping_sub(1);
        let left = col.wrapping_sub(1);
        [Pos::new(above, col), Pos::new(row, left), Pos::new(row, col + 1), Pos::new(row + 1, col)]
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
