//! Ways through the open cells of a board.

use std::iter::FusedIterator;

use super::board::Board;
use super::space_trait::{Cells, Space};
use crate::grid::{Border, Neighbors, Pos};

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

    /// The open cells around `pos`: never `pos` itself, and none twice. `pos` may be closed; if it is
    /// out of bounds there are none. Nothing is allocated.
    ///
    /// ```
    /// use gridcomb::{Board, Pos};
    ///
    /// assert!(Board::new(2, 2).neighbors((0, 0)).eq([Pos::new(0, 1), Pos::new(1, 0)]));
    /// ```
    #[inline]
    pub fn neighbors(&self, pos: impl Into<Pos>) -> BoardNeighbors<'_> {
        let around = Neighbors::new(pos.into(), self.shape(), self.neighborhood(), self.wrap());
        BoardNeighbors { board: self, around }
    }

    /// The open cells in the first and the last row and column, each once, in reading order. A wrap changes nothing.
    ///
    /// ```
    /// use gridcomb::{Board, Grid, Spread};
    ///
    /// let map: Grid<char> = "\
    /// ..##.
    /// .#.#.
    /// ..##.".parse()?;
    /// let water = Board::from_grid(&map, |&c| c == '.');
    /// let lakes = Spread::on(&water).run(water.border()).summary().unreached();
    /// assert_eq!(lakes, 1);
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    pub fn border(&self) -> BoardBorder<'_> {
        BoardBorder { board: self, edge: Border::of_shape(self.shape()) }
    }

    /// The index that each move from `pos` leads to; `None` for a closed cell or over the edge.
    pub(crate) fn steps(&self, pos: Pos) -> impl Iterator<Item = Option<usize>> {
        self.neighbors(pos).around.targets().map(|to| self.index_of(to?))
    }
}

/// The open cells around one position. Made by [`Board::neighbors`].
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct BoardNeighbors<'a> {
    board: &'a Board,
    around: Neighbors<'a>,
}

impl Iterator for BoardNeighbors<'_> {
    type Item = Pos;

    #[inline]
    fn next(&mut self) -> Option<Pos> {
        self.around.find(|&pos| self.board.contains(pos))
    }

    #[inline]
    fn fold<B, F: FnMut(B, Pos) -> B>(self, init: B, f: F) -> B {
        self.around.filter(|&pos| self.board.contains(pos)).fold(init, f)
    }
}

impl FusedIterator for BoardNeighbors<'_> {}

/// The open cells on a board's outer edge. Made by [`Board::border`].
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct BoardBorder<'a> {
    board: &'a Board,
    edge: Border,
}

impl Iterator for BoardBorder<'_> {
    type Item = Pos;

    fn next(&mut self) -> Option<Pos> {
        self.edge.find(|&pos| self.board.contains(pos))
    }
}

impl FusedIterator for BoardBorder<'_> {}
