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
#![expect(clippy::inline_always, reason = "the test of a choice must join the caller's loop")]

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
    /// The [`word`]s of the two steps and the shift.
    words: [i64; 3],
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
            let linear = Symmetry { lattice, steps, shift: [0, 0], words: [0; 3] };
            let points = || self.cells().map(|pos| lattice.point(pos));
            let firsts = points().next().zip(points().map(|point| linear.image(point)).min());
            let shift =
                firsts.map_or([0, 0], |(own, image)| [own[0] - image[0], own[1] - image[1]]);
            Symmetry { shift, words: [steps[0], steps[1], shift].map(word), ..linear }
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
    #[inline(always)]
    #[doc(alias = "canonical", alias = "orbit", alias = "representative")]
    pub fn is_least(
        symmetries: &[Self],
        cells: impl IntoIterator<Item: Into<Pos>, IntoIter: Clone>,
    ) -> bool {
        let Some(Self { lattice, .. }) = symmetries.first() else { return true };
        let cells = cells.into_iter().map(Into::into);
        if *lattice == Lattice::Hex {
            is_least(symmetries, &cells.map(|pos| Lattice::Hex.point(pos)))
        } else {
            is_least(symmetries, &cells.map(|pos| Lattice::Square.point(pos)))
        }
    }

    /// The word of a point's image, less that of the shift.
    #[inline]
    fn linear_word(&self, [down, right]: Point) -> i64 {
        down.wrapping_mul(self.words[0]).wrapping_add(right.wrapping_mul(self.words[1]))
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

/// One number for a point of a board. It keeps their order, and it is linear.
#[inline]
fn word([row, right]: Point) -> i64 {
    (row << 32).wrapping_add(right)
}

#[inline(always)]
fn is_least(symmetries: &[Symmetry], points: &(impl Iterator<Item = Point> + Clone)) -> bool {
    let mut words = points.clone().map(word);
    let Some(mut first) = words.next() else { return true };
    // Choices mostly come sorted, and this test is quicker than finding the least.
    if words.clone().any(|word| word < first) {
        first = words.fold(first, i64::min);
    }
    let from = usize::from(symmetries[0].words == [1 << 32, 1, 0]);
    for symmetry in &symmetries[from..] {
        // The first cell nearly always decides.
        let (floor, mut has_first) = (first.wrapping_sub(symmetry.words[2]), false);
        for image in points.clone().map(|point| symmetry.linear_word(point)) {
            if image < floor {
                return false;
            }
            has_first |= image == floor;
        }
        if has_first && !is_no_later(symmetry, first, points) {
            return false;
        }
    }
    true
}

/// Compares a set with its image, where both have the same `first` word.
#[inline(never)]
fn is_no_later(
    symmetry: &Symmetry,
    mut first: i64,
    points: &(impl Iterator<Item = Point> + Clone),
) -> bool {
    let image = |point| symmetry.linear_word(point).wrapping_add(symmetry.words[2]);
    // A few passes for the next words are quicker than sorting.
    for _ in 0..8 {
        let gap = |word: i64| word.wrapping_sub(first).wrapping_sub(1).cast_unsigned();
        let (own, other) = points.clone().fold((u64::MAX, u64::MAX), |(own, other), point| {
            (own.min(gap(word(point))), other.min(gap(image(point))))
        });
        if own != other || own.cast_signed() < 0 {
            return own <= other;
        }
        first = first.wrapping_add_unsigned(own + 1);
    }
    let own = points.clone().map(word).sorted_unstable().dedup();
    own.cmp(points.clone().map(image).sorted_unstable().dedup()).is_le()
}
