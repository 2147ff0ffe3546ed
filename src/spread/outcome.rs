use std::borrow::Borrow;
use std::iter::FusedIterator;

use super::fate::Fate;
use super::single::{SearchState, Settings, next_steps, predecessor, scoring};
use super::summary::Summary;
use crate::grid::{Grid, Pos};
use crate::space::{Board, IntoCell, Space};
use crate::util::{impl_clone, impl_debug};

/// The result of one [`Spread::run`](crate::Spread::run), lent from the spread's buffers.
///
/// ```
/// use gridcomb::{Board, Fate, Spread};
///
/// let row = Board::new(1, 4);
/// let mut spread = Spread::on(&row);
/// let outcome = spread.run([((0, 0), 5)]);
/// assert_eq!((outcome.fate((0, 3)), outcome.time((0, 3))), (Fate::Color(5), Some(3)));
/// ```
pub struct Outcome<'a, S> {
    pub(crate) space: &'a S,
    pub(crate) settings: &'a Settings,
    pub(crate) search: &'a SearchState,
}

impl<'a, S: Space> Outcome<'a, S> {
    /// The tick at which `cell` was settled; `None` if it never was.
    ///
    /// ```
    /// let board = gridcomb::Board::new(3, 3);
    /// assert_eq!(gridcomb::Spread::on(&board).run([(0, 0)]).time((2, 2)), Some(4));
    /// ```
    #[inline]
    pub fn time(&self, cell: impl IntoCell<S::Cell>) -> Option<u64> {
        Some(self.search.time(self.slot(cell.into_cell())?)?.tick)
    }

    /// What became of `cell`.
    ///
    /// ```
    /// use gridcomb::{Board, Fate, Spread};
    ///
    /// let row = Board::new(1, 3);
    /// assert_eq!(Spread::on(&row).run([((0, 0), 0), ((0, 2), 1)]).fate((0, 1)), Fate::Tied);
    /// ```
    #[inline]
    pub fn fate(&self, cell: impl IntoCell<S::Cell>) -> Fate {
        self.slot(cell.into_cell()).map_or(Fate::Wall, |slot| self.search.fate(slot))
    }

    /// Each settled cell with its tick and its fate, by tick. Within a tick, those that took fewer
    /// [free steps](crate::Spread::with_costs) come first, and then those of lower index. With one
    /// colour, only the free steps within that tick count.
    ///
    /// ```
    /// use gridcomb::{Board, Pos, Spread};
    ///
    /// let row = Board::new(1, 9);
    /// let nearest_even = Spread::on(&row).run([(0, 5)]).settled().find(|(pos, ..)| pos.col % 2 == 0);
    /// assert_eq!(nearest_even.map(|(pos, tick, _)| (pos, tick)), Some((Pos::new(0, 4), 1)));
    /// ```
    ///
    /// # Complexity
    /// O(s log s) to start, for s settled cells, or O(s) if they fill a good part of their rows.
    pub fn settled(&self) -> Settled<'a, S> {
        Settled { outcome: *self, slots: self.search.settled_in_order().into_iter() }
    }

    /// A shortest way from `cell` back to a source, both included; empty if `cell` was not settled.
    ///
    /// Each step goes to a neighbour whose arrival settled this cell and brought its fate. From the
    /// cell where a tie arose, it goes to one that brought any colour. Among those, on a board of
    /// squares, a step along a row or a column comes before a diagonal one, and then the neighbour
    /// of lowest index.
    ///
    /// ```
    /// use gridcomb::{Board, Pos, Spread};
    ///
    /// let board = Board::new(2, 2);
    /// let path: Vec<Pos> = Spread::on(&board).run([(0, 0)]).path((1, 1)).collect();
    /// assert_eq!(path, [Pos::new(1, 1), Pos::new(0, 1), Pos::new(0, 0)]);
    /// ```
    ///
    /// # Complexity
    /// O(degree) look-ups a step. After [`by_steps`](crate::Spread::by_steps), the first path also
    /// sorts all the steps by the cells that they enter.
    pub fn path(&self, cell: impl IntoCell<S::Cell>) -> PathBack<'a, S> {
        let cell = cell.into_cell();
        PathBack { outcome: *self, next: self.time(cell).map(|_| cell) }
    }

    /// The [`path`](Self::path) the other way round: from a source to `cell`.
    ///
    /// ```
    /// use gridcomb::{Board, Neighborhood, Spread};
    ///
    /// let board = Board::new(7, 7).with_neighborhood(Neighborhood::Eight)?;
    /// let way = Spread::on(&board).run([(3, 0)]).path_to((3, 6));
    /// assert!(way.into_iter().eq((0..7).map(|col| (3, col).into())));
    /// # Ok::<(), gridcomb::TopologyError>(())
    /// ```
    pub fn path_to(&self, cell: impl IntoCell<S::Cell>) -> Vec<S::Cell> {
        let mut path: Vec<S::Cell> = self.path(cell).collect();
        path.reverse();
        path
    }

    /// The run's totals, to keep. See [`Summary`] for an example.
    ///
    /// # Complexity
    /// O(settled cells).
    #[must_use]
    pub fn summary(&self) -> Summary {
        scoring::summarize_with_ticks(self.search, self.settings)
    }

    /// The same as `summary().ties()`.
    ///
    /// # Complexity
    /// O(settled cells).
    #[must_use]
    pub fn ties(&self) -> usize {
        scoring::ties(self.search, &self.settings.scope)
    }

    /// The same as `summary().last_tick()`: the last tick at which a cell was settled, or `None` if
    /// none was.
    ///
    /// ```
    /// let board = gridcomb::Board::new(3, 3);
    /// assert_eq!(gridcomb::Spread::on(&board).run([(0, 0)]).last_tick(), Some(4));
    /// ```
    ///
    /// # Complexity
    /// O(1), unless the summary is [confined](crate::Spread::summarize_within) to some
    /// cells.
    #[must_use]
    pub fn last_tick(&self) -> Option<u64> {
        scoring::last_tick(self.search, &self.settings.scope)
    }

    #[inline]
    fn slot(&self, cell: S::Cell) -> Option<usize> {
        self.settings.layout.slot(self.space, cell)
    }

    #[inline]
    fn cell(&self, slot: usize) -> S::Cell {
        self.settings.layout.cell(self.space, slot)
    }

    fn step_back(&self, cell: S::Cell) -> Option<S::Cell> {
        Some(self.cell(predecessor(self.space, self.search, self.settings, self.slot(cell)?)?))
    }
}

impl<S: Space<Cell = Pos> + Borrow<Board>> Outcome<'_, S> {
    /// The [`time`](Self::time) of every position of the board, to keep.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 3);
    /// let times = gridcomb::Spread::on(&row).until(1).run([(0, 0)]).times();
    /// assert_eq!(times.as_slice(), [Some(0), Some(1), None]);
    /// ```
    #[doc(alias = "distance transform", alias = "distance_transform", alias = "distances")]
    #[must_use]
    pub fn times(&self) -> Grid<Option<u64>> {
        self.times_with(|time| time)
    }

    /// Like [`times`](Self::times), as a grid of any type. Small cells are much quicker to write.
    /// `convert` is called for the times that occur, and not for each cell.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 3);
    /// let mut spread = gridcomb::Spread::on(&row).until(1);
    /// let times = spread.run([(0, 0)]).times_with(|time| time.map_or(-1, |tick| tick as i32));
    /// assert_eq!(times.as_slice(), [0, 1, -1]);
    /// ```
    pub fn times_with<T: Clone>(&self, convert: impl FnMut(Option<u64>) -> T) -> Grid<T> {
        let ticks = self.search.times().map(|time| Some(time.tick));
        let by_round: Vec<T> = ticks.chain([None]).map(convert).collect();
        let value = |round: u32| by_round[(round as usize).min(by_round.len() - 1)].clone();
        let Some(padded) = self.settings.layout.padded() else {
            return self.grid(|pos| {
                value(self.slot(pos).map_or(u32::MAX, |slot| self.search.round_of(slot)))
            });
        };
        let (rows, cols) = self.space.borrow().shape();
        let mut cells = Vec::with_capacity(rows * cols);
        for first in (0..rows).map(|row| padded.slot_at(Pos::new(row, 0))) {
            cells.extend(self.search.rounds_of(first..first + cols).map(value));
        }
        Grid { rows, cols, cells }
    }

    /// The [`fate`](Self::fate) of every position of the board, to keep.
    ///
    /// ```
    /// use gridcomb::{Board, Fate, Spread};
    ///
    /// let row = Board::new(1, 3);
    /// let fates = Spread::on(&row).run([((0, 0), 0), ((0, 2), 1)]).fates();
    /// assert_eq!(fates.as_slice(), [Fate::Color(0), Fate::Tied, Fate::Color(1)]);
    /// ```
    #[doc(alias = "voronoi")]
    #[must_use]
    pub fn fates(&self) -> Grid<Fate> {
        self.grid(|pos| self.fate(pos))
    }

    /// For every position of the board, the next cell on its [`path`](Self::path) back to a source:
    /// the one that it was reached from. Sources, and cells that were not settled, have none. To
    /// lead units to a goal, use [`Spread::flow_field`](crate::Spread::flow_field), whose steps go
    /// forward.
    ///
    /// ```
    /// use gridcomb::{Board, Pos, Spread};
    ///
    /// let row = Board::new(1, 3);
    /// let came_from = Spread::on(&row).run([(0, 0)]).next_steps();
    /// assert_eq!(came_from.as_slice(), [None, Some(Pos::new(0, 0)), Some(Pos::new(0, 1))]);
    /// ```
    #[doc(alias = "predecessors", alias = "parents")]
    #[must_use]
    pub fn next_steps(&self) -> Grid<Option<Pos>> {
        next_steps(self.search, self.settings, self.space.borrow())
    }

    fn grid<T>(&self, value: impl FnMut(Pos) -> T) -> Grid<T> {
        let board: &Board = self.space.borrow();
        Grid::tabulate(board.rows(), board.cols(), value)
    }
}

impl<S> Clone for Outcome<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Outcome<'_, S> {}

impl_debug!([S: Space] Outcome<'_, S>, |this| { summary: this.summary() });

/// The cells on a way back to a source. Made by [`Outcome::path`].
#[must_use = "iterators are lazy"]
pub struct PathBack<'a, S: Space> {
    outcome: Outcome<'a, S>,
    next: Option<S::Cell>,
}

impl<S: Space> Iterator for PathBack<'_, S> {
    type Item = S::Cell;

    fn next(&mut self) -> Option<S::Cell> {
        let cell = self.next?;
        self.next = self.outcome.step_back(cell);
        Some(cell)
    }
}

impl<S: Space> FusedIterator for PathBack<'_, S> {}

impl_clone!([S: Space] PathBack<'_, S> { outcome, next });
impl_debug!([S: Space] PathBack<'_, S>, |this| { next: this.next });

/// The settled cells of a run, each with its tick and its fate. Made by [`Outcome::settled`].
#[must_use = "iterators are lazy"]
pub struct Settled<'a, S> {
    outcome: Outcome<'a, S>,
    slots: std::vec::IntoIter<u32>,
}

impl<S: Space> Settled<'_, S> {
    #[inline]
    fn item(&self, slot: u32) -> (S::Cell, u64, Fate) {
        let (tick, fate) = self.outcome.search.arrival(slot as usize);
        (self.outcome.cell(slot as usize), tick, fate)
    }
}

impl<S: Space> Iterator for Settled<'_, S> {
    type Item = (S::Cell, u64, Fate);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.slots.next().map(|slot| self.item(slot))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.slots.size_hint()
    }
}

impl<S: Space> DoubleEndedIterator for Settled<'_, S> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.slots.next_back().map(|slot| self.item(slot))
    }
}

impl<S: Space> ExactSizeIterator for Settled<'_, S> {}
impl<S: Space> FusedIterator for Settled<'_, S> {}

impl_clone!([S] Settled<'_, S> { outcome, slots });
impl_debug!([S] Settled<'_, S>, |this| { left: this.slots.len() });
