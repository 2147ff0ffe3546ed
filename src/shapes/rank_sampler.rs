//! Uniform samples, as the items at random ranks.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::util::Natural;

/// Looking up ranks can take a pass over all that was counted, so they go in batches that grow.
const FIRST_BATCH: usize = 16;
const GROWTH: usize = 8;
const MOST_IN_BATCH: usize = 1 << 13;
const MOST_CELLS_IN_BATCH: usize = 1 << 21;

/// The batches have no say in which items come.
#[derive(Clone)]
pub(crate) struct RankSampler<T> {
    total: Natural,
    random: Xoshiro256PlusPlus,
    batch: usize,
    most: usize,
    ready: std::vec::IntoIter<T>,
}

impl<T> RankSampler<T> {
    /// For items of up to so many `cells`.
    pub fn new(total: Natural, cells: usize, seed: u64) -> Self {
        let most = (MOST_CELLS_IN_BATCH / cells.max(1)).clamp(1, MOST_IN_BATCH);
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self { total, random, batch: FIRST_BATCH.min(most), most, ready: Vec::new().into_iter() }
    }

    pub fn next(&mut self, unrank: impl FnOnce(Vec<Natural>) -> Vec<T>) -> Option<T> {
        if self.ready.as_slice().is_empty() {
            let ranks = (0..self.batch).map(|_| self.total.random_below(&mut self.random));
            self.ready = unrank(ranks.collect::<Option<_>>()?).into_iter();
            self.batch = self.most.min(GROWTH * self.batch);
        }
        self.ready.next()
    }

    pub fn size_hint(&self) -> (usize, Option<usize>) {
        if self.total.is_zero() { (0, Some(0)) } else { (usize::MAX, None) }
    }
}
