use std::iter::FusedIterator;

use super::container::Grid;
use super::error::TopologyError;
use super::neighborhood::{Neighborhood, Offset, Wrap};
use super::pos::Pos;

/// The positions around one position of a [`Grid`]: never the position itself, and none twice.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Neighbors<'a> {
    center: Pos,
    rows: usize,
    cols: usize,
    wrap: Wrap,
    offsets: &'a [Offset],
    tried: usize,
}

impl<'a> Neighbors<'a> {
    #[inline]
    pub(crate) fn new(
        center: Pos,
        (rows, cols): (usize, usize),
        neighborhood: &'a Neighborhood,
        wrap: Wrap,
    ) -> Self {
        let inside = center.to_flat(rows, cols).is_some();
        let offsets = if inside { neighborhood.offsets_in_row(center.row) } else { &[] };
        Self { center, rows, cols, wrap, offsets, tried: 0 }
    }

    #[inline]
    fn target(&self, (down, right): Offset) -> Option<Pos> {
        let row = shift(self.center.row, down, self.rows, self.wrap.joins_rows())?;
        let col = shift(self.center.col, right, self.cols, self.wrap.joins_cols())?;
        Some(Pos { row, col })
    }

    /// Where each offset leads, repeats and all; `None` for over the edge.
    pub(crate) fn targets(self) -> impl Iterator<Item = Option<Pos>> {
        self.offsets.iter().map(move |&offset| self.target(offset))
    }

    /// On a short wrapped side, two offsets can meet, or one can come full circle.
    fn is_repeat(&self, pos: Pos, earlier: &[Offset]) -> bool {
        pos == self.center || earlier.iter().any(|&offset| self.target(offset) == Some(pos))
    }
}

#[inline]
fn shift(from: usize, by: isize, side: usize, wraps: bool) -> Option<usize> {
    let plain = from.checked_add_signed(by).filter(|&to| to < side);
    if plain.is_some() || !wraps {
        return plain;
    }
    let distance = by.unsigned_abs() % side;
    let forward = if by < 0 { side - distance } else { distance };
    Some(if forward < side - from { from + forward } else { forward - (side - from) })
}

impl Iterator for Neighbors<'_> {
    type Item = Pos;

    #[inline]
    fn next(&mut self) -> Option<Pos> {
        while let Some(&offset) = self.offsets.get(self.tried) {
            let earlier = &self.offsets[..self.tried];
            self.tried += 1;
            match self.target(offset) {
                Some(pos) if self.wrap == Wrap::None || !self.is_repeat(pos, earlier) => {
                    return Some(pos);
                }
                _ => {}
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
