use std::fmt;
use std::ops::Range;

/// Why a grid or a board of some shape cannot be made.
///
/// ```
/// let error = gridcomb::Grid::from_rows([vec![1], vec![2, 3]]).unwrap_err();
/// assert_eq!(error.to_string(), "row 1 has 2 cells, expected 1");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShapeError {
    /// The cells cannot be counted or do not fit in memory.
    #[non_exhaustive]
    TooLarge {
        /// The rows asked for.
        rows: usize,
        /// The columns asked for.
        cols: usize,
    },
    /// A row differs in length from the first.
    #[non_exhaustive]
    Ragged {
        /// The row, from 0.
        row: usize,
        /// The length of the first row.
        expected: usize,
        /// The length of this one.
        found: usize,
    },
    /// A flat list does not have rows × columns cells.
    #[non_exhaustive]
    WrongLength {
        /// Rows × columns.
        expected: usize,
        /// The length of the list.
        found: usize,
    },
    /// A range of rows or columns runs backward or past the edge.
    #[non_exhaustive]
    OutOfBounds {
        /// The rows asked for.
        rows: Range<usize>,
        /// The columns asked for.
        cols: Range<usize>,
        /// The grid's rows and columns.
        shape: (usize, usize),
    },
    /// [`Layers`](crate::Layers) would have 2³¹ cells or more.
    #[non_exhaustive]
    TooManyLayers {
        /// The layers asked for.
        layers: usize,
        /// The cells in each.
        cells: usize,
    },
}

impl fmt::Display for ShapeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge { rows, cols } => {
                write!(
                    f,
                    "{rows} x {cols} cells are too many: a grid must fit in memory, and a board has under 2^31"
                )
            }
            Self::Ragged { row, expected, found } => {
                write!(f, "row {row} has {found} cells, expected {expected}")
            }
            Self::WrongLength { expected, found } => {
                write!(f, "the shape takes {expected} cells, found {found}")
            }
            Self::OutOfBounds { rows, cols, shape: (height, width) } => {
                write!(f, "rows {rows:?} and columns {cols:?} are not within {height} x {width}")
            }
            Self::TooManyLayers { layers, cells } => {
                write!(
                    f,
                    "{layers} layers of {cells} cells are too many: a space has under 2^31 cells"
                )
            }
        }
    }
}

impl std::error::Error for ShapeError {}

/// Why cells cannot be joined as asked: adjacency must be symmetric.
///
/// ```
/// let error = gridcomb::Neighborhood::from_offsets([(0, 1)]).unwrap_err();
/// assert_eq!(error.to_string(), "the offset (0, 1) lacks its opposite");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TopologyError {
    /// An offset is listed without its negation.
    #[non_exhaustive]
    OneWayOffset {
        /// The offset, in rows and columns.
        offset: (isize, isize),
    },
    /// Hexagonal rows alternate, so an odd number of them cannot close into a ring.
    #[non_exhaustive]
    OddHexWrap {
        /// The number of rows.
        rows: usize,
    },
}

impl fmt::Display for TopologyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OneWayOffset { offset } => write!(f, "the offset {offset:?} lacks its opposite"),
            Self::OddHexWrap { rows } => {
                write!(f, "hex rows wrap only in an even number, found {rows}, which is odd")
            }
        }
    }
}

impl std::error::Error for TopologyError {}
