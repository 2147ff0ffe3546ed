//! Ways through a grid.

use std::iter::{Enumerate, FusedIterator};
use std::ops::Range;
use std::slice;

use super::container::Grid;
use super::pos::Pos;
use crate::util::{impl_clone, impl_debug, set_bits};

impl<T> Grid<T> {
    /// The cells in reading order.
    ///
    /// ```
    /// assert_eq!(gridcomb::Grid::from_rows([[1, 2], [3, 4]])?.iter().sum::<i32>(), 10);
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    pub fn iter(&self) -> slice::Iter<'_, T> {
        self.cells.iter()
    }

    /// Like [`iter`](Self::iter), to change the cells.
    pub fn iter_mut(&mut self) -> slice::IterMut<'_, T> {
        self.cells.iter_mut()
    }

    /// Each position with its cell, in reading order.
    ///
    /// ```
    /// use gridcomb::{Grid, Pos};
    ///
    /// let heights = Grid::from_rows([[1, 2], [9, 4]])?;
    /// let peak = heights.indexed_iter().max_by_key(|&(_, height)| height);
    /// assert_eq!(peak, Some((Pos::new(1, 0), &9)));
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    #[doc(alias = "enumerate")]
    pub fn indexed_iter(&self) -> IndexedIter<'_, T> {
        IndexedIter { cells: self.cells.iter(), cols: self.cols, next: Pos::default() }
    }

    /// The rows, from the top.
    ///
    /// ```
    /// let grid = gridcomb::Grid::from_rows([[1, 2], [3, 4]])?;
    /// assert!(grid.iter_rows().eq([[1, 2], [3, 4]]));
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    pub fn iter_rows(&self) -> Rows<'_, T> {
        Rows { cells: &self.cells, cols: self.cols, left: 0..self.rows }
    }

    /// The positions of the cells that pass `test`, in reading order.
    ///
    /// ```
    /// use gridcomb::{Grid, Pos};
    ///
    /// let map: Grid<char> = ".S\nS.".parse()?;
    /// assert!(map.positions(|&c| c == 'S').eq([Pos::new(0, 1), Pos::new(1, 0)]));
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    pub fn positions<F: FnMut(&T) -> bool>(&self, test: F) -> Positions<'_, T, F> {
        Positions { cells: self.cells.iter().enumerate(), cols: self.cols, test }
    }

    /// The first position, in reading order, whose cell passes `test`.
    ///
    /// ```
    /// let map: gridcomb::Grid<char> = ".S\nS.".parse()?;
    /// assert_eq!(map.position(|&c| c == 'S'), Some(gridcomb::Pos::new(0, 1)));
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    #[doc(alias = "find")]
    pub fn position(&self, test: impl FnMut(&T) -> bool) -> Option<Pos> {
        self.positions(test).next()
    }

    /// The positions on the outer edge, each once, in reading order.
    ///
    /// ```
    /// let grid: gridcomb::Grid<char> = "abc\nd.e\nfgh".parse()?;
    /// assert_eq!(grid.border().map(|pos| grid[pos]).collect::<String>(), "abcdefgh");
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    pub fn border(&self) -> Border {
        Border::of_shape(self.shape())
    }
}

impl<T> IntoIterator for Grid<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.cells.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Grid<T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut Grid<T> {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

/// The positions of a grid, each with its cell. Made by [`Grid::indexed_iter`].
#[derive(Debug)]
#[must_use = "iterators are lazy"]
pub struct IndexedIter<'a, T> {
    cells: slice::Iter<'a, T>,
    cols: usize,
    next: Pos,
}

impl<'a, T> Iterator for IndexedIter<'a, T> {
    type Item = (Pos, &'a T);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let cell = self.cells.next()?;
        let pos = self.next;
        let ends_row = pos.col + 1 == self.cols;
        self.next =
            if ends_row { Pos::new(pos.row + 1, 0) } else { Pos::new(pos.row, pos.col + 1) };
        Some((pos, cell))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.cells.size_hint()
    }
}

impl<T> DoubleEndedIterator for IndexedIter<'_, T> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let cell = self.cells.next_back()?;
        let flat = self.next.row * self.cols + self.next.col + self.cells.len();
        Some((Pos::from_flat(flat, self.cols), cell))
    }
}

impl<T> ExactSizeIterator for IndexedIter<'_, T> {}
impl<T> FusedIterator for IndexedIter<'_, T> {}

impl_clone!([T] IndexedIter<'_, T> { cells, cols, next });

/// The rows of a grid, as slices. Made by [`Grid::iter_rows`].
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Rows<'a, T> {
    cells: &'a [T],
    cols: usize,
    left: Range<usize>,
}

impl<'a, T> Rows<'a, T> {
    fn row(&self, row: usize) -> &'a [T] {
        &self.cells[row * self.cols..][..self.cols]
    }
}

impl<'a, T> Iterator for Rows<'a, T> {
    type Item = &'a [T];

    fn next(&mut self) -> Option<&'a [T]> {
        self.nth(0)
    }

    fn nth(&mut self, n: usize) -> Option<&'a [T]> {
        self.left.nth(n).map(|row| self.row(row))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}

impl<T> DoubleEndedIterator for Rows<'_, T> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.left.next_back().map(|row| self.row(row))
    }
}

impl<T> ExactSizeIterator for Rows<'_, T> {}
impl<T> FusedIterator for Rows<'_, T> {}

/// The positions whose cells pass a test. Made by [`Grid::positions`].
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct Positions<'a, T, F> {
    cells: Enumerate<slice::Iter<'a, T>>,
    cols: usize,
    test: F,
}

impl<T, F: FnMut(&T) -> bool> Iterator for Positions<'_, T, F> {
    type Item = Pos;

    fn next(&mut self) -> Option<Pos> {
        let (index, _) = self.cells.find(|(_, cell)| (self.test)(cell))?;
        Some(Pos::from_flat(index, self.cols))
    }

    /// Tests 64 cells before it visits those that passed, since a branch on each would often be
    /// mispredicted.
    #[inline]
    fn fold<B, G: FnMut(B, Pos) -> B>(mut self, mut state: B, mut visit: G) -> B {
        let mut row = 0;
        let mut row_start = 0;
        while let Some((first, cell)) = self.cells.next() {
            let mut passed = u64::from((self.test)(cell));
            for (bit, (_, cell)) in (1..64).zip(&mut self.cells) {
                passed |= u64::from((self.test)(cell)) << bit;
            }
            for flat in set_bits(passed).map(|bit| first + bit) {
                if flat - row_start >= self.cols {
                    row = flat / self.cols;
                    row_start = row * self.cols;
                }
                state = visit(state, Pos::new(row, flat - row_start));
            }
        }
        state
    }
}

impl<T, F: FnMut(&T) -> bool> FusedIterator for Positions<'_, T, F> {}

impl_debug!([T, F] Positions<'_, T, F>);

/// The positions on a grid's outer edge. Made by [`Grid::border`].
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Border {
    rows: usize,
    cols: usize,
    next: Pos,
}

impl Border {
    pub(crate) fn of_shape((rows, cols): (usize, usize)) -> Self {
        Self { rows, cols, next: Pos::default() }
    }
}

impl Iterator for Border {
    type Item = Pos;

    fn next(&mut self) -> Option<Pos> {
        let pos = self.next;
        pos.to_flat(self.rows, self.cols)?;
        self.next = if pos.col + 1 == self.cols {
            Pos::new(pos.row + 1, 0)
        } else if pos.row == 0 || pos.row + 1 == self.rows {
            Pos::new(pos.row, pos.col + 1)
        } else {
            Pos::new(pos.row, self.cols - 1)
        };
        Some(pos)
    }
}

impl FusedIterator for Border {}
