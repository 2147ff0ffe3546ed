use std::iter::FusedIterator;

use super::container::Grid;
use super::error::TopologyError;
use super::neighborhood::{Neighborhood, Offset, Wrap};
use super::pos::Pos;

/// The positions around one position of a [`Grid`]: never the position itself, and none twice.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Neighbors<'a> {
    around: Surroundings<'a>,
    tried: usize,
    /// Whether every offset is known to stay within the edges. The compiler then makes a copy of the caller's loop
    /// that is unrolled, and tests nothing.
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
    /// Where an offset leads, which may be out of bounds.
    #[inline]
    fn unchecked_target(self, (down, right): Offset) -> Pos {
        Pos::new(
            self.center.row.wrapping_add_signed(down),
            self.center.col.wrapping_add_signed(right),
        )
    }

    fn target(self, (down, right): Offset) -> Option<Pos> {
        let row = shift(self.center.row, down, self.rows, self.wrap.joins_rows())?;
        let col = shift(self.center.col, right, self.cols, self.wrap.joins_cols())?;
        Some(Pos { row, col })
    }

    /// Where the offset at `index` leads, unless that is a repeat. On a short wrapped side, two offsets can meet, or
    /// one can come full circle.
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
        // A position out of bounds gets an empty grid instead of no offsets. The offsets then stay a constant, over
        // which the compiler unrolls the caller's loop.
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

    /// Where each offset leads, repeats and all; `None` for over the edge.
    pub(crate) fn targets(self) -> impl Iterator<Item = Option<Pos>> {
        self.around.offsets.iter().map(move |&offset| self.around.target(offset))
    }

    #[inline]
    fn try_offset(&mut self, index: usize) -> Option<Pos> {
        let pos = self.around.unchecked_target(self.around.offsets[index]);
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
            return Some(self.around.unchecked_target(offset));
        }
        while self.tried < self.around.offsets.len() {
            self.tried += 1;
            if let Some(pos) = self.try_offset(self.tried - 1) {
                return Some(pos);
            }
        }
        None
    }

    #[inline]
    fn fold<B, F: FnMut(B, Pos) -> B>(mut self, mut state: B, mut visit: F) -> B {
        for index in self.tried..self.around.offsets.len() {
            if let Some(pos) = self.try_offset(index) {
                state = visit(state, pos);
            }
        }
        state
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
