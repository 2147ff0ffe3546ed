//! The public sweep over a whole family of placements, which does not make the items.

use std::iter::FusedIterator;

use super::maps::{Colorings, MOST_COLORINGS};
use super::planner::Method;
use super::sweeper::Sweeper;
use crate::choose::{IndexCursor, Placements};
use crate::space::{IntoCell, Space};
use crate::spread::builder::Spread;
use crate::spread::seed::{Seed, SeedError, outside};
use crate::spread::summary::Summary;
use crate::util::{impl_debug, to_u32};

impl<S: Space> Spread<'_, S> {
    /// The [`Summary`] of each placement, in the order of their ranks. It is a
    /// [`sweep`](Self::sweep) that does not make the items, which on a small space takes longer
    /// than spreading from them. Needs the `sweep` feature.
    ///
    /// ```
    /// use gridcomb::{Board, Placements, Spread};
    ///
    /// let board = Board::new(3, 3);
    /// let placements = Placements::new(board.cells(), [2, 2]);
    /// let mut spread = Spread::on(&board);
    /// let (ties, rank) = spread.summaries(&placements).map(|run| run.ties()).zip(0..).max().unwrap();
    /// assert_eq!((ties, spread.run(placements.get(rank)?).ties()), (5, 5));
    /// # Ok::<(), gridcomb::RankError>(())
    /// ```
    ///
    /// [`Combinations`](crate::Combinations) convert to placements of one group, with the same
    /// ranks:
    ///
    /// ```
    /// use gridcomb::{Board, Combinations, Spread};
    ///
    /// let row = Board::new(1, 7);
    /// let pairs = Combinations::new(row.cells(), 2);
    /// assert_eq!(Spread::on(&row).summaries(&pairs.into()).map(|run| run.last_tick()).min(), Some(Some(2)));
    /// ```
    ///
    /// # Panics
    /// If a site or a common seed is on a closed cell or outside the space; see
    /// [`try_summaries`](Self::try_summaries).
    #[track_caller]
    pub fn summaries<T: IntoCell<S::Cell> + Clone>(&self, placements: &Placements<T>) -> Summaries {
        match self.try_summaries(placements) {
            Ok(summaries) => summaries,
            Err(error) => outside(error.cell),
        }
    }

    /// Like [`summaries`](Self::summaries), for sites that come from outside. Needs the `sweep`
    /// feature.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 3);
    /// let sites = gridcomb::Placements::new([(0, 0), (0, 3)], [1]);
    /// assert_eq!(gridcomb::Spread::on(&row).try_summaries(&sites).unwrap_err().cell().col, 3);
    /// ```
    ///
    /// # Errors
    /// If a site or a common seed is on a closed cell or outside the space.
    pub fn try_summaries<T: IntoCell<S::Cell> + Clone>(
        &self,
        placements: &Placements<T>,
    ) -> Result<Summaries, SeedError<S::Cell>> {
        let slot_of = |site: &T| {
            let cell = site.clone().into_cell();
            self.settings.layout.slot(&*self.space, cell).map(to_u32).ok_or(SeedError { cell })
        };
        let slots = placements.sites().iter().map(slot_of).collect::<Result<_, _>>()?;
        if let Some(cell) = self.misplaced {
            return Err(SeedError { cell });
        }
        Ok(Summaries {
            slots,
            cursor: placements.index_cursor(),
            unread: placements.total().ok(),
            sweeper: self.sweeper(),
            colorings: None,
        })
    }
}

/// The summaries of a family of placements, by rank. Made by [`Spread::summaries`]. Needs the
/// `sweep` feature.
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct Summaries {
    /// The slot of each of the family's sites.
    slots: Vec<u32>,
    cursor: IndexCursor,
    /// How many placements are left from the cursor on, or `None` if that is past `u128::MAX`.
    unread: Option<u128>,
    sweeper: Box<Sweeper>,
    /// The labelings from some rank on. Every set of sites has the same, so they are kept.
    colorings: Option<(u128, Colorings)>,
}

impl Summaries {
    /// Only the [`ties`](Summary::ties) of each placement, which come sooner than its whole
    /// summary.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 3);
    /// let placements = gridcomb::Placements::new(row.cells(), [1, 1]);
    /// assert!(gridcomb::Spread::on(&row).summaries(&placements).ties().eq([0, 0, 1, 1, 0, 0]));
    /// ```
    pub fn ties(mut self) -> SummaryTies {
        self.sweeper.only_ties = true;
        SummaryTies(self)
    }

    #[inline]
    fn has_next(&mut self) -> bool {
        while !self.sweeper.is_ready() {
            if !self.read_ahead() {
                return false;
            }
        }
        true
    }

    /// Gives some placements to the sweeper, and tells whether any are left.
    #[inline(never)]
    fn read_ahead(&mut self) -> bool {
        let mut batch_target = self.sweeper.batch_target();
        if self.sweeper.method() == Some(Method::Maps) {
            // The batch is emptied first. After that, all labelings of a set of sites go straight
            // to the maps.
            self.sweeper.promised = None;
            if self.sweeper.batch.len() > 0 {
                return true;
            }
            batch_target = self.left_on_these_sites();
            if batch_target > 0 && self.solve_colorings(batch_target) {
                return true;
            }
        }
        let batch = &mut self.sweeper.batch;
        batch.compact();
        while batch.len() < batch_target && !batch.is_full() && self.unread != Some(0) {
            let sites = self.cursor.indices().iter().zip(self.cursor.labels());
            batch.seeds.extend(sites.map(|(&site, &group)| Seed::source(self.slots[site], group)));
            batch.end_list();
            self.unread = self.unread.map(|unread| unread - 1);
            if self.unread != Some(0) {
                self.cursor.advance();
            }
        }
        let left = self.unread.and_then(|left| usize::try_from(left).ok());
        self.sweeper.promised = Some(left.unwrap_or(usize::MAX)).filter(|&left| left > 0);
        self.sweeper.batch.len() > 0
    }

    fn left_on_these_sites(&self) -> usize {
        let left = self.cursor.labelings_left().min(self.unread.unwrap_or(u128::MAX));
        usize::try_from(left).map_or(MOST_COLORINGS, |left| left.min(MOST_COLORINGS))
    }

    fn solve_colorings(&mut self, count: usize) -> bool {
        let first = self.cursor.labeling_rank();
        if self.colorings.as_ref().is_none_or(|(from, kept)| (*from, kept.len()) != (first, count))
        {
            let mut colorings = self.sweeper.colorings_for(self.cursor.labels());
            if let Some(colorings) = &mut colorings {
                self.cursor.for_each_labeling(count, |labels| colorings.push(labels));
            }
            self.colorings = colorings.map(|colorings| (first, colorings));
        }
        let Some((_, colorings)) = &self.colorings else { return false };
        let slots = self.cursor.indices().iter().map(|&site| self.slots[site]);
        let is_solved = self.sweeper.solve_colorings(slots, colorings);
        if is_solved {
            self.unread = self.unread.map(|unread| unread - count as u128);
            if self.unread != Some(0) {
                self.cursor.advance_by(count);
            }
        }
        is_solved
    }
}

impl Iterator for Summaries {
    type Item = Summary;

    #[inline]
    fn next(&mut self) -> Option<Summary> {
        if self.has_next() { Some(self.sweeper.take()) } else { None }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.unread.and_then(|left| usize::try_from(left).ok());
        let exact = left.and_then(|left| left.checked_add(self.sweeper.in_hand()));
        (exact.unwrap_or(usize::MAX), exact)
    }
}

impl FusedIterator for Summaries {}

impl_debug!([] Summaries, |this| { left: this.size_hint().1 });

/// The ties of each placement. Made by [`Summaries::ties`]. Needs the `sweep` feature.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct SummaryTies(Summaries);

impl Iterator for SummaryTies {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        self.0.has_next().then(|| self.0.sweeper.take_ties())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl FusedIterator for SummaryTies {}
