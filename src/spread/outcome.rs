use std::fmt;
use std::iter::FusedIterator;

use super::flood::Flood;
use super::layout::Layout;
use super::settings::Settings;
use super::{Summary, TieRule};
use crate::space::{IntoCell, Space};

/// What became of one cell in a run. See [`Outcome::fate`] for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fate {
    /// This colour holds it.
    Color(usize),
    /// Several colours reached it at once, or a shared tie did.
    Tied,
    /// Nothing reached it in time.
    Unreached,
    /// It is a wall seed, closed, or outside the space.
    Wall,
}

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
    pub(super) space: &'a S,
    pub(super) layout: &'a Layout,
    pub(super) settings: &'a Settings,
    pub(super) flood: &'a Flood,
}

impl<'a, S: Space> Outcome<'a, S> {
    /// The tick at which `cell` was settled; `None` if it never was.
    ///
    /// ```
    /// let board = gridcomb::Board::new(3, 3);
    /// assert_eq!(gridcomb::Spread::on(&board).run([(0, 0)]).time((2, 2)), Some(4));
    /// ```
    pub fn time(&self, cell: impl IntoCell<S::Cell>) -> Option<u64> {
        self.flood.time(self.layout.slot(self.space, cell.into_cell())?)
    }

    /// What became of `cell`.
    ///
    /// ```
    /// use gridcomb::{Board, Fate, Spread};
    ///
    /// let row = Board::new(1, 3);
    /// assert_eq!(Spread::on(&row).run([((0, 0), 0), ((0, 2), 1)]).fate((0, 1)), Fate::Tied);
    /// ```
    pub fn fate(&self, cell: impl IntoCell<S::Cell>) -> Fate {
        self.layout
            .slot(self.space, cell.into_cell())
            .map_or(Fate::Wall, |slot| self.flood.fate(slot))
    }

    /// A shortest way from `cell` back to a source, both included; empty if `cell` was not settled.
    ///
    /// Each step goes to the neighbour of lowest index that was settled a tick earlier and passed
    /// this fate on. From the cell where a tie arose, it goes to the lowest neighbour that brought
    /// any colour.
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
    /// O(degree) a step.
    pub fn path(&self, cell: impl IntoCell<S::Cell>) -> PathBack<'a, S> {
        let cell = cell.into_cell();
        PathBack { outcome: *self, next: self.time(cell).map(|_| cell) }
    }

    /// The run's totals, to keep. See [`Summary`] for an example.
    ///
    /// # Complexity
    /// O(settled cells).
    #[must_use]
    pub fn summary(&self) -> Summary {
        self.flood.summary(self.settings.counted_total)
    }

    /// The same as `summary().ties()`.
    ///
    /// # Complexity
    /// O(settled cells).
    #[must_use]
    pub fn ties(&self) -> usize {
        self.flood.ties()
    }

    fn step_back(&self, cell: S::Cell) -> Option<S::Cell> {
        let (before, fate) = (self.time(cell)?.checked_sub(1)?, self.fate(cell));
        let lowest = |passed_on: &dyn Fn(Fate) -> bool| {
            let earlier =
                self.space.neighbors(cell).filter(|&other| self.time(other) == Some(before));
            earlier
                .filter(|&other| passed_on(self.fate(other)))
                .min_by_key(|&other| self.space.index_of(other))
        };
        let ties_spread = self.settings.rule == TieRule::Share;
        lowest(&|other| other == fate && (fate != Fate::Tied || ties_spread))
            .or_else(|| lowest(&|other| fate == Fate::Tied && other != Fate::Tied))
    }
}

impl<S> Clone for Outcome<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Outcome<'_, S> {}

impl<S: Space> fmt::Debug for Outcome<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outcome").field("summary", &self.summary()).finish_non_exhaustive()
    }
}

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

impl<S: Space> Clone for PathBack<'_, S> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<S: Space> fmt::Debug for PathBack<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PathBack").field("next", &self.next).finish_non_exhaustive()
    }
}
