use std::collections::VecDeque;
use std::fmt;
use std::iter::{Fuse, FusedIterator};

use super::engine::Engine;
use super::{BATCH_LANES, Links};
use crate::space::{Space, narrow};
use crate::spread::seed::outside;
use crate::spread::seed::sealed::Convert as _;
use crate::spread::{IntoSeed, Spread, Summary};

/// Lists of seeds, each with its [`Summary`]. Made by [`Spread::sweep`].
#[must_use = "iterators are lazy"]
pub struct Sweep<'s, S: Space, I: Iterator> {
    spread: Spread<'s, S>,
    lists: Fuse<I>,
    /// The batch's lists that are still to be given out.
    waiting: VecDeque<I::Item>,
    /// The lane of the first of them; `None` if the batch is run singly.
    lane: Option<usize>,
    engine: Engine,
}

impl<'s, S: Space, I> Sweep<'s, S, I>
where
    I: Iterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>,
{
    pub(in crate::spread) fn new(spread: Spread<'s, S>, lists: I) -> Self {
        let engine = Engine::new(&spread.settings);
        Self { spread, lists: lists.fuse(), waiting: VecDeque::new(), lane: None, engine }
    }

    #[inline(never)]
    fn run_batch(&mut self) {
        self.gather();
        let Spread { space, layout, settings, links, misplaced, .. } = &self.spread;
        let (cells, lists) = (space.cell_count(), self.waiting.len());
        self.lane = None;
        if lists > 0
            && misplaced.is_none()
            && let Some(backend) = self.engine.plan(settings, cells, lists)
        {
            self.engine.run(
                backend,
                links.get_or_init(|| Links::new(*space, layout)),
                settings,
                cells,
                lists,
            );
            self.lane = Some(0);
        }
    }

    fn gather(&mut self) {
        let (space, batch) = (self.spread.space, &mut self.engine.batch);
        batch.start(&self.spread.settings.common);
        for lane in 0..BATCH_LANES {
            let Some(list) = self.lists.next() else { break };
            list.clone().into_iter().for_each(|seed| {
                let seed = seed.into_seed();
                let Some(index) = space.index_of(seed.cell) else { outside(seed.cell) };
                batch.add(seed.with_cell(narrow(index)), lane);
            });
            self.waiting.push_back(list);
            if batch.is_crowded() {
                break;
            }
        }
    }
}

impl<S: Space, I> Iterator for Sweep<'_, S, I>
where
    I: Iterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>,
{
    type Item = (I::Item, Summary);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.waiting.is_empty() {
            self.run_batch();
        }
        let list = self.waiting.pop_front()?;
        let summary = match &mut self.lane {
            Some(lane) => {
                self.engine.summary(std::mem::replace(lane, *lane + 1), &self.spread.settings)
            }
            None => self.spread.run(list.clone()).summary(),
        };
        Some((list, summary))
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

impl<S: Space, I: Iterator> fmt::Debug for Sweep<'_, S, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sweep")
            .field("spread", &self.spread)
            .field("waiting", &self.waiting.len())
            .finish_non_exhaustive()
    }
}
