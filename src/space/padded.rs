//! The positions of a board as the *slots* of a flat array. With a closed frame around them, the
//! neighbours of a slot are fixed distances away, and need neither a table nor a test for the edge.
//!
//! ```text
//!   # # # #
//!   a b c #     The same frame columns serve as the right edge of a row and the left of the next.
//!   d e f #
//!   # # # #
//! ```
//!
//! The rows of a hex board are half a slot longer on average. That makes up for the shift of every
//! other row, so its neighbours too are at fixed distances.

use super::board::Board;
use super::space_trait::{Space, Token};
use crate::grid::{Neighborhood, Pos, Wrap};
use crate::util::set_bits;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Padded {
    /// The slots in two rows.
    double_stride: usize,
    /// The rows of the frame above the board.
    top: usize,
    slots: usize,
    /// 2⁶⁴ / `double_stride`, rounded up. A multiplication is several times as fast as a division.
    reciprocal: u64,
}

impl Padded {
    /// Only for a board on which [`around`](Self::around) gives the neighbours.
    pub fn of_space(space: &impl Space) -> Option<Self> {
        let is_plain = |board: &&Board| {
            *board.neighborhood() == Neighborhood::Four && board.wrap() == Wrap::None
        };
        Self::with_frame(space.as_board(Token).filter(is_plain)?, 1, 1)
    }

    /// An array with so many rows of frame above and below, and so many columns between the rows.
    /// `None` if the board has no open cell, or if the slots do not fit in 32 bits.
    pub fn with_frame(board: &Board, rows: usize, cols: usize) -> Option<Self> {
        let mut stride = board.cols().checked_add(cols).filter(|_| board.cell_count() > 0)?;
        // With a stride near a power of two, the cells of a front would compete for a few cache
        // sets.
        if stride > 200 && (stride + 4) % 128 < 8 {
            stride += 22;
        }
        let double_stride =
            stride.checked_mul(2)? + usize::from(*board.neighborhood() == Neighborhood::Hex);
        let slots = (board.rows() + 2 * rows).checked_mul(double_stride)?.div_ceil(2);
        let reciprocal = u64::MAX / double_stride as u64 + 1;
        // `pos_at` is exact while the product of its dividend and its divisor fits in 64 bits.
        let fits = u32::try_from(slots).is_ok()
            && (2 * slots as u64).checked_mul(double_stride as u64).is_some();
        fits.then_some(Self { double_stride, top: rows, slots, reciprocal })
    }

    /// The slots in a row, rounded down.
    #[inline]
    pub fn stride(self) -> usize {
        self.double_stride / 2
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
        self.row_start(pos.row + self.top) + pos.col
    }

    /// Rows are counted from the top of the frame here.
    #[inline]
    fn row_start(self, row: usize) -> usize {
        (row * self.double_stride).div_ceil(2)
    }

    /// For a slot of the frame, the position is out of bounds.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "a quotient is at most its dividend")]
    pub fn pos_at(self, slot: usize) -> Pos {
        let row = (((2 * slot) as u128 * u128::from(self.reciprocal)) >> 64) as usize;
        Pos::new(row.wrapping_sub(self.top), slot - self.row_start(row))
    }

    /// A table by slot, with 0 for the open cells of `board` and `closed` for all other slots.
    pub fn table(self, board: &Board, closed: u32) -> Vec<u32> {
        let mut table = Vec::with_capacity(self.slots + 64);
        for row in 0..board.rows() {
            table.resize(self.row_start(row + self.top), closed);
            for word in board.row_words(row) {
                // Each half has 32 bits, as an entry does, which lets the loop be vectorised.
                for half in
                    word.to_le_bytes().as_chunks().0.iter().map(|half| u32::from_le_bytes(*half))
                {
                    table.extend((0..32).map(|bit| if half & 1 << bit == 0 { closed } else { 0 }));
                }
            }
        }
        table.resize(self.slots, closed);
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

    /// False if a slot is out of range, or if they lie too many rows apart for so few to join up.
    #[inline]
    pub fn could_be_connected(self, slots: &[usize]) -> bool {
        let (low, high) = slots
            .iter()
            .fold((usize::MAX, 0), |(low, high), &slot| (slot.min(low), slot.max(high)));
        high < self.slots && high.saturating_sub(low) < slots.len().saturating_mul(self.stride())
    }

    #[inline]
    pub fn around(self, slot: usize) -> [usize; 4] {
        [slot - self.stride(), slot - 1, slot + 1, slot + self.stride()]
    }
}
