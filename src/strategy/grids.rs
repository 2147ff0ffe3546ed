//! The strategy for grids, and how they shrink.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use itertools::{chain, iproduct};
use proptest::collection::SizeRange;
use proptest::strategy::{NewTree, ValueTree};
use proptest::test_runner::{Reason, TestRunner};

use crate::grid::Grid;

use proptest::prelude::*;

/// Grids of `cell` values, with sides in the given ranges. They shrink by dropping any row or
/// column, and then by shrinking cells.
///
/// ```
/// use proptest::prelude::*;
///
/// proptest!(|(grid in gridcomb::strategy::grids(0..10, 0..=5, 0..=5))| {
///     prop_assert_eq!(grid.transpose().transpose(), grid);
/// });
/// ```
///
/// # Panics
/// If a range is empty.
pub fn grids<T: Debug + 'static>(
    cell: impl Strategy<Value = T> + 'static,
    rows: impl Into<SizeRange>,
    cols: impl Into<SizeRange>,
) -> Grids<T> {
    let (rows, cols) = (inclusive(rows), inclusive(cols));
    Grids { cell: cell.boxed(), rows, cols, scattered: Vec::new() }
}

/// The strategy that [`grids`] makes.
#[derive(Clone, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct Grids<T> {
    cell: BoxedStrategy<T>,
    rows: RangeInclusive<usize>,
    cols: RangeInclusive<usize>,
    scattered: Vec<(BoxedStrategy<T>, RangeInclusive<usize>)>,
}

impl<T: Debug + 'static> Grids<T> {
    /// Overwrites a number of cells within `count` with `special` values. Calls add up, on distinct
    /// cells. Nothing is rejected: a grid is made large enough for the least count, and shrinking
    /// keeps that many.
    ///
    /// ```
    /// use proptest::prelude::*;
    ///
    /// let floors = gridcomb::strategy::grids(Just('.'), 1..=6, 1..=6);
    /// let mazes = floors.scatter(Just('J'), 1).scatter(Just('F'), 0..=3);
    /// proptest!(|(maze in mazes)| prop_assert_eq!(maze.positions(|&c| c == 'J').count(), 1));
    /// ```
    ///
    /// # Panics
    /// If the range is empty, or the largest grid has too few cells for the least counts.
    pub fn scatter(
        mut self,
        special: impl Strategy<Value = T> + 'static,
        count: impl Into<SizeRange>,
    ) -> Self {
        self.scattered.push((special.boxed(), inclusive(count)));
        let needed = self.least_special();
        let room = self.rows.end().saturating_mul(*self.cols.end());
        assert!(needed <= room, "cannot scatter {needed} cells on a grid of at most {room}");
        self
    }
}

impl<T> Grids<T> {
    fn least_special(&self) -> usize {
        self.scattered.iter().map(|(_, count)| count.start()).sum()
    }
}

impl<T: Debug> Strategy for Grids<T> {
    type Tree = GridTree<T>;
    type Value = Grid<T>;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let mut needed = self.least_special();
        let at_least = |side: &RangeInclusive<usize>, other: usize| {
            needed.div_ceil(other.max(1)).max(*side.start())..=*side.end()
        };
        let rows = draw(at_least(&self.rows, *self.cols.end()), runner)?;
        let cols = draw(at_least(&self.cols, rows), runner)?;

        let plain = |_| Ok(CellTree { plain: self.cell.new_tree(runner)?, special: None });
        let mut cells = (0..rows * cols).map(plain).collect::<Result<Vec<_>, Reason>>()?;
        let mut vacant: Vec<usize> = (0..cells.len()).collect();
        for (kind, (special, count)) in self.scattered.iter().enumerate() {
            needed -= count.start();
            for _ in 0..draw(*count.start()..=(vacant.len() - needed).min(*count.end()), runner)? {
                let place = vacant.swap_remove(draw(0..=vacant.len() - 1, runner)?);
                cells[place].special = Some(Special { kind, value: special.new_tree(runner)? });
            }
        }
        let lines = |axis, side| (0..side).map(move |line| Move::DropLine { axis, line });
        let moves = chain!(
            lines(0, rows),
            lines(1, cols),
            (0..cells.len()).map(Move::MakePlain),
            (0..cells.len()).map(Move::Simplify)
        );
        Ok(GridTree {
            moves: moves.collect(),
            kept: [vec![true; rows], vec![true; cols]],
            made_plain: vec![false; cells.len()],
            cells,
            least_sides: [*self.rows.start(), *self.cols.start()],
            least_counts: self.scattered.iter().map(|(_, count)| *count.start()).collect(),
            next_move: 0,
            last_move: None,
            round_helped: false,
        })
    }
}

fn draw(range: RangeInclusive<usize>, runner: &mut TestRunner) -> Result<usize, Reason> {
    Ok(range.new_tree(runner)?.current())
}

#[track_caller]
pub(super) fn inclusive(range: impl Into<SizeRange>) -> RangeInclusive<usize> {
    let range = range.into();
    let (start, end) = (range.start(), range.end_excl());
    assert!(start < end, "the range {start}..{end} is empty");
    start..=range.end_incl()
}

type BoxedTree<T> = Box<dyn ValueTree<Value = T>>;

struct CellTree<T> {
    pub plain: BoxedTree<T>,
    pub special: Option<Special<T>>,
}

struct Special<T> {
    /// Which call of `scatter` placed it.
    pub kind: usize,
    pub value: BoxedTree<T>,
}

/// One way to shrink, by places in the grid as it was first made.
#[derive(Clone, Copy, Debug)]
enum Move {
    DropLine { axis: usize, line: usize },
    MakePlain(usize),
    Simplify(usize),
}

/// How a grid from [`grids`] shrinks. It tries every move in turn, and goes round
/// again while any helps, since one cut can make another possible.
pub struct GridTree<T> {
    cells: Vec<CellTree<T>>,
    /// Which rows and which columns are left.
    kept: [Vec<bool>; 2],
    made_plain: Vec<bool>,
    least_sides: [usize; 2],
    least_counts: Vec<usize>,
    moves: Vec<Move>,
    next_move: usize,
    /// The move that `complicate` would undo.
    last_move: Option<Move>,
    round_helped: bool,
}

impl<T: Debug> GridTree<T> {
    fn lines(&self, axis: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.kept[axis].len()).filter(move |&line| self.kept[axis][line])
    }

    fn places(&self) -> impl Iterator<Item = usize> {
        iproduct!(self.lines(0), self.lines(1)).map(|(row, col)| row * self.kept[1].len() + col)
    }

    fn is_kept(&self, place: usize) -> bool {
        self.kept[0][place / self.kept[1].len()] && self.kept[1][place % self.kept[1].len()]
    }

    fn special(&self, place: usize) -> Option<&Special<T>> {
        self.cells[place].special.as_ref().filter(|_| !self.made_plain[place])
    }

    fn value_mut(&mut self, place: usize) -> &mut BoxedTree<T> {
        match &mut self.cells[place] {
            CellTree { special: Some(special), .. } if !self.made_plain[place] => {
                &mut special.value
            }
            CellTree { plain, .. } => plain,
        }
    }

    fn is_valid(&self) -> bool {
        let specials = || self.places().filter_map(|place| self.special(place));
        let count = |kind| specials().filter(|special| special.kind == kind).count();
        (0..2).all(|axis| self.lines(axis).count() >= self.least_sides[axis])
            && self.least_counts.iter().enumerate().all(|(kind, &least)| count(kind) >= least)
    }

    /// Makes the move, if it changes the grid and keeps it within its bounds.
    fn attempt(&mut self, candidate: Move) -> bool {
        match candidate {
            Move::Simplify(place) => {
                return self.is_kept(place) && self.value_mut(place).simplify();
            }
            Move::DropLine { axis, line } if self.kept[axis][line] => self.kept[axis][line] = false,
            Move::MakePlain(place) if self.is_kept(place) && self.special(place).is_some() => {
                self.made_plain[place] = true;
            }
            _ => return false,
        }
        let valid = self.is_valid();
        if !valid {
            self.undo(candidate);
        }
        valid
    }

    fn undo(&mut self, made: Move) -> bool {
        match made {
            Move::DropLine { axis, line } => self.kept[axis][line] = true,
            Move::MakePlain(place) => self.made_plain[place] = false,
            Move::Simplify(place) => return self.value_mut(place).complicate(),
        }
        true
    }
}

impl<T: Debug> ValueTree for GridTree<T> {
    type Value = Grid<T>;

    fn current(&self) -> Grid<T> {
        let value = |place| {
            self.special(place).map_or(&self.cells[place].plain, |special| &special.value).current()
        };
        let cells = self.places().map(value).collect();
        Grid::from_vec(self.lines(0).count(), self.lines(1).count(), cells)
            .expect("the kept lines form a rectangle")
    }

    fn simplify(&mut self) -> bool {
        self.round_helped |= self.last_move.is_some();
        loop {
            if self.next_move == self.moves.len() {
                if !std::mem::take(&mut self.round_helped) {
                    return false;
                }
                self.next_move = 0;
            }
            let candidate = self.moves[self.next_move];
            let made = self.attempt(candidate);
            // After a cell was simplified, try the same cell again, since it may get simpler still.
            self.next_move += usize::from(!made || !matches!(candidate, Move::Simplify(_)));
            if made {
                self.last_move = Some(candidate);
                return true;
            }
        }
    }

    fn complicate(&mut self) -> bool {
        let Some(made) = self.last_move else { return false };
        let undone = self.undo(made);
        if !undone || !matches!(made, Move::Simplify(_)) {
            self.last_move = None;
        }
        undone
    }
}

impl<T: Debug> Debug for GridTree<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("GridTree").field(&self.current()).finish()
    }
}
