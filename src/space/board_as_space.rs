use super::board::Board;
use super::space_trait::{Cells, Space, Token};
use crate::grid::Pos;

impl Board {
    /// The open cells, in reading order.
    ///
    /// ```
    /// use gridcomb::{Board, Pos};
    ///
    /// assert!(Board::new(2, 1).cells().eq([Pos::new(0, 0), Pos::new(1, 0)]));
    /// ```
    pub fn cells(&self) -> Cells<'_, Self> {
        Space::cells(self)
    }
}

impl Space for Board {
    type Cell = Pos;

    #[inline]
    fn cell_count(&self) -> usize {
        self.cell_count()
    }

    #[inline]
    fn index_of(&self, pos: Pos) -> Option<usize> {
        self.index_at(pos)
    }

    #[inline]
    fn cell_at(&self, index: usize) -> Pos {
        self.pos_of(index)
    }

    #[inline]
    fn neighbors(&self, pos: Pos) -> impl Iterator<Item = Pos> {
        self.neighbors(pos)
    }

    #[inline]
    fn as_board(&self, _: Token) -> Option<&Board> {
        Some(self)
    }

    #[inline]
    fn as_pos(pos: Pos, _: Token) -> Option<Pos> {
        Some(pos)
    }

    #[inline]
    fn pos_as_cell(pos: Pos, _: Token) -> Option<Pos> {
        Some(pos)
    }
}
