//! Shapes, and new grids from old: pad, crop, rotate and flip. Each costs O(cells).

use std::ops::{Bound, Range, RangeBounds};

use itertools::Itertools;

use super::container::Grid;
use super::error::ShapeError;
use super::pos::Pos;

impl Grid<bool> {
    /// A picture of a set of cells: the least rectangle around them, true where they are. No cells
    /// give an empty grid.
    ///
    /// ```
    /// let corner = gridcomb::Grid::from_positions([(5, 7), (6, 7), (6, 8)])?;
    /// assert_eq!(corner.map(|&held| if held { '#' } else { '.' }).to_string(), "#.\n##");
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    ///
    /// # Errors
    /// If the rectangle does not fit in memory.
    pub fn from_positions(cells: impl IntoIterator<Item: Into<Pos>>) -> Result<Self, ShapeError> {
        let cells: Vec<Pos> = cells.into_iter().map(Into::into).collect();
        let extent = |along: fn(&Pos) -> usize| {
            let ends = cells.iter().map(along).minmax().into_option();
            ends.map_or((0, 0), |(first, last)| (first, (last - first).saturating_add(1)))
        };
        let (top, rows) = extent(|pos| pos.row);
        let (left, cols) = extent(|pos| pos.col);
        let mut shape = Self::filled(rows, cols, false)?;
        for pos in cells {
            shape[(pos.row - top, pos.col - left)] = true;
        }
        Ok(shape)
    }
}

/// These move square cells. To turn hex cells, use a [`Polyform`](crate::Polyform) or a
/// [`Symmetry`](crate::Symmetry).
impl<T: Clone> Grid<T> {
    /// The grid inside a frame of `value`, `width` cells thick. Hex cells keep their neighbours if
    /// the width is even.
    ///
    /// ```
    /// let dot: gridcomb::Grid<char> = "o".parse()?;
    /// assert_eq!(dot.pad(1, '#')?.to_string(), "###\n#o#\n###");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the cells do not fit in memory.
    pub fn pad(&self, width: usize, value: T) -> Result<Self, ShapeError> {
        let grow = |side: usize| side.saturating_add(width).saturating_add(width);
        let mut padded = Self::filled(grow(self.rows), grow(self.cols), value)?;
        for (pos, cell) in self.indexed_iter() {
            padded[(pos.row + width, pos.col + width)].clone_from(cell);
        }
        Ok(padded)
    }

    /// The part within the given rows and columns. Hex cells keep their neighbours if the first row
    /// is even.
    ///
    /// ```
    /// let grid: gridcomb::Grid<char> = "abc\ndef".parse()?;
    /// assert_eq!(grid.crop(.., 1..)?.to_string(), "bc\nef");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a range runs backward or past the edge.
    pub fn crop(
        &self,
        rows: impl RangeBounds<usize>,
        cols: impl RangeBounds<usize>,
    ) -> Result<Self, ShapeError> {
        let rows = half_open(&rows, self.rows);
        let cols = half_open(&cols, self.cols);
        let fits = |range: &Range<usize>, side| range.start <= range.end && range.end <= side;
        if !fits(&rows, self.rows) || !fits(&cols, self.cols) {
            return Err(ShapeError::OutOfBounds { rows, cols, shape: self.shape() });
        }
        Ok(self.gather(rows.len(), cols.len(), |pos| (rows.start + pos.row, cols.start + pos.col)))
    }

    /// The grid turned a quarter clockwise. This is for square cells only.
    ///
    /// ```
    /// let grid: gridcomb::Grid<char> = "ab\ncd".parse()?;
    /// assert_eq!(grid.rotate_clockwise().to_string(), "ca\ndb");
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    #[must_use = "this returns a new grid"]
    pub fn rotate_clockwise(&self) -> Self {
        self.gather(self.cols, self.rows, |pos| (self.rows - 1 - pos.col, pos.row))
    }

    /// The grid turned a quarter counterclockwise. This is for square cells only.
    ///
    /// ```
    /// let grid: gridcomb::Grid<char> = "ab\ncd".parse()?;
    /// assert_eq!(grid.rotate_counterclockwise().to_string(), "bd\nac");
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    #[must_use = "this returns a new grid"]
    pub fn rotate_counterclockwise(&self) -> Self {
        self.gather(self.cols, self.rows, |pos| (pos.col, self.cols - 1 - pos.row))
    }

    /// The grid upside down: its rows in reverse order. Hex cells keep their neighbours if the
    /// number of rows is odd.
    ///
    /// ```
    /// let grid: gridcomb::Grid<char> = "ab\ncd".parse()?;
    /// assert_eq!(grid.flip_rows().to_string(), "cd\nab");
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    #[must_use = "this returns a new grid"]
    pub fn flip_rows(&self) -> Self {
        self.gather(self.rows, self.cols, |pos| (self.rows - 1 - pos.row, pos.col))
    }

    /// The grid in a mirror: its columns in reverse order. This is for square cells only.
    ///
    /// ```
    /// let grid: gridcomb::Grid<char> = "ab\ncd".parse()?;
    /// assert_eq!(grid.flip_cols().to_string(), "ba\ndc");
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    #[must_use = "this returns a new grid"]
    pub fn flip_cols(&self) -> Self {
        self.gather(self.rows, self.cols, |pos| (pos.row, self.cols - 1 - pos.col))
    }

    /// The grid with rows and columns swapped. This is for square cells only.
    ///
    /// ```
    /// let grid: gridcomb::Grid<char> = "ab\ncd".parse()?;
    /// assert_eq!(grid.transpose().to_string(), "ac\nbd");
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    #[must_use = "this returns a new grid"]
    pub fn transpose(&self) -> Self {
        self.gather(self.cols, self.rows, |pos| (pos.col, pos.row))
    }

    /// The grid turned clockwise by 0, 1, 2 and 3 quarters, and then each of those in a
    /// [mirror](Self::flip_cols). Pictures of square cells that differ only by turns and mirrors
    /// have the same least one. For a set of cells, a [`Polyform`](crate::Polyform) is far quicker.
    ///
    /// ```
    /// let [tile, turned]: [gridcomb::Grid<char>; 2] = ["ab\ncd".parse()?, "db\nca".parse()?];
    /// assert_eq!(tile.symmetries().iter().min(), turned.symmetries().iter().min());
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    #[must_use = "this returns new grids"]
    pub fn symmetries(&self) -> [Self; 8] {
        let mut turned = self.rotate_counterclockwise();
        std::array::from_fn(|image| {
            turned = turned.rotate_clockwise();
            if image < 4 { turned.clone() } else { turned.flip_cols() }
        })
    }

    fn gather(&self, rows: usize, cols: usize, source: impl Fn(Pos) -> (usize, usize)) -> Self {
        Self::tabulate(rows, cols, |pos| self[source(pos)].clone())
    }
}

fn half_open(range: &impl RangeBounds<usize>, side: usize) -> Range<usize> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(&before) => before.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&last) => last.saturating_add(1),
        Bound::Excluded(&end) => end,
        Bound::Unbounded => side,
    };
    start..end
}
