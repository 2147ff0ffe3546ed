//! The public sweeps over any lists of seeds: one that panics on a bad seed, and one that reports
//! it.

use std::collections::VecDeque;
use std::iter::{Fuse, FusedIterator};

use super::sweeper::Sweeper;
#[cfg(feature = "_switches")]
use super::{Backend, Method, sweeper::Forced};
use crate::space::Space;
use crate::spread::builder::Spread;
use crate::spread::seed::{IntoSeed, Seed, SeedError, outside};
use crate::spread::single::SearchState;
use crate::spread::summary::Summary;
use crate::util::{impl_clone, impl_debug, to_u32};

impl<'s, S: Space> Spread<'s, S> {
    /// Gives each list of seeds with its [`Summary`], in order: the same as one [`run`](Self::run)
    /// each, but sooner where the lists have something in common. Needs the `sweep` feature.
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
    /// A list can be a placement, a combination, a vector, or any iterator that can be cloned.
    /// Threads can share one spread, and then share what its sweeps have worked out:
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
    /// 512 lists ahead. For seeds that come from outside, use [`try_sweep`](Self::try_sweep).
    ///
    /// # When it gains
    /// A sweep watches its lists and its own work, and picks a method as it goes:
    ///
    /// | The lists | Method | The gain grows with |
    /// |---|---|---|
    /// | draw up to 64 sources each from sites that recur | A map of distances for each site | the number of lists, and the sites that neighbouring lists share |
    /// | differ in walls, or lie on a small space; up to 8 colours, and no costs, weights or given steps | 512 runs in the bits of vector registers | how alike the lists are |
    /// | have nothing in common, or stop after a few ticks | One run each | There is none. |
    ///
    /// The crate's `benches/README.md` has the measured gains, and the worst case.
    ///
    /// A *site* is a cell with a start. The maps are kept by the spread and its clones, within the
    /// [`memory_limit`](Self::memory_limit), until a setting changes. For all the items of
    /// [`Placements`](crate::Placements), [`summaries`](Self::summaries) is faster still.
    pub fn sweep<I>(&self, lists: I) -> Sweep<'s, S, I::IntoIter>
    where
        I: IntoIterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>,
    {
        let lists = lists.into_iter().fuse();
        Sweep {
            spread: self.clone(),
            lists,
            waiting: VecDeque::new(),
            sweeper: None,
            skips_bad_seeds: false,
        }
    }

    #[track_caller]
    pub(super) fn sweeper(&self) -> Box<Sweeper> {
        if let Some(cell) = self.misplaced {
            outside(cell);
        }
        let search = || SearchState::new(&*self.space, &self.settings.layout);
        Box::new(Sweeper::new(&self.settings, &self.shared, search))
    }

    /// The seeds of `list`, on their slots. A seed that has none is skipped, or else causes a
    /// panic.
    #[inline]
    fn on_slots(
        &self,
        list: impl IntoIterator<Item: IntoSeed<S::Cell>>,
        skips_bad_seeds: bool,
    ) -> impl Iterator<Item = Seed<u32>> {
        list.into_iter().map(IntoSeed::into_seed).filter_map(move |seed| {
            match self.settings.layout.slot(&*self.space, seed.cell) {
                Some(slot) => Some(seed.with_cell(to_u32(slot))),
                None if skips_bad_seeds => None,
                None => outside(seed.cell),
            }
        })
    }
}

#[cfg(feature = "_switches")]
#[doc(hidden)]
impl<S: Space> Spread<'_, S> {
    /// Fixes the instructions. The planner still picks the method.
    pub fn force_backend(self, backend: Backend) -> Self {
        self.forcing(|forced| forced.backend = Some(backend))
    }

    /// Takes the methods in turn, wherever they can do the lists at all.
    pub fn force_methods(self, methods: &[Method]) -> Self {
        self.forcing(|forced| forced.methods = methods.to_vec())
    }

    fn forcing(mut self, change: impl FnOnce(&mut Forced)) -> Self {
        let mut shared = self.shared.renewed();
        change(&mut shared.forced);
        self.shared = shared.into();
        self
    }
}

/// Lists of seeds, each with its [`Summary`]. Made by [`Spread::sweep`]. Needs the `sweep` feature.
#[must_use = "iterators are lazy"]
pub struct Sweep<'s, S: Space, I: Iterator> {
    spread: Spread<'s, S>,
    lists: Fuse<I>,
    /// Lists that were read ahead. The seeds of the first of them are in the batch.
    waiting: VecDeque<I::Item>,
    /// It is made when the first list arrives, so an empty sweep costs nothing.
    sweeper: Option<Box<Sweeper>>,
    /// A [`TrySweep`] sets this, and reports those seeds itself.
    skips_bad_seeds: bool,
}

impl<S: Space, I> Sweep<'_, S, I>
where
    I: Iterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>,
{
    /// How the last summary was made, and among how many.
    #[cfg(feature = "_switches")]
    #[doc(hidden)]
    pub fn current_method(&self) -> Option<(Method, usize)> {
        self.sweeper.as_deref().map(Sweeper::current)
    }

    /// Fills the batch, and tells whether any list is left.
    #[inline(never)]
    fn read_ahead(&mut self) -> bool {
        if self.sweeper.is_none() {
            self.waiting.extend(self.lists.next());
            if self.waiting.is_empty() {
                return false;
            }
        }
        let sweeper = self.sweeper.get_or_insert_with(|| self.spread.sweeper());
        sweeper.batch.compact();
        let batch_target = sweeper.batch_target();
        for _ in self.waiting.len()..batch_target {
            let Some(list) = self.lists.next() else { break };
            self.waiting.push_back(list);
        }
        let batch = &mut sweeper.batch;
        for list in self.waiting.range(batch.len()..) {
            let seeds = self.spread.on_slots(list.clone(), self.skips_bad_seeds);
            seeds.for_each(|seed| batch.seeds.push(seed));
            batch.end_list();
            if batch.is_full() {
                break;
            }
        }
        let unbatched = self.waiting.len() - batch.len();
        let is_last = self.waiting.len() < batch_target && unbatched == 0;
        sweeper.promised = (!is_last).then(|| self.lists.size_hint().0.saturating_add(unbatched));
        !self.waiting.is_empty()
    }
}

impl<S: Space, I> Iterator for Sweep<'_, S, I>
where
    I: Iterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>,
{
    type Item = (I::Item, Summary);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if let Some(sweeper) = &mut self.sweeper
            && sweeper.runs_singly()
        {
            let list = self.waiting.pop_front().or_else(|| self.lists.next())?;
            let summary = sweeper.run(self.spread.on_slots(list.clone(), self.skips_bad_seeds));
            return Some((list, summary));
        }
        while !self.sweeper.as_mut().is_some_and(|sweeper| sweeper.is_ready()) {
            if !self.read_ahead() {
                return None;
            }
        }
        let summary = self.sweeper.as_mut()?.take();
        Some((self.waiting.pop_front()?, summary))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let (low, high) = self.lists.size_hint();
        let waiting = self.waiting.len();
        (low.saturating_add(waiting), high.and_then(|high| high.checked_add(waiting)))
    }
}

impl<S: Space, I> ExactSizeIterator for Sweep<'_, S, I> where
    I: ExactSizeIterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>
{
}

impl<S: Space, I> FusedIterator for Sweep<'_, S, I> where
    I: Iterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>
{
}

impl_clone!([S: Space, I: Iterator<Item: Clone> + Clone] Sweep<'_, S, I> { spread, lists, waiting, sweeper, skips_bad_seeds });
impl_debug!([S: Space, I: Iterator] Sweep<'_, S, I>, |this| { spread: this.spread, waiting: this.waiting.len() });

impl<'s, S: Space> Spread<'s, S> {
    /// Like [`sweep`](Self::sweep), for seeds that come from outside. A list with a seed on a
    /// closed cell or outside the space gets an error in place of its summary, as from
    /// [`try_run`](Self::try_run), and the sweep goes on. Needs the `sweep` feature.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 3);
    /// let spread = gridcomb::Spread::on(&row);
    /// let mut runs = spread.try_sweep([[(0, 7)], [(0, 0)]]).map(|(_, run)| run);
    /// assert_eq!(runs.next().unwrap().unwrap_err().cell().col, 7);
    /// assert_eq!(runs.next().unwrap()?.last_tick(), Some(2));
    /// # Ok::<(), gridcomb::SeedError<gridcomb::Pos>>(())
    /// ```
    pub fn try_sweep<I>(&self, lists: I) -> TrySweep<'s, S, I::IntoIter>
    where
        I: IntoIterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>,
    {
        let mut sweep = Sweep { skips_bad_seeds: true, ..self.sweep(lists) };
        TrySweep { misplaced: sweep.spread.misplaced.take(), sweep }
    }
}

/// Lists of seeds, each with its [`Summary`] or an error. Made by [`Spread::try_sweep`]. Needs the
/// `sweep` feature.
#[must_use = "iterators are lazy"]
pub struct TrySweep<'s, S: Space, I: Iterator> {
    sweep: Sweep<'s, S, I>,
    /// A common seed that is not in the space, which spoils every list.
    misplaced: Option<S::Cell>,
}

impl<S: Space, I> Iterator for TrySweep<'_, S, I>
where
    I: Iterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>,
{
    type Item = (I::Item, Result<Summary, SeedError<S::Cell>>);

    fn next(&mut self) -> Option<Self::Item> {
        let (list, summary) = self.sweep.next()?;
        let mut cells = list.clone().into_iter().map(|seed| seed.into_seed().cell);
        let space = self.sweep.spread.space();
        let outside = self.misplaced.or_else(|| cells.find(|&cell| space.index_of(cell).is_none()));
        Some((list, outside.map_or(Ok(summary), |cell| Err(SeedError { cell }))))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.sweep.size_hint()
    }
}

impl<S: Space, I> ExactSizeIterator for TrySweep<'_, S, I> where
    I: ExactSizeIterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>
{
}

impl<S: Space, I> FusedIterator for TrySweep<'_, S, I> where
    I: Iterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>
{
}

impl_clone!([S: Space, I: Iterator<Item: Clone> + Clone] TrySweep<'_, S, I> { sweep, misplaced });
impl_debug!([S: Space, I: Iterator] TrySweep<'_, S, I>, |this| { sweep: this.sweep });
