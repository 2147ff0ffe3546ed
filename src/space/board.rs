use std::fmt;
use std::iter::FusedIterator;
use std::sync::Arc;

use super::MAX_CELLS;
use super::open_cells::OpenCells;
use crate::grid::{Border, Grid, Neighborhood, Neighbors, Pos, ShapeError, TopologyError, Wrap};
use crate::util::first_bits;

/// A rectangle of open and closed cells, with a [`Neighborhood`] and a [`Wrap`]: by default four
/// neighbours and none. Open cells are indexed in reading order.
///
/// ```
/// use gridcomb::{Board, Grid, Neighborhood};
///
/// let map: Grid<char> = "\
/// .#.
/// #..".parse()?;
/// let board = Board::from_grid(&map, |&c| c != '#');
/// assert_eq!(board.neighbors((0, 0)).count(), 0);
/// assert_eq!(board.with_neighborhood(Neighborhood::Eight)?.neighbors((0, 0)).count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board {
    rows: usize,
    cols: usize,
    neighborhood: Neighborhood,
    wrap: Wrap,
    /// It is `None` while every cell is open, so that an index is a flat position.
    open: Option<Arc<OpenCells>>,
}

impl Board {
    /// A board with every cell open. It takes O(1) time and memory.
    ///
    /// ```
    /// assert_eq!(gridcomb::Board::new(5, 5).cell_count(), 25);
    /// ```
    ///
    /// # Panics
    /// If it has 2³¹ cells or more. For sizes from outside, use [`try_new`](Self::try_new).
    #[must_use]
    #[track_caller]
    pub fn new(rows: usize, cols: usize) -> Self {
        match Self::try_new(rows, cols) {
            Ok(board) => board,
            Err(error) => panic!("{error}"),
        }
    }

    /// Like [`new`](Self::new), without the panic.
    ///
    /// ```
    /// assert!(gridcomb::Board::try_new(100_000, 100_000).is_err());
    /// ```
    ///
    /// # Errors
    /// If it has 2³¹ cells or more.
    pub fn try_new(rows: usize, cols: usize) -> Result<Self, ShapeError> {
        if rows.checked_mul(cols).is_none_or(|cells| cells > MAX_CELLS) {
            return Err(ShapeError::TooLarge { rows, cols });
        }
        Ok(Self { rows, cols, neighborhood: Neighborhood::Four, wrap: Wrap::None, open: None })
    }

    /// A board of the grid's shape, open where `is_open` holds.
    ///
    /// ```
    /// let map: gridcomb::Grid<char> = ".#.".parse()?;
    /// assert_eq!(gridcomb::Board::from_grid(&map, |&c| c == '.').cell_count(), 2);
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    ///
    /// # Panics
    /// If the grid has 2³¹ cells or more.
    ///
    /// # Complexity
    /// O(cells) time, and a bit of memory for each cell. The first look-up by index adds 8 bytes a
    /// cell, or half a bit on a board of more than 2²⁴.
    #[track_caller]
    pub fn from_grid<T>(grid: &Grid<T>, mut is_open: impl FnMut(&T) -> bool) -> Self {
        let whole = Self::new(grid.rows(), grid.cols());
        let cells = grid.as_slice();
        whole.with_open(OpenCells::from_flags(cells.len(), |first, flags| {
            for (flag, cell) in flags.iter_mut().zip(&cells[first..]) {
                *flag = is_open(cell).into();
            }
        }))
    }

    /// A board that is open where `is_open` holds, which is asked in reading order.
    ///
    /// ```
    /// let triangle = gridcomb::Board::from_fn(4, 4, |pos| pos.col <= pos.row)?;
    /// assert_eq!(triangle.cell_count(), 10);
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    ///
    /// # Errors
    /// If it has 2³¹ cells or more.
    ///
    /// # Complexity
    /// As for [`from_grid`](Self::from_grid).
    pub fn from_fn(
        rows: usize,
        cols: usize,
        mut is_open: impl FnMut(Pos) -> bool,
    ) -> Result<Self, ShapeError> {
        let whole = Self::try_new(rows, cols)?;
        Ok(whole.with_open(OpenCells::from_flags(rows * cols, |first, flags| {
            for (flag, flat) in flags.iter_mut().zip(first..) {
                *flag = is_open(Pos::from_flat(flat, cols)).into();
            }
        })))
    }

    pub(super) fn with_open(self, open: OpenCells) -> Self {
        let some_closed = open.count() < self.rows * self.cols;
        Self { open: some_closed.then(|| Arc::new(open)), ..self }
    }

    /// The board with another neighbourhood.
    ///
    /// ```
    /// use gridcomb::{Board, Neighborhood};
    ///
    /// let hexes = Board::new(3, 3).with_neighborhood(Neighborhood::Hex)?;
    /// assert_eq!(hexes.neighbors((1, 1)).count(), 6);
    /// # Ok::<(), gridcomb::TopologyError>(())
    /// ```
    ///
    /// # Errors
    /// If an odd number of hex rows would wrap.
    pub fn with_neighborhood(self, neighborhood: Neighborhood) -> Result<Self, TopologyError> {
        neighborhood.check_wrap(self.wrap, self.rows)?;
        Ok(Self { neighborhood, ..self })
    }

    /// The board with other edges joined.
    ///
    /// ```
    /// let torus = gridcomb::Board::new(3, 3).with_wrap(gridcomb::Wrap::Both)?;
    /// assert_eq!(torus.neighbors((0, 0)).count(), 4);
    /// # Ok::<(), gridcomb::TopologyError>(())
    /// ```
    ///
    /// # Errors
    /// If an odd number of hex rows would wrap.
    pub fn with_wrap(self, wrap: Wrap) -> Result<Self, TopologyError> {
        self.neighborhood.check_wrap(wrap, self.rows)?;
        Ok(Self { wrap, ..self })
    }

    /// The number of rows.
    #[must_use]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline]
    #[must_use]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The numbers of rows and of columns.
    ///
    /// ```
    /// assert_eq!(gridcomb::Board::new(2, 5).shape(), (2, 5));
    /// ```
    #[inline]
    #[must_use]
    pub fn shape(&self) -> (usize, usize) {
        (self.rows, self.cols)
    }

    /// Which cells touch a cell.
    #[inline]
    #[must_use]
    pub fn neighborhood(&self) -> &Neighborhood {
        &self.neighborhood
    }

    /// Which edges are joined.
    #[inline]
    #[must_use]
    pub fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// The number of open cells.
    #[inline]
    #[must_use]
    pub fn cell_count(&self) -> usize {
        self.open.as_ref().map_or(self.rows * self.cols, |open| open.count())
    }

    /// Whether `pos` is an open cell of the board.
    ///
    /// ```
    /// let board = gridcomb::Board::new(2, 2);
    /// assert!(board.contains((1, 1)) && !board.contains((0, 2)));
    /// ```
    #[inline]
    pub fn contains(&self, pos: impl Into<Pos>) -> bool {
        let flat = pos.into().to_flat(self.rows, self.cols);
        flat.is_some_and(|flat| self.open.as_ref().is_none_or(|open| open.contains(flat)))
    }

    /// The open cells around `pos`: never `pos` itself, and none twice. `pos` may be closed; if it
    /// is out of bounds there are none. Nothing is allocated.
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

    /// The open cells in the first and the last row and column, each once, in reading order. A wrap
    /// changes nothing.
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
        self.neighbors(pos).around.targets().map(|to| self.index_at(to?))
    }

    #[inline]
    pub(super) fn index_at(&self, pos: Pos) -> Option<usize> {
        let flat = pos.to_flat(self.rows, self.cols)?;
        self.open.as_ref().map_or(Some(flat), |open| open.index_of(flat))
    }

    #[inline]
    pub(super) fn pos_of(&self, index: usize) -> Pos {
        let count = self.cell_count();
        assert!(index < count, "no cell {index}: the board has {count} open cells");
        let flat = self.open.as_ref().map_or(index, |open| open.flat_of(index));
        Pos::from_flat(flat, self.cols)
    }

    /// All the rows, unless there is no column. A board without columns may have any number of
    /// rows.
    pub(crate) fn rows_with_cells(&self) -> std::ops::Range<usize> {
        0..if self.cols == 0 { 0 } else { self.rows }
    }

    /// The open cells of a row as bits, 64 columns to a word, with the first in the lowest bit.
    #[inline]
    pub(crate) fn row_words(&self, row: usize) -> impl Iterator<Item = u64> {
        (0..self.cols).step_by(64).map(move |col| {
            let [in_row] = first_bits(self.cols - col);
            in_row
                & self.open.as_ref().map_or(u64::MAX, |open| open.bits_from(row * self.cols + col))
        })
    }

    pub(crate) fn closed_cells(&self) -> impl Iterator<Item = Pos> {
        let flats = self.open.iter().flat_map(|open| open.closed());
        let inside = flats.take_while(|&flat| flat < self.rows * self.cols);
        inside.map(|flat| Pos::from_flat(flat, self.cols))
    }

    /// What the board itself allocates at the first look-up by index.
    pub(crate) fn numbering_bytes(&self) -> usize {
        self.open.as_ref().map_or(0, |open| open.numbering_bytes())
    }

    /// An upper bound on the steps between neighbours, in both directions.
    pub(super) fn most_arcs(&self) -> usize {
        self.cell_count().saturating_mul(self.neighborhood.degree().min(self.cell_count()))
    }
}

#[expect(
    clippy::missing_fields_in_debug,
    reason = "the closed cells say the same, and are shorter"
)]
impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Board")
            .field("rows", &self.rows)
            .field("cols", &self.cols)
            .field("neighborhood", &self.neighborhood)
            .field("wrap", &self.wrap)
            .field("closed", &self.closed_cells().collect::<Vec<_>>())
            .finish()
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
