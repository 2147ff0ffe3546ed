use std::fmt;

use super::direction::Direction;

/// A place on a grid. Row 0 is the top and column 0 the left; positions sort in reading order.
///
/// ```
/// use gridcomb::Pos;
///
/// assert_eq!(Pos::from((1, 2)), Pos { row: 1, col: 2 });
/// assert!(Pos::new(0, 9) < Pos::new(1, 0));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Pos {
    /// Counted from the top, from 0.
    pub row: usize,
    /// Counted from the left, from 0.
    pub col: usize,
}

impl Pos {
    /// A step above or left of a grid wraps round, and so lands beyond its far edge.
    #[inline]
    pub(crate) fn wrapping_offset(self, (down, right): (isize, isize)) -> Self {
        Self::new(self.row.wrapping_add_signed(down), self.col.wrapping_add_signed(right))
    }

    /// The position in the given row and column.
    #[inline]
    #[must_use]
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// The position `down` rows and `right` columns away, unless that is above row 0 or left of
    /// column 0. The far edges are for [`Grid::get`](crate::Grid::get) to check.
    ///
    /// ```
    /// use gridcomb::Pos;
    ///
    /// assert_eq!(Pos::new(0, 1).checked_offset(2, -1), Some(Pos::new(2, 0)));
    /// assert_eq!(Pos::new(0, 1).checked_offset(-1, 0), None);
    /// ```
    #[inline]
    #[must_use]
    pub fn checked_offset(self, down: isize, right: isize) -> Option<Self> {
        Some(Self::new(self.row.checked_add_signed(down)?, self.col.checked_add_signed(right)?))
    }

    /// The number of steps to `other` with four neighbours and no walls.
    ///
    /// ```
    /// assert_eq!(gridcomb::Pos::new(1, 5).manhattan((3, 2)), 2 + 3);
    /// ```
    #[inline]
    #[doc(alias = "taxicab", alias = "distance")]
    pub fn manhattan(self, other: impl Into<Self>) -> usize {
        let other = other.into();
        self.row.abs_diff(other.row).saturating_add(self.col.abs_diff(other.col))
    }

    /// The number of steps to `other` with eight neighbours and no walls.
    ///
    /// ```
    /// assert_eq!(gridcomb::Pos::new(1, 5).chebyshev((3, 2)), 3);
    /// ```
    #[inline]
    pub fn chebyshev(self, other: impl Into<Self>) -> usize {
        let other = other.into();
        self.row.abs_diff(other.row).max(self.col.abs_diff(other.col))
    }

    /// The direction of the step to `other`; `None` unless the two share a side.
    ///
    /// ```
    /// use gridcomb::{Direction, Pos};
    ///
    /// assert_eq!(Pos::new(1, 1).direction_to((0, 1)), Some(Direction::Up));
    /// assert_eq!(Pos::new(1, 1).direction_to((0, 0)), None);
    /// ```
    pub fn direction_to(self, other: impl Into<Self>) -> Option<Direction> {
        let other = other.into();
        Direction::ALL.into_iter().find(|&direction| {
            let (down, right) = direction.into();
            self.checked_offset(down, right) == Some(other)
        })
    }

    #[inline]
    pub(crate) fn from_flat(index: usize, cols: usize) -> Self {
        Self::new(index / cols, index % cols)
    }

    /// The row-major index, if the position lies within the shape.
    #[inline]
    pub(crate) fn to_flat(self, rows: usize, cols: usize) -> Option<usize> {
        (self.row < rows && self.col < cols).then(|| self.row * cols + self.col)
    }
}

impl From<(usize, usize)> for Pos {
    #[inline]
    fn from((row, col): (usize, usize)) -> Self {
        Self { row, col }
    }
}

impl From<&(usize, usize)> for Pos {
    #[inline]
    fn from(pair: &(usize, usize)) -> Self {
        Self::from(*pair)
    }
}

impl From<&Pos> for Pos {
    #[inline]
    fn from(pos: &Pos) -> Self {
        *pos
    }
}

impl From<Pos> for (usize, usize) {
    #[inline]
    fn from(pos: Pos) -> Self {
        (pos.row, pos.col)
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("({}, {})", self.row, self.col);
        // A precision is meant for floats beside the position, and `pad` would cut the text to it.
        if f.precision().is_some() { f.write_str(&text) } else { f.pad(&text) }
    }
}

impl fmt::Debug for Pos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
