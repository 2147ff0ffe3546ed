//! Sets of square or hex cells, apart from where they lie.

use std::collections::BTreeSet;
use std::fmt;
use std::iter::FusedIterator;

use itertools::Itertools;

use super::board::Board;
use super::space_trait::Cells;
use super::symmetry::{Lattice, Point, Points};
use crate::grid::{Grid, Pos, Wrap};
use crate::util::{set_bits, to_u32};

/// A polyomino or a polyhex: some cells, apart from where they lie. Two are equal if one is a shift
/// of the other. The cells need not be connected. A form whose box has at most 64 cells stays off
/// the heap.
///
/// ```
/// use gridcomb::Polyform;
///
/// let flag = Polyform::square([(5, 5), (5, 6), (6, 5), (6, 6), (7, 5)]);
/// assert_eq!(flag.to_string(), "##\n##\n#.");
/// let lying = Polyform::square([(0, 0), (0, 1), (0, 2), (1, 0), (1, 1)]);
/// assert!(flag != lying && flag.one_sided() != lying.one_sided() && flag.free() == lying.free());
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias = "polyomino", alias = "polyhex", alias = "pentomino", alias = "tile")]
pub struct Polyform {
    lattice: Lattice,
    shape: Shape,
}

/// The points, shifted so that the least of each coordinate is 0.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Shape {
    /// A bit for each point of the box, row by row.
    Small { cols: u8, bits: u64 },
    /// They are sorted and distinct.
    Large(Box<[Point]>),
}

impl Shape {
    #[inline]
    fn of(points: &[Point]) -> Self {
        let (mut least, mut most) = (points.first().copied().unwrap_or_default(), [i64::MIN; 2]);
        for &[row, col] in points {
            least = [least[0].min(row), least[1].min(col)];
            most = [most[0].max(row), most[1].max(col)];
        }
        let shifted = points.iter().map(|point| [point[0] - least[0], point[1] - least[1]]);
        let [rows, cols] = [0, 1].map(|axis| most[axis].max(least[axis]) - least[axis] + 1);
        match u8::try_from(cols) {
            Ok(short) if rows <= 64 && rows * cols <= 64 => Self::Small {
                cols: short,
                bits: shifted.fold(0, |bits, [row, col]| bits | 1 << (row * cols + col)),
            },
            _ => Self::Large(shifted.sorted_unstable().dedup().collect()),
        }
    }
}

/// The turns of a small shape of squares, and then its mirrors. Each comes with its half turn,
/// which has the same bits in reverse. No image needs its box found again.
#[inline]
fn square_images(cols: u8, bits: u64) -> [[(u8, u64); 2]; 4] {
    let place = |bit: u32| (bit.to_le_bytes()[0] / cols, bit.to_le_bytes()[0] % cols);
    let rows = place(bits.ilog2()).0 + 1;
    let mut images = [(cols, bits), (rows, 0), (cols, 0), (rows, 0)];
    for (row, col) in set_bits(bits).map(|bit| place(to_u32(bit))) {
        images[1].1 |= 1 << (col * rows + (rows - 1 - row));
        images[2].1 |= 1 << (row * cols + (cols - 1 - col));
        images[3].1 |= 1 << (col * rows + row);
    }
    images.map(|(width, bits)| [(width, bits), (width, bits.reverse_bits() >> (64 - rows * cols))])
}

impl Polyform {
    /// The form of some square cells. Repeats count once.
    ///
    /// # Panics
    /// If a row or a column is 2⁶⁰ or more.
    #[inline]
    pub fn square(cells: impl IntoIterator<Item: Into<Pos>>) -> Self {
        Self::new(Lattice::Square, cells)
    }

    /// The form of some hex cells, as [`Neighborhood::Hex`](crate::Neighborhood::Hex) lays them
    /// out. Repeats count once.
    ///
    /// ```
    /// let triangle = gridcomb::Polyform::hex([(1, 0), (1, 1), (2, 1)]);
    /// assert_eq!(triangle.to_string(), "# #\n # .");
    /// assert_eq!(triangle.orientations().len(), 2);
    /// ```
    ///
    /// # Panics
    /// If a row or a column is 2⁶⁰ or more.
    #[inline]
    pub fn hex(cells: impl IntoIterator<Item: Into<Pos>>) -> Self {
        Self::new(Lattice::Hex, cells)
    }

    #[inline]
    fn new(lattice: Lattice, cells: impl IntoIterator<Item: Into<Pos>>) -> Self {
        let point = |pos: Pos| {
            assert!(((pos.row | pos.col) as u64) < 1 << 60, "{pos} is too far out for a polyform");
            lattice.point(pos)
        };
        let points: Points = cells.into_iter().map(|cell| point(cell.into())).collect();
        Self { lattice, shape: Shape::of(&points) }
    }

    /// Its cells in reading order, shifted up to row 0 and left to column 0.
    ///
    /// ```
    /// let domino = gridcomb::Polyform::square([(8, 3), (7, 3)]);
    /// assert_eq!(domino.cells(), [(0, 0), (1, 0)].map(gridcomb::Pos::from));
    /// ```
    #[must_use]
    pub fn cells(&self) -> Vec<Pos> {
        let cells = self.points().into_iter().map(|point| self.lattice.pos(point)).collect_vec();
        let left = cells.iter().map(|pos| pos.col).min().unwrap_or(0);
        cells.into_iter().map(|pos| Pos::new(pos.row, pos.col - left)).collect()
    }

    /// The least of its [`orientations`](Self::orientations). Forms that differ only by turns and
    /// mirrors have the same.
    #[must_use]
    #[doc(alias = "canonical")]
    pub fn free(&self) -> Self {
        self.least_image(2)
    }

    /// The least of its turns. Forms that differ only by a turn have the same.
    #[must_use]
    pub fn one_sided(&self) -> Self {
        self.least_image(1)
    }

    /// The different forms that its turns and mirrors give, itself included, in ascending order.
    ///
    /// ```
    /// assert_eq!(gridcomb::Polyform::square([(0, 0), (0, 1), (0, 2), (1, 1)]).orientations().len(), 4);
    /// ```
    #[must_use]
    pub fn orientations(&self) -> Vec<Self> {
        let mut shapes = Vec::new();
        self.for_each_image(2, |shape| {
            if let Err(place) = shapes.binary_search(&shape) {
                shapes.insert(place, shape);
            }
        });
        shapes.into_iter().map(|shape| Self { lattice: self.lattice, shape }).collect()
    }

    /// Each shift of the form that lies on open cells of the `board`, with its cells in reading
    /// order. A shift may go round an edge that wraps, unless the form then covers a cell twice.
    /// Each set of cells comes once.
    ///
    /// ```
    /// use gridcomb::{Board, Polyform};
    ///
    /// let domino = Polyform::square([(0, 0), (0, 1)]);
    /// assert_eq!(domino.positions_on(&Board::new(2, 3)).count(), 4);
    /// ```
    pub fn positions_on<'a>(&self, board: &'a Board) -> FormPositions<'a> {
        let (lattice, points) = (self.lattice, self.points());
        FormPositions { lattice, points, board, anchors: board.cells(), seen: BTreeSet::new() }
    }

    #[inline]
    fn points(&self) -> Points {
        match self.shape {
            Shape::Small { cols, bits } => {
                let point = |bit: usize| [bit / usize::from(cols), bit % usize::from(cols)];
                set_bits(bits)
                    .map(|bit| point(bit).map(|along| (along as u64).cast_signed()))
                    .collect()
            }
            Shape::Large(ref points) => Points::from_slice(points),
        }
    }

    /// Visits the turns of so many `sides` of the form: of itself, and then of its mirror image.
    #[inline]
    fn for_each_image(&self, sides: usize, mut visit: impl FnMut(Shape)) {
        if let (Lattice::Square, &Shape::Small { cols, bits: bits @ 1.. }) =
            (self.lattice, &self.shape)
        {
            return square_images(cols, bits)[..2 * sides]
                .as_flattened()
                .iter()
                .for_each(|&(cols, bits)| visit(Shape::Small { cols, bits }));
        }
        let mut points = self.points();
        let points = points.as_mut_slice();
        for _ in 0..sides {
            for _ in 0..self.lattice.turns() {
                visit(Shape::of(points));
                for point in &mut *points {
                    *point = self.lattice.turn(*point);
                }
            }
            for point in &mut *points {
                point.reverse();
            }
        }
    }

    fn least_image(&self, sides: usize) -> Self {
        let mut least = self.clone();
        self.for_each_image(sides, |shape| {
            if shape < least.shape {
                least.shape = shape;
            }
        });
        least
    }
}

/// A picture, with `#` for its cells. Hex cells are spaced out, and odd rows are shifted right.
impl fmt::Display for Polyform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let picture = Grid::from_positions(self.cells()).map_err(|_| fmt::Error)?;
        let gap = if self.lattice == Lattice::Hex { " " } else { "" };
        let line = |(row, cells): (usize, &[bool])| {
            gap.repeat(row % 2) + &cells.iter().map(|&held| if held { '#' } else { '.' }).join(gap)
        };
        write!(f, "{}", picture.iter_rows().enumerate().map(line).format("\n"))
    }
}

impl fmt::Debug for Polyform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.lattice == Lattice::Hex { "Polyform::hex" } else { "Polyform::square" };
        f.debug_tuple(name).field(&self.cells()).finish()
    }
}

/// The places of a form on a board. Made by [`Polyform::positions_on`].
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct FormPositions<'a> {
    lattice: Lattice,
    points: Points,
    board: &'a Board,
    /// Where the form's first cell is yet to be put.
    anchors: Cells<'a, Board>,
    /// The places so far, if the board wraps. Only then can two shifts cover the same cells.
    seen: BTreeSet<Vec<Pos>>,
}

impl Iterator for FormPositions<'_> {
    type Item = Vec<Pos>;

    #[inline]
    fn next(&mut self) -> Option<Vec<Pos>> {
        let Self { lattice, points, board, anchors, seen } = self;
        let (first, wrap) = (*points.first()?, board.wrap());
        let round = |along: usize, side: usize, wraps: bool| {
            if wraps {
                along.cast_signed().rem_euclid(side.cast_signed()).cast_unsigned()
            } else {
                along
            }
        };
        anchors.find_map(|anchor| {
            let [down, right] = lattice.point(anchor);
            let cell = |point: &Point| {
                let Pos { row, col } =
                    lattice.pos([point[0] - first[0] + down, point[1] - first[1] + right]);
                let pos = Pos::new(
                    round(row, board.rows(), wrap.joins_rows()),
                    round(col, board.cols(), wrap.joins_cols()),
                );
                board.contains(pos).then_some(pos)
            };
            let mut cells: Vec<Pos> = points.iter().map(cell).collect::<Option<_>>()?;
            cells.sort_unstable();
            let is_new =
                wrap == Wrap::None || (cells.iter().all_unique() && seen.insert(cells.clone()));
            is_new.then_some(cells)
        })
    }
}

impl FusedIterator for FormPositions<'_> {}
