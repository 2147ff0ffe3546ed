//! Random sets of a query.

use std::iter::FusedIterator;

use super::iter::ConnectedSet;
use super::query::ConnectedSets;
use crate::limits::{Alternative, CountError};
use crate::shapes::dispatch::Dispatcher;
use crate::shapes::sampling::{RankSampler, SampleIndex};
use crate::space::Space;
use crate::util::{impl_clone, impl_debug};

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
    /// length. Past the limits, there is [`walk`](Self::walk).
    ///
    /// # Complexity
    /// It first counts the sets, within the limits. The frontier also keeps its table for every cell, which
    /// counts toward the [`memory_limit`](Self::memory_limit). Sets then come in batches that grow to
    /// thousands, each of which takes at most about as long as the count; no limit applies to them.
    #[doc(alias = "random", alias = "uniform")]
    pub fn samples(&self, seed: u64) -> Result<ConnectedSetSamples<'s, S>, CountError> {
        let mut index = SampleIndex::default();
        let counted = self.dispatcher(&mut index).and_then(Dispatcher::run);
        counted.map_err(|error| error.suggesting(self.can_walk().then_some(Alternative::Walk)))?;
        let sampler = RankSampler::new(index, self.listing()?.problem().sizes.most, seed);
        Ok(ConnectedSetSamples { space: self.space, sampler })
    }
}

/// Uniform random sets. See [`ConnectedSets::samples`]. A clone goes on with the same sets.
#[must_use = "iterators are lazy"]
pub struct ConnectedSetSamples<'s, S> {
    space: &'s S,
    sampler: RankSampler,
}

impl<S: Space> Iterator for ConnectedSetSamples<'_, S> {
    type Item = ConnectedSet<S::Cell>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(ConnectedSet::of_indices(self.space, self.sampler.next()?))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.sampler.size_hint()
    }
}

impl<S: Space> FusedIterator for ConnectedSetSamples<'_, S> {}

impl_clone!([S] ConnectedSetSamples<'_, S> { space, sampler });
impl_debug!([S] ConnectedSetSamples<'_, S>);
