//! The neighbours on any board, as offsets between the slots of its [`Padded`] array.
//!
//! Within a frame, all slots have the same offsets. On a board that wraps, those near an edge
//! differ. So its rows and columns fall into a few classes, and each pair of classes has a list:
//!
//! ```text
//!   0 1 2 1 2 3      The classes of the columns, where a step goes at most one column.
//! ```

use std::ops::Range;

use super::board::Board;
use super::padded::Padded;
use crate::grid::{Neighborhood, Neighbors, Pos, Wrap};
use crate::util::to_u32;

#[derive(Debug)]
pub(crate) struct OffsetTable {
    pub padded: Padded,
    /// They are added with wrapping.
    offsets: Vec<usize>,
    /// The most offsets of any slot.
    pub degree: usize,
    /// These three are empty unless the board wraps. A row's class is where its `lists` start.
    row_classes: Vec<u32>,
    col_classes: Vec<u32>,
    lists: Vec<Range<usize>>,
}

/// The class of each of so many `lines`, and one line of each class. Those within `reach` of an
/// edge have their own, and the others go by their parity, as hex rows must.
fn classes(lines: usize, reach: usize) -> (Vec<u32>, Vec<usize>) {
    let mut examples = Vec::new();
    let mut classes = Vec::with_capacity(lines);
    for line in 0..lines {
        let is_repeat = line >= reach.saturating_add(2) && line < lines.saturating_sub(reach);
        classes.push(if is_repeat { classes[line - 2] } else { to_u32(examples.len()) });
        examples.extend((!is_repeat).then_some(line));
    }
    (classes, examples)
}

impl OffsetTable {
    /// `None` if the board has no [`Padded`] array.
    pub fn of_board(board: &Board) -> Option<Self> {
        let moves = board.neighborhood().offsets_in_row(0).iter().copied();
        let lengths = |(down, right): (isize, isize)| (down.unsigned_abs(), right.unsigned_abs());
        let is_useful = |&by: &_| {
            board.wrap() != Wrap::None
                || (lengths(by).0 < board.rows() && lengths(by).1 < board.cols())
        };
        // The moves of an odd hex row mirror those of an even one, so none can be left out there.
        let moves = moves.filter(|by| *board.neighborhood() == Neighborhood::Hex || is_useful(by));
        let (rows, cols) =
            moves.clone().map(lengths).fold((1, 1), |a, b| (b.0.max(a.0), b.1.max(a.1)));
        if board.wrap() != Wrap::None {
            return Self::with_wrap(board, rows, cols);
        }
        // One more row of frame takes the steps that go past a corner.
        let padded = Padded::with_frame(board, rows + 1, cols)?;
        let middle = Pos::new(2 * rows, cols);
        let offset = |(down, right)| {
            Some(
                padded
                    .slot_at(middle.checked_offset(down, right)?)
                    .wrapping_sub(padded.slot_at(middle)),
            )
        };
        let offsets: Vec<usize> = moves.filter_map(offset).collect();
        let (row_classes, col_classes, lists) = Default::default();
        Some(Self { padded, degree: offsets.len(), offsets, row_classes, col_classes, lists })
    }

    /// For moves of up to so many `rows` and `cols`.
    fn with_wrap(board: &Board, rows: usize, cols: usize) -> Option<Self> {
        let padded = Padded::with_frame(board, 0, 0)?;
        let (mut row_classes, rows) = classes(board.rows(), rows);
        let (col_classes, cols) = classes(board.cols(), cols);
        for class in &mut row_classes {
            *class *= to_u32(cols.len());
        }
        let (mut lists, mut offsets) = (Vec::new(), Vec::new());
        for pos in rows.iter().flat_map(|&row| cols.iter().map(move |&col| Pos { row, col })) {
            let start = offsets.len();
            let around = Neighbors::new(pos, board.shape(), board.neighborhood(), board.wrap());
            offsets.extend(around.map(|to| padded.slot_at(to).wrapping_sub(padded.slot_at(pos))));
            lists.push(start..offsets.len());
        }
        let degree = lists.iter().map(Range::len).max().unwrap_or(0);
        Some(Self { padded, offsets, degree, row_classes, col_classes, lists })
    }

    /// The offsets of all slots, if they are the same and there are `N`.
    pub fn uniform<const N: usize>(&self) -> Option<[usize; N]> {
        self.offsets[..].try_into().ok().filter(|_| self.lists.is_empty())
    }

    /// Only for the slot of a position, or of a neighbour of one.
    #[inline]
    pub fn offsets(&self, slot: usize) -> &[usize] {
        if self.lists.is_empty() {
            return &self.offsets;
        }
        let Pos { row, col } = self.padded.pos_at(slot);
        let list = &self.lists[(self.row_classes[row] + self.col_classes[col]) as usize];
        &self.offsets[list.clone()]
    }
}
