use std::fmt;
use std::iter::FusedIterator;

use super::item::Partition;
use crate::shapes::listing::PartitionDfs;
use crate::space::Space;

/// The partitions of a query. See [`Partitions::iter`](crate::Partitions::iter).
#[must_use = "iterators are lazy"]
pub struct PartitionsIter<'s, S> {
    pub(crate) space: &'s S,
    pub(crate) carver: PartitionDfs,
}

impl<S: Space> Iterator for PartitionsIter<'_, S> {
    type Item = Partition<S::Cell>;

    fn next(&mut self) -> Option<Self::Item> {
        self.carver
            .next_unmetered()
            .map(|owners| Partition::of_owners(owners, |index| self.space.cell_at(index)))
    }
}

impl<S: Space> FusedIterator for PartitionsIter<'_, S> {}

impl<S> Clone for PartitionsIter<'_, S> {
    fn clone(&self) -> Self {
        Self { space: self.space, carver: self.carver.clone() }
    }
}

impl<S> fmt::Debug for PartitionsIter<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PartitionsIter").finish_non_exhaustive()
    }
}
