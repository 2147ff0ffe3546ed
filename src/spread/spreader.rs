use std::fmt;
use std::sync::{Arc, OnceLock};

use super::flood::Flood;
use super::layout::Layout;
use super::seed::outside;
use super::settings::Settings;
use super::sweep::Links;
use super::{IntoSeed, Outcome, SeedError, Sweep, TieRule};
use crate::space::{IntoCell, Space, narrow};

/// A multi-source timed breadth-first search over a [`Space`].
///
/// Each [source](crate::Seed) has a colour and arrives on its cell at its start time. A step takes
/// one tick, and a cell is settled by its first arrivals. Arrivals of one colour merge; those of
/// several are a tie, which the [`TieRule`] decides. Nothing depends on the order of seeds or of
/// neighbours.
///
/// ```
/// use gridcomb::{Board, Spread};
///
/// // a a * b b
/// // a a * b b
/// let board = Board::new(2, 5);
/// let mut spread = Spread::on(&board);
/// let outcome = spread.run([((0, 0), 0), ((0, 4), 1)]);
/// assert_eq!(outcome.ties(), 2);
/// assert_eq!(outcome.time((1, 2)), Some(3));
/// ```
///
/// Buffers are kept between runs, so make one and run it often. For many runs of which you need
/// only the totals, [`sweep`](Self::sweep) is far faster.
#[must_use = "a spread does nothing until it runs"]
pub struct Spread<'s, S: Space> {
    pub(super) space: &'s S,
    pub(super) layout: Layout,
    pub(super) settings: Settings,
    /// A common seed that is not in the space, to report when running.
    pub(super) misplaced: Option<S::Cell>,
    /// Made by the first sweep, for all clones.
    pub(super) links: Arc<OnceLock<Links>>,
    flood: Option<Flood>,
}

impl<'s, S: Space> Spread<'s, S> {
    /// A spread with [`TieRule::Stop`], no common seeds and no time limit.
    ///
    /// # Panics
    /// If a space of your own is not symmetric, or has 2³¹ cells or more.
    ///
    /// # Complexity
    /// O(cells + edges) time and memory, here or in the first run.
    pub fn on(space: &'s S) -> Self {
        Self {
            space,
            layout: Layout::of_space(space),
            settings: Settings::new(space.cell_count()),
            misplaced: None,
            links: Arc::default(),
            flood: None,
        }
    }

    /// Sets what a tie does. See [`TieRule`] for an example.
    pub fn on_tie(mut self, rule: TieRule) -> Self {
        self.settings.rule = rule;
        self
    }

    /// Stops every run after `tick`, which is included.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 9);
    /// assert_eq!(gridcomb::Spread::on(&row).until(2).run([(0, 0)]).summary().cells(0), 3);
    /// ```
    pub fn until(mut self, tick: u64) -> Self {
        self.settings.until = tick;
        self
    }

    /// Adds seeds that every run has besides its own. One outside the space is reported by each run.
    ///
    /// ```
    /// use gridcomb::{Board, Pos, Seed, Spread};
    ///
    /// let row = Board::new(1, 9);
    /// let mut fire = Spread::on(&row).with_seeds([(0, 0)]);
    /// assert_eq!(fire.run([Seed::wall((0, 3))]).summary().unreached(), 5);
    /// assert_eq!(fire.run(None::<Pos>).summary().unreached(), 0);
    /// ```
    pub fn with_seeds(mut self, seeds: impl IntoIterator<Item: IntoSeed<S::Cell>>) -> Self {
        let mut common = self.settings.common.to_vec();
        for seed in seeds {
            let seed = seed.into_seed();
            match self.space.index_of(seed.cell) {
                Some(index) => common.push(seed.with_cell(narrow(index))),
                None => self.misplaced = self.misplaced.or(Some(seed.cell)),
            }
        }
        self.settings.common = common.into();
        self
    }

    /// Confines every [`Summary`](crate::Summary) to `cells`. Spreading is not affected, and cells
    /// outside the space are passed over.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 9);
    /// let summary = gridcomb::Spread::on(&row).summarize_within([(0, 2), (0, 3)]).run([(0, 0)]).summary();
    /// assert_eq!((summary.cells(0), summary.last_tick()), (2, Some(3)));
    /// ```
    pub fn summarize_within(mut self, cells: impl IntoIterator<Item: IntoCell<S::Cell>>) -> Self {
        let mut counted = vec![false; self.space.cell_count()];
        for index in cells.into_iter().filter_map(|cell| self.space.index_of(cell.into_cell())) {
            counted[index] = true;
        }
        self.settings.counted_total = counted.iter().filter(|&&counts| counts).count();
        self.settings.counted = Some(counted.into());
        self.flood = None;
        self
    }

    /// Sets the bytes that the lanes of each [`sweep`](Self::sweep) may take. The default is 1 GiB.
    /// A sweep never refuses: it narrows its lanes to fit, down to single runs.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 9);
    /// let frugal = gridcomb::Spread::on(&row).memory_limit(0);
    /// assert!(frugal.sweep([[(0, 0)], [(0, 4)]]).map(|(_, s)| s.last_tick()).eq([Some(8), Some(4)]));
    /// ```
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.settings.memory_limit = bytes;
        self
    }

    #[cfg(feature = "_switches")]
    #[doc(hidden)]
    pub fn force_backend(mut self, backend: super::Backend) -> Self {
        self.settings.forced_backend = Some(backend);
        self
    }

    /// Spreads from `seeds` and the [common](Self::with_seeds) ones.
    ///
    /// ```
    /// let board = gridcomb::Board::new(3, 3);
    /// assert_eq!(gridcomb::Spread::on(&board).run([(1, 1)]).summary().last_tick(), Some(2));
    /// ```
    ///
    /// # Panics
    /// If a seed is on a closed cell or outside the space; see [`try_run`](Self::try_run).
    ///
    /// # Complexity
    /// O(s log s) for s seeds, plus the settled cells and their edges.
    #[track_caller]
    pub fn run(&mut self, seeds: impl IntoIterator<Item: IntoSeed<S::Cell>>) -> Outcome<'_, S> {
        match self.try_run(seeds) {
            Ok(outcome) => outcome,
            Err(error) => outside(error.cell),
        }
    }

    /// Like [`run`](Self::run), for seeds that come from outside. See [`SeedError`] for an example.
    ///
    /// # Errors
    /// If a seed is on a closed cell or outside the space.
    pub fn try_run(
        &mut self,
        seeds: impl IntoIterator<Item: IntoSeed<S::Cell>>,
    ) -> Result<Outcome<'_, S>, SeedError<S::Cell>> {
        if let Some(cell) = self.misplaced {
            return Err(SeedError { cell });
        }
        let (space, layout, settings) = (self.space, &self.layout, &self.settings);
        let flood = self.flood.get_or_insert_with(|| Flood::new(space, layout, settings));
        flood.reset();
        for seed in settings.common.iter() {
            flood.seed(layout.slot_of_index(space, seed.cell as usize), seed.role);
        }
        for seed in seeds {
            let seed = seed.into_seed();
            flood.seed(
                layout.slot(space, seed.cell).ok_or(SeedError { cell: seed.cell })?,
                seed.role,
            );
        }
        flood.run(layout, settings);
        Ok(Outcome { space, layout, settings, flood })
    }

    /// Gives each list of seeds with its [`Summary`](crate::Summary), in order: the same as one
    /// [`run`](Self::run) each, but hundreds at a time, in the bits of vector registers.
    ///
    /// ```
    /// use gridcomb::{Board, Placements, Spread};
    ///
    /// let board = Board::new(3, 3);
    /// let placements = Placements::new(board.cells(), [2, 2]);
    /// let most_ties = Spread::on(&board).sweep(&placements).map(|(_, summary)| summary.ties()).max();
    /// assert_eq!(most_ties, Some(5));
    /// ```
    ///
    /// A list can be a placement, a combination, a vector, or any iterator that can be cloned. The
    /// sweep has buffers of its own, so threads can share one spread:
    ///
    /// ```
    /// # #[cfg(feature = "rayon")] {
    /// # use gridcomb::{Board, Placements, Spread};
    /// use rayon::prelude::*;
    ///
    /// # let board = Board::new(3, 3);
    /// # let placements = Placements::new(board.cells(), [2, 2]);
    /// let spread = Spread::on(&board);
    /// let all = placements.par_shards().flat_map_iter(|shard| spread.sweep(shard));
    /// assert_eq!(all.map(|(_, summary)| summary.ties()).max(), Some(5));
    /// # }
    /// ```
    ///
    /// # Panics
    /// While iterating, if a seed is on a closed cell or outside the space. The sweep reads up to
    /// 512 lists ahead.
    ///
    /// # Complexity
    /// A batch touches a cell once for each distinct tick at which its lists reach it, so the gain is
    /// greatest when neighbouring lists share their sources. A batch with more than 8 colours is run
    /// singly.
    pub fn sweep<I>(&self, lists: I) -> Sweep<'s, S, I::IntoIter>
    where
        I: IntoIterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>,
    {
        Sweep::new(self.clone(), lists.into_iter())
    }
}

/// A clone shares the tables, and makes its own buffers when it first runs.
impl<S: Space> Clone for Spread<'_, S> {
    fn clone(&self) -> Self {
        Self {
            layout: self.layout.clone(),
            settings: self.settings.clone(),
            links: Arc::clone(&self.links),
            flood: None,
            ..*self
        }
    }
}

impl<S: Space> fmt::Debug for Spread<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spread")
            .field("cells", &self.space.cell_count())
            .field("rule", &self.settings.rule)
            .field("until", &self.settings.until)
            .finish_non_exhaustive()
    }
}
