//! The iterators over partitions: all of them, uniform samples, or the steps of a walk.

use std::iter::FusedIterator;

use super::item::Partition;
use crate::shapes::listing::PartitionLister;
use crate::shapes::sampling::RankSampler;
use crate::shapes::walk::Recombination;
use crate::space::Space;
use crate::util::{impl_clone, impl_debug};

/// The partitions of a query. See [`Partitions::iter`](crate::Partitions::iter). Needs the `shapes`
/// feature.
#[must_use = "iterators are lazy"]
pub struct PartitionsIter<'s, S> {
    pub(super) space: &'s S,
    pub(super) lister: PartitionLister,
}

#[cfg(feature = "_switches")]
impl<S> PartitionsIter<'_, S> {
    /// Makes the search count as stalled after so much `work` without a partition.
    #[doc(hidden)]
    pub fn force_patience(mut self, work: u64) -> Self {
        self.lister.patience = work;
        self
    }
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

/// Uniform random partitions. See [`Partitions::samples`](crate::Partitions::samples). A clone goes
/// on with the same partitions. Needs the `shapes` feature.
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

/// A Markov chain of partitions. See [`walk`](crate::Partitions::walk). A clone goes on with the
/// same items. Needs the `shapes` feature.
#[must_use = "iterators are lazy"]
pub struct PartitionWalk<'s, S> {
    pub(super) space: &'s S,
    pub(super) chain: Recombination,
    pub(super) is_at_start: bool,
}

impl<S> PartitionWalk<'_, S> {
    /// Gives the walk a known law, for statistics. In the long run, a partition's share is then in
    /// proportion to the product of its parts' numbers of spanning trees, among the partitions that
    /// the steps can reach.
    ///
    /// ```
    /// use gridcomb::{Board, Partitions};
    ///
    /// // a a b b      The two squares have 4 × 4 trees, and each of the three other
    /// // a a b b      plans has one. So the squares have a share of 16 in 19.
    /// let board = Board::new(2, 4);
    /// let walk = Partitions::on(&board).part_size(4).walk(7)?.reversible();
    /// let squares = walk
    ///     .take(19_000)
    ///     .filter(|plan| plan.parts().next().unwrap().iter().all(|pos| pos.col < 2));
    /// assert!(squares.count().abs_diff(16_000) < 500);
    /// # Ok::<(), gridcomb::CountError>(())
    /// ```
    ///
    /// More items then repeat. A step draws its trees by random walks, which take time in the
    /// square of the length of a corridor.
    pub fn reversible(mut self) -> Self {
        self.chain.is_reversible = true;
        self
    }
}

impl<S: Space> Iterator for PartitionWalk<'_, S> {
    type Item = Partition<S::Cell>;

    fn next(&mut self) -> Option<Self::Item> {
        self.nth(0)
    }

    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        for _ in usize::from(std::mem::take(&mut self.is_at_start))..=n {
            self.chain.step();
        }
        Some(Partition::of_owners(&self.chain.owners, |index| self.space.cell_at(index)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }
}

impl<S: Space> FusedIterator for PartitionWalk<'_, S> {}

impl_clone!([S] PartitionWalk<'_, S> { space, chain, is_at_start });
impl_debug!([S] PartitionWalk<'_, S>, |this| { is_reversible: this.chain.is_reversible });
