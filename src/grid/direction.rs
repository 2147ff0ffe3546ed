//! The four directions on a grid, and their symbols.

use std::fmt;
use std::str::FromStr;

use smallvec::{SmallVec, smallvec};

/// One of the four ways to leave a cell by a side. `Up` leads toward row 0.
///
/// It parses from `^>v<`, `URDL` or `NESW`, in either case. It prints as an arrow, or with `{:#}`
/// as one of `URDL`.
///
/// ```
/// use gridcomb::Direction;
///
/// let heading: Direction = "N".parse()?;
/// assert_eq!(heading.turn_right(), Direction::try_from('>')?);
/// assert_eq!(format!("{heading} {heading:#}"), "^ U");
/// assert_eq!(<(isize, isize)>::from(heading), (-1, 0));
/// # Ok::<(), gridcomb::DirectionError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[doc(alias = "heading", alias = "facing", alias = "compass")]
pub enum Direction {
    /// North: one row less.
    Up,
    /// East: one column more.
    Right,
    /// South: one row more.
    Down,
    /// West: one column less.
    Left,
}

/// The arrow, the letter and the compass point of each direction, in the order of `ALL`.
const SYMBOLS: [[char; 3]; 4] =
    [['^', 'U', 'N'], ['>', 'R', 'E'], ['v', 'D', 'S'], ['<', 'L', 'W']];

impl Direction {
    /// All four, clockwise from `Up`. A direction's place here is `direction as usize`.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// The direction after a quarter turn counterclockwise.
    #[inline]
    #[must_use]
    pub const fn turn_left(self) -> Self {
        Self::from_index(self as usize + 3)
    }

    /// The direction after a quarter turn clockwise.
    #[inline]
    #[must_use]
    pub const fn turn_right(self) -> Self {
        Self::from_index(self as usize + 1)
    }

    /// The direction after half a turn.
    #[inline]
    #[must_use]
    pub const fn opposite(self) -> Self {
        Self::from_index(self as usize + 2)
    }

    /// The direction so many quarter turns clockwise from `Up`.
    #[inline]
    pub(crate) const fn from_index(index: usize) -> Self {
        match index % 4 {
            0 => Self::Up,
            1 => Self::Right,
            2 => Self::Down,
            _ => Self::Left,
        }
    }
}

/// The step as `(down, right)`.
impl From<Direction> for (isize, isize) {
    #[inline]
    fn from(direction: Direction) -> Self {
        // An array by value would be copied to the stack for each look-up.
        const STEPS: &[(isize, isize); 4] = &[(-1, 0), (0, 1), (1, 0), (0, -1)];
        STEPS[direction as usize]
    }
}

impl TryFrom<char> for Direction {
    type Error = DirectionError;

    fn try_from(symbol: char) -> Result<Self, DirectionError> {
        let has_symbol = |direction: &Self| {
            SYMBOLS[*direction as usize].iter().any(|known| known.eq_ignore_ascii_case(&symbol))
        };
        Self::ALL.into_iter().find(has_symbol).ok_or_else(|| DirectionError(smallvec![symbol]))
    }
}

impl FromStr for Direction {
    type Err = DirectionError;

    fn from_str(text: &str) -> Result<Self, DirectionError> {
        text.trim().parse::<char>().map_err(|_| DirectionError(text.chars().collect()))?.try_into()
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        SYMBOLS[*self as usize][usize::from(f.alternate())].fmt(f)
    }
}

/// Some text is not the symbol of a [`Direction`].
///
/// ```
/// let error = gridcomb::Direction::try_from('x').unwrap_err();
/// assert_eq!(error.to_string(), r#"expected a direction, one of ^>v<, URDL or NESW, found "x""#);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DirectionError(
    // One symbol stays off the heap, since a solver may try every cell of a map.
    SmallVec<[char; 4]>,
);

impl fmt::Display for DirectionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found: String = self.0.iter().collect();
        write!(f, "expected a direction, one of ^>v<, URDL or NESW, found {found:?}")
    }
}

impl std::error::Error for DirectionError {}
