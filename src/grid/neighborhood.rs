//! Which cells touch a cell, and the iterator over them.

use std::iter::FusedIterator;
use std::sync::Arc;

use itertools::Itertools;

use super::container::Grid;
use super::error::TopologyError;
use super::pos::Pos;

pub(super) type Offset = (isize, isize);

/// Which cells touch a cell.
///
/// ```text
///   Four       Eight      Hex (odd rows are shifted right)
///   . x .      x x x      . x x .
///   x o x      x o x       x o x .
///   . x .      x x x      . x x .
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Neighborhood {
    /// The cells that share a side.
    #[default]
    Four,
    /// The cells that share a side or a corner.
    Eight,
    /// Hexagons, with odd rows shifted half a cell to the right.
    Hex,
    /// Any symmetric moves; made by [`from_offsets`](Self::from_offsets).
    Offsets(Offsets),
}

/// A checked list of moves inside [`Neighborhood::Offsets`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Offsets(Arc<[Offset]>);

impl Offsets {
    pub(crate) fn new(offsets: impl IntoIterator<Item = Offset>) -> Result<Self, TopologyError> {
        let offsets: Arc<[Offset]> =
            offsets.into_iter().filter(|&offset| offset != (0, 0)).sorted().dedup().collect();
        let has_opposite = |&(row, col): &Offset| {
            let opposite = row.checked_neg().zip(col.checked_neg());
            opposite.is_some_and(|opposite| offsets.binary_search(&opposite).is_ok())
        };
        match offsets.iter().find(|offset| !has_opposite(offset)) {
            Some(&offset) => Err(TopologyError::OneWayOffset { offset }),
            None => Ok(Self(offsets)),
        }
    }

    /// The `(row, column)` offsets, sorted.
    ///
    /// ```
    /// use gridcomb::Neighborhood;
    ///
    /// let leaps = Neighborhood::from_offsets([(0, 2), (0, -2)])?;
    /// let Neighborhood::Offsets(moves) = leaps else { panic!() };
    /// assert_eq!(moves.as_slice(), [(0, -2), (0, 2)]);
    /// # Ok::<(), gridcomb::TopologyError>(())
    /// ```
    #[must_use]
    pub fn as_slice(&self) -> &[(isize, isize)] {
        &self.0
    }
}

impl Neighborhood {
    /// The neighbourhood of the given `(row, column)` offsets. Repeats and `(0, 0)` are dropped.
    ///
    /// ```
    /// use gridcomb::{Board, Neighborhood};
    ///
    /// let leaps = [(1, 2), (2, 1), (1, -2), (2, -1)].map(|(r, c)| [(r, c), (-r, -c)]);
    /// let knight = Neighborhood::from_offsets(leaps.concat())?;
    /// let chessboard = Board::new(8, 8).with_neighborhood(knight)?;
    /// assert_eq!(chessboard.neighbors((0, 0)).count(), 2);
    /// # Ok::<(), gridcomb::TopologyError>(())
    /// ```
    ///
    /// # Errors
    /// If an offset's negation is missing.
    pub fn from_offsets(
        offsets: impl IntoIterator<Item = (isize, isize)>,
    ) -> Result<Self, TopologyError> {
        Offsets::new(offsets).map(Self::Offsets)
    }

    #[inline]
    pub(crate) fn offsets_in_row(&self, row: usize) -> &[Offset] {
        match self {
            Self::Four => &[(-1, 0), (0, -1), (0, 1), (1, 0)],
            Self::Eight => &[(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)],
            Self::Hex if row.is_multiple_of(2) => {
                &[(-1, -1), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 0)]
            }
            Self::Hex => &[(-1, 0), (-1, 1), (0, -1), (0, 1), (1, 0), (1, 1)],
            Self::Offsets(offsets) => &offsets.0,
        }
    }

    /// The neighbours of a cell that is far from every edge.
    pub(crate) fn degree(&self) -> usize {
        self.offsets_in_row(0).len()
    }

    #[inline]
    pub(crate) fn check_wrap(&self, wrap: Wrap, rows: usize) -> Result<(), TopologyError> {
        if matches!(self, Self::Hex) && wrap.joins_rows() && !rows.is_multiple_of(2) {
            return Err(TopologyError::OddHexWrap { rows });
        }
        Ok(())
    }
}

/// Which edges of a grid are joined.
///
/// ```
/// use gridcomb::{Board, Pos, Wrap};
///
/// let ring = Board::new(1, 5).with_wrap(Wrap::Cols)?;
/// assert!(ring.neighbors((0, 0)).eq([Pos::new(0, 4), Pos::new(0, 1)]));
/// # Ok::<(), gridcomb::TopologyError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Wrap {
    /// A plain rectangle.
    #[default]
    None,
    /// The last row touches the first.
    Rows,
    /// The last column touches the first.
    Cols,
    /// A torus.
    Both,
}

impl Wrap {
    #[inline]
    pub(crate) fn joins_rows(self) -> bool {
        matches!(self, Self::Rows | Self::Both)
    }

    #[inline]
    pub(crate) fn joins_cols(self) -> bool {
        matches!(self, Self::Cols | Self::Both)
    }
}

/// The positions around one position of a [`Grid`]: never the position itself, and none twice.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Neighbors<'a> {
    around: Surroundings<'a>,
    tried: usize,
    /// Whether every offset is known to stay within the edges. The compiler then makes a copy of
    /// the caller's loop that is unrolled, and tests nothing.
    is_interior: bool,
    /// Whether an offset has gone round a joined edge. Only from then on can a position come twice.
    has_wrapped: bool,
}

#[derive(Clone, Copy, Debug)]
struct Surroundings<'a> {
    center: Pos,
    rows: usize,
    cols: usize,
    wrap: Wrap,
    offsets: &'a [Offset],
}

impl Surroundings<'_> {
    fn target(self, (down, right): Offset) -> Option<Pos> {
        let row = shift(self.center.row, down, self.rows, self.wrap.joins_rows())?;
        let col = shift(self.center.col, right, self.cols, self.wrap.joins_cols())?;
        Some(Pos { row, col })
    }

    /// Where the offset at `index` leads, unless that is a repeat. On a short wrapped side, two
    /// offsets can meet, or one can come full circle.
    #[cold]
    fn new_target(self, index: usize) -> Option<Pos> {
        let pos = self.target(self.offsets[index])?;
        let was_met =
            self.offsets[..index].iter().any(|&earlier| self.target(earlier) == Some(pos));
        (pos != self.center && !was_met).then_some(pos)
    }
}

fn shift(from: usize, by: isize, side: usize, wraps: bool) -> Option<usize> {
    let plain = from.checked_add_signed(by).filter(|&to| to < side);
    if plain.is_some() || !wraps {
        return plain;
    }
    let distance = by.unsigned_abs() % side;
    let forward = if by < 0 { side - distance } else { distance };
    Some(if forward < side - from { from + forward } else { forward - (side - from) })
}

impl<'a> Neighbors<'a> {
    #[inline]
    pub(crate) fn new(
        center: Pos,
        (rows, cols): (usize, usize),
        neighborhood: &'a Neighborhood,
        wrap: Wrap,
    ) -> Self {
        let is_interior = !matches!(neighborhood, Neighborhood::Offsets(_))
            && center.row.wrapping_sub(1) < rows.saturating_sub(2)
            && center.col.wrapping_sub(1) < cols.saturating_sub(2);
        // A position out of bounds gets an empty grid instead of no offsets. The offsets then stay
        // a constant, over which the compiler unrolls the caller's loop.
        let is_inside = center.row < rows && center.col < cols;
        let rows = if is_inside { rows } else { 0 };
        let wrap = if is_inside { wrap } else { Wrap::None };
        let offsets = neighborhood.offsets_in_row(center.row);
        Self {
            around: Surroundings { center, rows, cols, wrap, offsets },
            tried: 0,
            is_interior,
            has_wrapped: false,
        }
    }

    /// Where each offset leads, with any repeats. One that leads over the edge gives `None`.
    pub(crate) fn targets(self) -> impl Iterator<Item = Option<Pos>> {
        self.around.offsets.iter().map(move |&offset| self.around.target(offset))
    }

    #[inline]
    fn try_offset(&mut self, index: usize) -> Option<Pos> {
        let pos = self.around.center.wrapping_offset(self.around.offsets[index]);
        let plain = (pos.row < self.around.rows && pos.col < self.around.cols).then_some(pos);
        if self.around.wrap == Wrap::None {
            return plain;
        }
        self.has_wrapped |= plain.is_none();
        if self.has_wrapped { self.around.new_target(index) } else { plain }
    }
}

impl Iterator for Neighbors<'_> {
    type Item = Pos;

    #[inline]
    fn next(&mut self) -> Option<Pos> {
        if self.is_interior {
            let &offset = self.around.offsets.get(self.tried)?;
            self.tried += 1;
            return Some(self.around.center.wrapping_offset(offset));
        }
        while self.tried < self.around.offsets.len() {
            self.tried += 1;
            if let Some(pos) = self.try_offset(self.tried - 1) {
                return Some(pos);
            }
        }
        None
    }
}

impl FusedIterator for Neighbors<'_> {}

impl<T> Grid<T> {
    /// The positions that share a side with `pos`, in reading order; none if it is out of bounds.
    /// Nothing is allocated.
    ///
    /// ```
    /// let grid: gridcomb::Grid<char> = "abc\ndef".parse()?;
    /// assert_eq!(grid.neighbors((0, 1)).map(|pos| grid[pos]).collect::<String>(), "ace");
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    #[inline]
    pub fn neighbors(&self, pos: impl Into<Pos>) -> Neighbors<'static> {
        Neighbors::new(pos.into(), self.shape(), &Neighborhood::Four, Wrap::None)
    }

    /// Like [`neighbors`](Self::neighbors), for any neighbourhood and wrap. They come in the
    /// reading order of their offsets.
    ///
    /// ```
    /// use gridcomb::{Grid, Neighborhood, Wrap};
    ///
    /// let life = Grid::filled(5, 5, false)?;
    /// assert_eq!(life.neighbors_in((0, 0), &Neighborhood::Eight, Wrap::Both)?.count(), 8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If an odd number of hex rows is to wrap.
    #[inline]
    pub fn neighbors_in<'a>(
        &self,
        pos: impl Into<Pos>,
        neighborhood: &'a Neighborhood,
        wrap: Wrap,
    ) -> Result<Neighbors<'a>, TopologyError> {
        neighborhood.check_wrap(wrap, self.rows())?;
        Ok(Neighbors::new(pos.into(), self.shape(), neighborhood, wrap))
    }
}
