//! The turns and mirrors of square and hex cells, and those that keep a board as it is.
//!
//! They are linear maps of *points*. A square cell's point is its position. For a hex cell, half of
//! the row is taken off the column, which gives the axial coordinates, where all rows are alike:
//!
//! ```text
//!   0 1 2       The second coordinate of each cell, on a hex board of three columns.
//!    0 1 2
//!  -1 0 1
//! ```

use itertools::Itertools;
use smallvec::SmallVec;

use super::board::Board;
use crate::grid::{Neighborhood, Pos};

/// Points sort in reading order, as positions do.
pub(super) type Point = [i64; 2];
pub(super) type Points = SmallVec<[Point; 16]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Lattice {
    Square,
    Hex,
}

impl Lattice {
    /// The turns in a full circle.
    pub fn turns(self) -> usize {
        if self == Self::Hex { 6 } else { 4 }
    }

    /// The point after one turn clockwise. To swap its coordinates is a mirror of either lattice.
    #[inline]
    pub fn turn(self, [down, right]: Point) -> Point {
        [if self == Self::Hex { right + down } else { right }, -down]
    }

    #[inline]
    pub fn point(self, pos: Pos) -> Point {
        let [row, col] = [pos.row, pos.col].map(|along| (along as u64).cast_signed());
        [row, col.wrapping_sub(self.skew(row))]
    }

    /// A point above or left of the grid wraps round, and so lands beyond its far edge.
    #[inline]
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "it is meant to wrap"
    )]
    pub fn pos(self, [row, right]: Point) -> Pos {
        Pos::new(row as usize, right.wrapping_add(self.skew(row)) as usize)
    }

    #[inline]
    fn skew(self, row: i64) -> i64 {
        if self == Self::Hex { row >> 1 } else { 0 }
    }
}

/// A turn or a mirror that keeps a board as it is. Made by [`Board::symmetries`].
///
/// ```
/// use gridcomb::{Board, Pos};
///
/// let images = Board::new(2, 3).symmetries().into_iter().map(|symmetry| symmetry.apply((0, 0)));
/// assert!(images.eq([(0, 0), (1, 2), (0, 2), (1, 0)].map(Pos::from)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    lattice: Lattice,
    /// The images of a step down and of a step to the right.
    steps: [Point; 2],
    shift: Point,
}

impl Board {
    /// The turns and mirrors that keep the open cells and their neighbours: the turns clockwise
    /// from the identity, and then the mirrors. They go by the open cells, wherever those lie in
    /// the rectangle. Shifts round a wrapped board are not among them.
    ///
    /// ```
    /// use gridcomb::{Board, Grid, Neighborhood};
    ///
    /// let map: Grid<char> = "\
    /// .xx..
    /// xxx..
    /// .xx..".parse()?;
    /// let board = Board::from_grid(&map, |&c| c == 'x');
    /// assert_eq!(board.symmetries().len(), 2);
    /// // With its middle row shifted right, it is a hexagon.
    /// assert_eq!(board.with_neighborhood(Neighborhood::Hex)?.symmetries().len(), 12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Complexity
    /// O(cells + edges).
    #[must_use]
    #[doc(alias = "automorphisms", alias = "dihedral")]
    pub fn symmetries(&self) -> Vec<Symmetry> {
        let lattice =
            if *self.neighborhood() == Neighborhood::Hex { Lattice::Hex } else { Lattice::Square };
        let turned = |steps| {
            let turn = move |steps: &[Point; 2]| Some(steps.map(|step| lattice.turn(step)));
            std::iter::successors(Some(steps), turn).take(lattice.turns())
        };
        // An image can equal the board only if its first cell is shifted onto the board's first.
        let in_place = |steps| {
            let linear = Symmetry { lattice, steps, shift: [0, 0] };
            let points = || self.cells().map(|pos| lattice.point(pos));
            let firsts = points().next().zip(points().map(|point| linear.image(point)).min());
            let shift =
                firsts.map_or([0, 0], |(own, image)| [own[0] - image[0], own[1] - image[1]]);
            Symmetry { shift, ..linear }
        };
        let keeps = |symmetry: &Symmetry, pos: Pos| {
            let image = symmetry.apply(pos);
            let mut around: SmallVec<[Pos; 8]> = self.neighbors(image).collect();
            around.sort_unstable();
            let is_kept = |to| around.binary_search(&symmetry.apply(to)).is_ok();
            self.contains(image) && self.neighbors(pos).all(is_kept)
        };
        let all = turned([[1, 0], [0, 1]]).chain(turned([[0, 1], [1, 0]])).map(in_place);
        all.filter(|symmetry| self.cells().all(|pos| keeps(symmetry, pos))).collect()
    }
}

impl Symmetry {
    /// The image of `pos`. That of an open cell is open, and that of any other position is not.
    #[inline]
    pub fn apply(&self, pos: impl Into<Pos>) -> Pos {
        self.lattice.pos(self.image(self.lattice.point(pos.into())))
    }

    /// Whether none of the `symmetries` of a board turns the `cells` into a set that comes earlier,
    /// where sets are sorted and compared in reading order. Exactly one set of each class passes.
    ///
    /// ```
    /// use gridcomb::{Board, Combinations, Symmetry};
    ///
    /// // The ways to put two like pieces on a board of 3x3, up to turns and mirrors.
    /// let board = Board::new(3, 3);
    /// let (symmetries, pairs) = (board.symmetries(), Combinations::new(board.cells(), 2));
    /// assert_eq!(pairs.iter().filter(|pair| Symmetry::is_least(&symmetries, pair)).count(), 8);
    /// ```
    #[inline]
    #[doc(alias = "canonical", alias = "orbit", alias = "representative")]
    pub fn is_least(symmetries: &[Self], cells: impl IntoIterator<Item: Into<Pos>>) -> bool {
        let Some(Self { lattice, .. }) = symmetries.first() else { return true };
        let points: Points = cells.into_iter().map(|cell| lattice.point(cell.into())).collect();
        // One word for each point keeps their order, and is quicker to compare.
        let word = |[row, right]: Point| (row << 32).wrapping_add(right);
        let own = || points.iter().map(|&point| word(point));
        let first = own().min();
        symmetries.iter().filter(|symmetry| symmetry.steps != [[1, 0], [0, 1]]).all(|symmetry| {
            let images = || points.iter().map(|&point| word(symmetry.image(point)));
            // The first cells nearly always decide, which spares the sorting.
            let in_full =
                || own().sorted_unstable().dedup().cmp(images().sorted_unstable().dedup());
            first.cmp(&images().min()).then_with(in_full).is_le()
        })
    }

    #[inline]
    fn image(&self, [down, right]: Point) -> Point {
        [0, 1].map(|axis| {
            let linear = down
                .wrapping_mul(self.steps[0][axis])
                .wrapping_add(right.wrapping_mul(self.steps[1][axis]));
            linear.wrapping_add(self.shift[axis])
        })
    }
}
