//! Random sets of a query.

use std::fmt;
use std::iter::FusedIterator;
use std::sync::Arc;

use super::item::ConnectedSet;
use super::query::ConnectedSets;
use crate::limits::CountError;
use crate::shapes::rank_sampler::RankSampler;
use crate::shapes::sample_index::SampleIndex;
use crate::space::Space;

impl<'s, S: Space> ConnectedSets<'s, S> {
    /// Random sets without end: independent, and each set exactly as likely as any other. If there is no
    /// set, there are no samples.
    ///
    /// ```
    /// use gridcomb::{Board, ConnectedSets};
    ///
    /// let board = Board::new(8, 8);
    /// let halves = ConnectedSets::on(&board).size(32);
    /// assert!(halves.samples(7)?.take(100).all(|set| set.len() == 32));
    /// # Ok::<(), gridcomb::CountError>(())
    /// ```
    ///
    /// A seed gives the same sets on every machine and any number of threads, for the same query, engine,
    /// limits and version of this crate.
    ///
    /// # Errors
    /// If neither engine is within the limits, or the count is canceled. The number of sets may be of any
    /// length.
    ///
    /// # Complexity
    /// It first counts the sets, within the limits. The frontier also keeps its table for every cell, which
    /// counts toward the [`memory_limit`](Self::memory_limit). Sets then come in batches that grow to
    /// thousands, each of which takes at most about as long as the count; no limit applies to them.
    #[doc(alias = "random", alias = "uniform")]
    pub fn samples(&self, seed: u64) -> Result<ConnectedSetSamples<'s, S>, CountError> {
        let mut stock = SampleIndex::default();
        self.dispatcher(self.context()?, &mut stock).run()?;
        let draws =
            RankSampler::new(stock.total.clone(), self.listing().problem().sizes.most, seed);
        Ok(ConnectedSetSamples { space: self.space, stock: Arc::new(stock), draws })
    }
}

/// Uniform random sets. See [`ConnectedSets::samples`]. A clone goes on with the same sets.
#[must_use = "iterators are lazy"]
pub struct ConnectedSetSamples<'s, S> {
    space: &'s S,
    stock: Arc<SampleIndex>,
    draws: RankSampler<Vec<u32>>,
}

impl<S: Space> Iterator for ConnectedSetSamples<'_, S> {
    type Item = ConnectedSet<S::Cell>;

    fn next(&mut self) -> Option<Self::Item> {
        let indices = self.draws.next(|ranks| self.stock.unrank(ranks))?;
        Some(ConnectedSet::of_indices(self.space, &indices))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.draws.size_hint()
    }
}

impl<S: Space> FusedIterator for ConnectedSetSamples<'_, S> {}

impl<S> Clone for ConnectedSetSamples<'_, S> {
    fn clone(&self) -> Self {
        Self { space: self.space, stock: Arc::clone(&self.stock), draws: self.draws.clone() }
    }
}

impl<S> fmt::Debug for ConnectedSetSamples<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ConnectedSetSamples").finish_non_exhaustive()
    }
}
