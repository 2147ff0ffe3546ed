use std::collections::VecDeque;
use std::fmt;
use std::iter::{Fuse, FusedIterator};
use std::ops::Range;

use super::batch::Batch;
use super::engine::Engine;
use super::{BATCH_LANES, Backend, Dense};
use crate::space::{Space, narrow};
use crate::spread::seed::outside;
use crate::spread::{IntoSeed, Spread, Summary};

/// Lists of seeds, each with its [`Summary`]. Made by [`Spread::sweep`].
#[must_use = "iterators are lazy"]
pub struct Sweep<'s, S: Space, I: Iterator> {
    spread: Spread<'s, S>,
    lists: Fuse<I>,
    /// Lists that were read ahead. The first of them are the batch's.
    waiting: VecDeque<I::Item>,
    /// The batch's lanes that are still to be given out.
    lanes: Range<usize>,
    /// What gave the engine their totals; `None` if they are to be run singly.
    backend: Option<Backend>,
    engine: Engine,
}

impl<'s, S: Space, I> Sweep<'s, S, I>
where
    I: Iterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>,
{
    pub(in crate::spread) fn new(spread: Spread<'s, S>, lists: I) -> Self {
        let engine = Engine::new(&spread.settings);
        Self {
            spread,
            lists: lists.fuse(),
            waiting: VecDeque::new(),
            lanes: 0..0,
            backend: None,
            engine,
        }
    }

    #[cfg(feature = "_switches")]
    #[doc(hidden)]
    pub fn current_batch(&self) -> (Option<Backend>, usize) {
        (self.backend, self.lanes.end)
    }

    #[inline(never)]
    fn run_batch(&mut self) {
        self.waiting.extend(self.lists.by_ref().take(BATCH_LANES - self.waiting.len()));
        if self.waiting.is_empty() {
            return;
        }
        let Spread { space, settings, links, misplaced, forced_backend, .. } = &self.spread;
        let links = links.get_or_init(|| Dense::new(*space, settings));
        self.engine.batch.start(&links.common);
        let (cells, lists) =
            (space.cell_count(), gather(*space, &self.waiting, &mut self.engine.batch));
        let backend = self
            .engine
            .plan(settings, *forced_backend, cells, lists)
            .filter(|_| misplaced.is_none());
        if let Some(backend) = backend {
            self.engine.run(backend, links, settings, cells, lists);
        }
        (self.lanes, self.backend) = (0..lists, backend);
    }
}

/// Files the seeds of as many lists as the batch has room for, and returns how many.
fn gather<S: Space, L>(space: &S, lists: &VecDeque<L>, batch: &mut Batch) -> usize
where
    L: IntoIterator<Item: IntoSeed<S::Cell>> + Clone,
{
    for (lane, list) in lists.iter().enumerate() {
        list.clone().into_iter().for_each(|seed| {
            let seed = seed.into_seed();
            let Some(index) = space.index_of(seed.cell) else { outside(seed.cell) };
            batch.add(seed.with_cell(narrow(index)), lane);
        });
        if batch.is_crowded() {
            return lane + 1;
        }
    }
    lists.len()
}

impl<S: Space, I> Iterator for Sweep<'_, S, I>
where
    I: Iterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>,
{
    type Item = (I::Item, Summary);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.lanes.is_empty() {
            self.run_batch();
        }
        let lane = self.lanes.next()?;
        let summary = if self.backend.is_some() {
            self.engine.summary(lane, &self.spread.settings)
        } else {
            self.spread.run(self.waiting[0].clone()).summary()
        };
        Some((self.waiting.pop_front()?, summary))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let ((low, high), waiting) = (self.lists.size_hint(), self.waiting.len());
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

impl<S: Space, I: Iterator<Item: Clone> + Clone> Clone for Sweep<'_, S, I> {
    fn clone(&self) -> Self {
        Self {
            spread: self.spread.clone(),
            lists: self.lists.clone(),
            waiting: self.waiting.clone(),
            lanes: self.lanes.clone(),
            backend: self.backend,
            engine: self.engine.clone(),
        }
    }
}

impl<S: Space, I: Iterator> fmt::Debug for Sweep<'_, S, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sweep")
            .field("spread", &self.spread)
            .field("waiting", &self.waiting.len())
            .finish_non_exhaustive()
    }
}
