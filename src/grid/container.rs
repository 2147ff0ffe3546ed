use std::fmt;
use std::ops::{Index, IndexMut};

use super::error::ShapeError;
use super::pos::Pos;

/// A rectangle of values, stored row by row. A side may be zero.
///
/// It is indexed by [`Pos`] or `(row, col)`. A column past the edge is out of bounds: it never
/// reads the next row. Grids compare by rows, then columns, then cells.
///
/// ```
/// use gridcomb::{Grid, Pos};
///
/// let mut map: Grid<char> = "..#\n.#.".parse()?;
/// map[(1, 0)] = '#';
/// assert_eq!(map.positions(|&c| c == '#').next(), Some(Pos::new(0, 2)));
/// assert_eq!(map.to_string(), "..#\n##.");
/// # Ok::<(), gridcomb::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid<T> {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    pub(crate) cells: Vec<T>,
}

impl<T> Grid<T> {
    /// Calls `cell` for each position, in reading order.
    ///
    /// ```
    /// let table = gridcomb::Grid::from_fn(2, 3, |pos| pos.row * pos.col)?;
    /// assert_eq!(table.as_slice(), [0, 0, 0, 0, 1, 2]);
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    ///
    /// # Errors
    /// If the cells do not fit in memory.
    pub fn from_fn(
        rows: usize,
        cols: usize,
        mut cell: impl FnMut(Pos) -> T,
    ) -> Result<Self, ShapeError> {
        let mut cells = Vec::new();
        cells
            .try_reserve_exact(area(rows, cols)?)
            .map_err(|_| ShapeError::TooLarge { rows, cols })?;
        // Without columns there is nothing to visit, however many rows there are.
        for row in (0..rows).take_while(|_| cols > 0) {
            cells.extend((0..cols).map(|col| cell(Pos { row, col })));
        }
        Ok(Self { rows, cols, cells })
    }

    /// Like [`from_fn`](Self::from_fn), for the shape of something that exists.
    #[inline]
    pub(crate) fn tabulate(rows: usize, cols: usize, cell: impl FnMut(Pos) -> T) -> Self {
        Self::from_fn(rows, cols, cell).expect("a grid of this shape fits in memory")
    }

    /// A grid with `value` in every cell.
    ///
    /// ```
    /// assert_eq!(gridcomb::Grid::filled(2, 2, '.')?.to_string(), "..\n..");
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    ///
    /// # Errors
    /// If the cells do not fit in memory.
    pub fn filled(rows: usize, cols: usize, value: T) -> Result<Self, ShapeError>
    where
        T: Clone,
    {
        Self::from_fn(rows, cols, |_| value.clone())
    }

    /// A grid of the given rows.
    ///
    /// ```
    /// assert_eq!(gridcomb::Grid::from_rows([[1, 2], [3, 4]])?[(1, 0)], 3);
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    ///
    /// # Errors
    /// If the rows differ in length.
    pub fn from_rows(
        rows: impl IntoIterator<Item: IntoIterator<Item = T>>,
    ) -> Result<Self, ShapeError> {
        let mut grid = Self::default();
        for (row, cells) in rows.into_iter().enumerate() {
            let before = grid.cells.len();
            grid.cells.extend(cells);
            let found = grid.cells.len() - before;
            if row > 0 && found != grid.cols {
                return Err(ShapeError::Ragged { row, expected: grid.cols, found });
            }
            grid.rows = row + 1;
            grid.cols = found;
        }
        Ok(grid)
    }

    /// A grid over cells in reading order; [`into_vec`](Self::into_vec) gives them back.
    ///
    /// ```
    /// let grid = gridcomb::Grid::from_vec(2, 2, vec![1, 2, 3, 4])?;
    /// assert_eq!(grid.shape(), (2, 2));
    /// assert_eq!(grid.into_vec(), [1, 2, 3, 4]);
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    ///
    /// # Errors
    /// If there are not `rows * cols` cells.
    pub fn from_vec(rows: usize, cols: usize, cells: Vec<T>) -> Result<Self, ShapeError> {
        let expected = area(rows, cols)?;
        let found = cells.len();
        if found != expected {
            return Err(ShapeError::WrongLength { expected, found });
        }
        Ok(Self { rows, cols, cells })
    }

    /// The cells in reading order, as for [`from_vec`](Self::from_vec).
    #[must_use]
    pub fn into_vec(self) -> Vec<T> {
        self.cells
    }

    /// The cells in reading order.
    #[must_use]
    pub fn as_slice(&self) -> &[T] {
        &self.cells
    }

    /// The number of rows.
    #[must_use]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[must_use]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The numbers of rows and of columns.
    #[must_use]
    pub fn shape(&self) -> (usize, usize) {
        (self.rows, self.cols)
    }

    /// The cell at `pos`, if it is within bounds.
    ///
    /// ```
    /// let grid = gridcomb::Grid::from_rows([[1, 2], [3, 4]])?;
    /// assert_eq!((grid.get((0, 1)), grid.get((0, 2))), (Some(&2), None));
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    #[inline]
    pub fn get(&self, pos: impl Into<Pos>) -> Option<&T> {
        self.cells.get(pos.into().to_flat(self.rows, self.cols)?)
    }

    /// Like [`get`](Self::get), to change the cell.
    #[inline]
    pub fn get_mut(&mut self, pos: impl Into<Pos>) -> Option<&mut T> {
        self.cells.get_mut(pos.into().to_flat(self.rows, self.cols)?)
    }

    /// A grid of the same shape, with `f` applied to each cell.
    ///
    /// ```
    /// let map: gridcomb::Grid<char> = ".#".parse()?;
    /// assert_eq!(map.map(|&c| c == '#').as_slice(), [false, true]);
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    pub fn map<U>(&self, f: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { rows: self.rows, cols: self.cols, cells: self.cells.iter().map(f).collect() }
    }

    #[inline]
    #[track_caller]
    fn flat_index(&self, pos: Pos) -> usize {
        let (rows, cols) = self.shape();
        let Some(index) = pos.to_flat(rows, cols) else { out_of_bounds(pos, rows, cols) };
        index
    }
}

/// It is kept out of line, so that a loop need not have the position ready for the message.
#[cold]
#[inline(never)]
#[track_caller]
fn out_of_bounds(pos: Pos, rows: usize, cols: usize) -> ! {
    panic!("{pos} is out of bounds of a {rows} x {cols} grid")
}

fn area(rows: usize, cols: usize) -> Result<usize, ShapeError> {
    rows.checked_mul(cols).ok_or(ShapeError::TooLarge { rows, cols })
}

impl<T> Default for Grid<T> {
    fn default() -> Self {
        Self { rows: 0, cols: 0, cells: Vec::new() }
    }
}

/// # Panics
/// If the position is out of bounds.
impl<T, P: Into<Pos>> Index<P> for Grid<T> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, pos: P) -> &T {
        &self.cells[self.flat_index(pos.into())]
    }
}

/// # Panics
/// If the position is out of bounds.
impl<T, P: Into<Pos>> IndexMut<P> for Grid<T> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, pos: P) -> &mut T {
        let index = self.flat_index(pos.into());
        &mut self.cells[index]
    }
}

/// One line a row, with no newline after the last. Cells are packed if each prints as one
/// character. Otherwise, and always with `{:#}`, they are aligned and set apart by spaces. A
/// precision applies to each cell.
///
/// ```
/// use gridcomb::Grid;
///
/// let digits = Grid::from_rows([[1, 2], [3, 4]])?;
/// assert_eq!(format!("{digits}"), "12\n34");
/// assert_eq!(format!("{digits:#}"), "1 2\n3 4");
/// assert_eq!(format!("{}", digits.map(|n| n * n)), " 1  4\n 9 16");
/// # Ok::<(), gridcomb::ShapeError>(())
/// ```
impl<T: fmt::Display> fmt::Display for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let precision = f.precision();
        let text = |cell: &T| {
            precision.map_or_else(|| cell.to_string(), |digits| format!("{cell:.digits$}"))
        };
        let Some(width) = self.iter().map(|cell| text(cell).chars().count()).max() else {
            return Ok(());
        };
        let gap = if width > 1 || f.alternate() { " " } else { "" };
        for (index, cell) in self.iter().enumerate() {
            let before = match index {
                0 => "",
                _ if index % self.cols == 0 => "\n",
                _ => gap,
            };
            write!(f, "{before}{:>width$}", text(cell))?;
        }
        Ok(())
    }
}
