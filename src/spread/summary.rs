use std::fmt;

use smallvec::SmallVec;

/// Each colour that holds a cell, in order, with its count.
pub(super) type Holdings = SmallVec<[(usize, usize); 4]>;

/// The totals of one run, over the whole space or [a part](crate::Spread::summarize_within) of it.
///
/// ```
/// let row = gridcomb::Board::new(1, 5);
/// let summary = gridcomb::Spread::on(&row).run([((0, 0), 0), ((0, 2), 1)]).summary();
/// assert_eq!((summary.cells(0), summary.ties(), summary.cells(1)), (1, 1, 3));
/// assert_eq!((summary.unreached(), summary.last_tick()), (0, Some(2)));
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Summary {
    pub(super) holdings: Holdings,
    pub(super) ties: usize,
    pub(super) unreached: usize,
    pub(super) last_tick: Option<u64>,
}

impl Summary {
    /// The cells that `color` holds, its sources included and ties not.
    #[must_use]
    pub fn cells(&self, color: usize) -> usize {
        self.holdings
            .binary_search_by_key(&color, |&(held_by, _)| held_by)
            .map_or(0, |at| self.holdings[at].1)
    }

    /// `(color, cells)` for each colour that holds a cell, by colour.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 4);
    /// let summary = gridcomb::Spread::on(&row).run([((0, 0), 9), ((0, 1), 5)]).summary();
    /// assert_eq!(summary.cells_by_color(), [(5, 3), (9, 1)]);
    /// ```
    #[must_use]
    pub fn cells_by_color(&self) -> &[(usize, usize)] {
        &self.holdings
    }

    /// The tied cells.
    #[inline]
    #[must_use]
    pub fn ties(&self) -> usize {
        self.ties
    }

    /// The cells that nothing reached. Walls are not among them.
    #[inline]
    #[must_use]
    pub fn unreached(&self) -> usize {
        self.unreached
    }

    /// The last tick at which a cell was settled; `None` if none was.
    #[inline]
    #[must_use]
    pub fn last_tick(&self) -> Option<u64> {
        self.last_tick
    }
}

impl fmt::Debug for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Summary")
            .field("cells_by_color", &self.holdings)
            .field("ties", &self.ties)
            .field("unreached", &self.unreached)
            .field("last_tick", &self.last_tick)
            .finish()
    }
}
