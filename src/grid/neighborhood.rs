use std::sync::Arc;

use itertools::Itertools;

use super::error::TopologyError;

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
    /// let Neighborhood::Offsets(moves) = Neighborhood::from_offsets([(0, 2), (0, -2)])? else { panic!() };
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
    /// let leaps = [(1, 2), (2, 1), (1, -2), (2, -1)];
    /// let knight = Neighborhood::from_offsets(leaps.into_iter().flat_map(|(r, c)| [(r, c), (-r, -c)]))?;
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
    pub(super) fn offsets_in_row(&self, row: usize) -> &[Offset] {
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
    pub(super) fn joins_rows(self) -> bool {
        matches!(self, Self::Rows | Self::Both)
    }

    #[inline]
    pub(super) fn joins_cols(self) -> bool {
        matches!(self, Self::Cols | Self::Both)
    }
}
