use std::fmt;
use std::iter::FusedIterator;
use std::sync::Arc;

use super::item::Partition;
use super::register::Register;
use crate::shapes::rank_sampler::RankSampler;
use crate::space::Space;

/// Uniform random partitions. See [`Partitions::samples`](crate::Partitions::samples). A clone goes on with
/// the same partitions.
#[must_use = "iterators are lazy"]
pub struct PartitionSamples<'s, S> {
    pub(crate) space: &'s S,
    pub(crate) register: Arc<Register>,
    pub(crate) draws: RankSampler<Vec<u32>>,
}

impl<S: Space> Iterator for PartitionSamples<'_, S> {
    type Item = Partition<S::Cell>;

    fn next(&mut self) -> Option<Self::Item> {
        let owners = self.draws.next(|ranks| self.register.unrank(ranks))?;
        Some(Partition::of_owners(&owners, |index| self.space.cell_at(index)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.draws.size_hint()
    }
}

impl<S: Space> FusedIterator for PartitionSamples<'_, S> {}

impl<S> Clone for PartitionSamples<'_, S> {
    fn clone(&self) -> Self {
        Self { space: self.space, register: Arc::clone(&self.register), draws: self.draws.clone() }
    }
}

impl<S> fmt::Debug for PartitionSamples<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PartitionSamples").finish_non_exhaustive()
    }
}
