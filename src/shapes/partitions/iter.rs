//! The iterators over partitions: all of them, or random ones.

use std::iter::FusedIterator;

use super::item::Partition;
use crate::shapes::listing::PartitionLister;
use crate::shapes::sampling::RankSampler;
use crate::space::Space;
use crate::util::{impl_clone, impl_debug};

/// The partitions of a query. See [`Partitions::iter`](crate::Partitions::iter).
#[must_use = "iterators are lazy"]
pub struct PartitionsIter<'s, S> {
    pub(super) space: &'s S,
    pub(super) lister: PartitionLister,
}

impl<S: Space> Iterator for PartitionsIter<'_, S> {
    type Item = Partition<S::Cell>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(Partition::of_owners(&self.lister.next()?, |index| self.space.cell_at(index)))
    }
}

impl<S: Space> FusedIterator for PartitionsIter<'_, S> {}

impl_clone!([S] PartitionsIter<'_, S> { space, lister });
impl_debug!([S] PartitionsIter<'_, S>);

/// Uniform random partitions. See [`Partitions::samples`](crate::Partitions::samples). A clone goes on with
/// the same partitions.
#[must_use = "iterators are lazy"]
pub struct PartitionSamples<'s, S> {
    pub(super) space: &'s S,
    pub(super) sampler: RankSampler,
}

impl<S: Space> Iterator for PartitionSamples<'_, S> {
    type Item = Partition<S::Cell>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(Partition::of_owners(&self.sampler.next()?, |index| self.space.cell_at(index)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.sampler.size_hint()
    }
}

impl<S: Space> FusedIterator for PartitionSamples<'_, S> {}

impl_clone!([S] PartitionSamples<'_, S> { space, sampler });
impl_debug!([S] PartitionSamples<'_, S>);
