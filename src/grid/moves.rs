//! Moves across a grid: one step, a straight line, or the eight moves that cut no corner.

use std::iter::FusedIterator;

use super::container::Grid;
use super::pos::Pos;
use crate::util::pop_lowest;

/// The eight moves, as `(down, right)`. First come the four sides, clockwise from the top, and then
/// the corner that follows each of them.
const OCTILE: &[(isize, isize); 8] =
    &[(-1, 0), (0, 1), (1, 0), (0, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)];

impl<T> Grid<T> {
    /// The position one step from `pos`, by a [`Direction`](crate::Direction) or by
    /// `(down, right)`. `None` if that is beyond the edge.
    ///
    /// ```
    /// use gridcomb::{Direction, Grid, Pos};
    ///
    /// let grid = Grid::filled(2, 3, '.')?;
    /// assert_eq!(grid.step((0, 0), Direction::Up), None);
    /// assert_eq!(grid.step((0, 0), (1, 2)), Some(Pos::new(1, 2)));
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    #[inline]
    pub fn step(&self, pos: impl Into<Pos>, by: impl Into<(isize, isize)>) -> Option<Pos> {
        Some(pos.into().wrapping_offset(by.into()))
            .filter(|to| to.row < self.rows && to.col < self.cols)
    }

    /// The positions after `pos` in a straight line of [steps](Self::step), up to the edge. A step
    /// of `(0, 0)` leads to none. The ray does not borrow the grid.
    ///
    /// ```
    /// use gridcomb::{Direction, Grid, Pos};
    ///
    /// let rink: Grid<char> = "o...#.".parse()?;
    /// let slide = rink.ray((0, 0), Direction::Right).take_while(|&pos| rink[pos] != '#');
    /// assert_eq!(slide.last(), Some(Pos::new(0, 3)));
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    #[inline]
    pub fn ray(&self, pos: impl Into<Pos>, by: impl Into<(isize, isize)>) -> Ray {
        let by = by.into();
        let rows = if by == (0, 0) { 0 } else { self.rows };
        Ray { next: pos.into().wrapping_offset(by), by, rows, cols: self.cols }
    }

    /// Of the eight moves from `pos`, those that end on an open cell and cut no corner: a diagonal
    /// move needs both cells beside it to be open. Each comes with whether it is diagonal, and the
    /// straight ones come first.
    ///
    /// ```
    /// use gridcomb::{Grid, Pos};
    ///
    /// let map: Grid<char> = "\
    /// .#.
    /// ...
    /// ...".parse()?;
    /// let diagonal = map.octile_moves((1, 1), |&c| c == '.').filter(|&(_, is_diagonal)| is_diagonal);
    /// assert!(diagonal.map(|(to, _)| to).eq([Pos::new(2, 2), Pos::new(2, 0)]));
    /// # Ok::<(), gridcomb::ParseError>(())
    /// ```
    #[inline]
    #[doc(alias = "diagonal", alias = "corner cutting", alias = "king")]
    pub fn octile_moves(
        &self,
        pos: impl Into<Pos>,
        mut is_open: impl FnMut(&T) -> bool,
    ) -> OctileMoves {
        let from = pos.into();
        let mut open = 0;
        // One bit for each move, since a branch on each wall would often be mispredicted.
        for (bit, &by) in OCTILE.iter().enumerate() {
            open |= u64::from(self.get(from.wrapping_offset(by)).is_some_and(&mut is_open)) << bit;
        }
        let sides = open & 0b1111;
        let next_sides = sides >> 1 | sides << 3;
        OctileMoves { from, left: open & (sides | (sides & next_sides) << 4) }
    }
}

/// The positions in a straight line. Made by [`Grid::ray`].
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Ray {
    next: Pos,
    by: (isize, isize),
    rows: usize,
    cols: usize,
}

impl Iterator for Ray {
    type Item = Pos;

    #[inline]
    fn next(&mut self) -> Option<Pos> {
        let pos = self.next;
        pos.to_flat(self.rows, self.cols)?;
        self.next = pos.wrapping_offset(self.by);
        Some(pos)
    }
}

impl FusedIterator for Ray {}

/// The ends of some moves, each with whether it is diagonal. Made by [`Grid::octile_moves`].
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct OctileMoves {
    from: Pos,
    /// A bit for each move that is still to come.
    left: u64,
}

impl Iterator for OctileMoves {
    type Item = (Pos, bool);

    #[inline]
    fn next(&mut self) -> Option<(Pos, bool)> {
        let index = (self.left != 0).then(|| pop_lowest(&mut self.left))?;
        Some((self.from.wrapping_offset(OCTILE[index % 8]), index >= 4))
    }
}

impl FusedIterator for OctileMoves {}
