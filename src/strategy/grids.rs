use std::fmt::Debug;
use std::ops::RangeInclusive;

use proptest::collection::SizeRange;
use proptest::prelude::*;
use proptest::strategy::NewTree;
use proptest::test_runner::TestRunner;

use super::grid_tree::{CellTree, GridTree, Special};
use crate::grid::Grid;

/// Grids of `cell` values, with sides in the given ranges. They shrink by dropping any row or column,
/// and then by shrinking cells.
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
    Grids {
        cell: cell.boxed(),
        rows: inclusive(rows),
        cols: inclusive(cols),
        scattered: Vec::new(),
    }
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
    /// let mazes = gridcomb::strategy::grids(Just('.'), 1..=6, 1..=6).scatter(Just('J'), 1).scatter(Just('F'), 0..=3);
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
        let mut cells = (0..rows * cols)
            .map(plain)
            .collect::<Result<Vec<_>, proptest::test_runner::Reason>>()?;
        let mut vacant: Vec<usize> = (0..cells.len()).collect();
        for (kind, (special, count)) in self.scattered.iter().enumerate() {
            needed -= count.start();
            for _ in 0..draw(*count.start()..=(vacant.len() - needed).min(*count.end()), runner)? {
                let place = vacant.swap_remove(draw(0..=vacant.len() - 1, runner)?);
                cells[place].special = Some(Special { kind, value: special.new_tree(runner)? });
            }
        }
        let least_counts = self.scattered.iter().map(|(_, count)| *count.start()).collect();
        Ok(GridTree::new(
            cells,
            [rows, cols],
            [*self.rows.start(), *self.cols.start()],
            least_counts,
        ))
    }
}

fn draw(
    range: RangeInclusive<usize>,
    runner: &mut TestRunner,
) -> Result<usize, proptest::test_runner::Reason> {
    use proptest::strategy::ValueTree;
    Ok(range.new_tree(runner)?.current())
}

#[track_caller]
pub(super) fn inclusive(range: impl Into<SizeRange>) -> RangeInclusive<usize> {
    let range = range.into();
    assert!(
        range.start() < range.end_excl(),
        "the range {}..{} is empty",
        range.start(),
        range.end_excl()
    );
    range.start()..=range.end_incl()
}
