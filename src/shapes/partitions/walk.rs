//! The public walk over partitions.

use std::iter::FusedIterator;

use super::item::Partition;
use super::query::Partitions;
use crate::limits::CountError;
use crate::shapes::problem::PartRules;
use crate::shapes::walk::{Recombination, start_indices};
use crate::space::{IntoCell, Space};
use crate::util::{impl_clone, impl_debug};

impl<'s, S: Space> Partitions<'s, S> {
    /// Random partitions without end, on a space of any size. Unlike [`samples`](Self::samples), **they are neither
    /// independent nor uniform**: each differs from the one before in at most two parts, and compact parts are favoured.
    /// So skip many items between those that you use; no number of steps is promised to be enough.
    ///
    /// ```
    /// use gridcomb::{Board, Partitions};
    ///
    /// let board = Board::new(9, 9);
    /// let jigsaw = Partitions::on(&board).part_size(9).walk(7)?.nth(1000).unwrap();
    /// assert!(jigsaw.parts().len() == 9 && jigsaw.parts().all(|region| region.len() == 9));
    /// # Ok::<(), gridcomb::CountError>(())
    /// ```
    ///
    /// The first item is a start that it finds itself. A step is a *recombination*: it merges two parts that touch, draws
    /// a spanning tree of them, and cuts that in two where both sides meet the conditions. If it finds no such cut, the
    /// item repeats. Each piece of the space keeps its number of parts.
    /// A `seed` gives the same items on every machine, with the same version.
    ///
    /// # Errors
    /// If the query has no number of [`parts`](Self::parts), and its bounds do not fix one. If it finds
    /// [no start](CountError::NoStart) within a few seconds (longer on millions of cells),
    /// is past the limits, or is canceled. The steps have no limit.
    ///
    /// # Complexity
    /// A step takes about O(cells + edges) of the two parts. An item takes O(cells) more, which `nth` and `step_by` spare
    /// for those that they skip.
    #[doc(alias = "recom", alias = "mcmc", alias = "markov chain", alias = "redistricting")]
    pub fn walk(&self, seed: u64) -> Result<PartitionWalk<'s, S>, CountError> {
        let mut chain = self.chain(seed)?;
        chain.find_start(self.conditions.count, &self.options)?;
        Ok(PartitionWalk { space: self.space, chain, is_at_start: true })
    }

    /// Like [`walk`](Self::walk), from a `start` of your own: the cells of each part. That also fixes the number of parts.
    ///
    /// ```
    /// use gridcomb::{Board, Partitions};
    ///
    /// let board = Board::new(2, 2);
    /// let halves = Partitions::on(&board).part_size(2);
    /// assert!(halves.walk_from([[(0, 0), (0, 1)], [(1, 0), (1, 1)]], 7).is_ok());
    /// assert_eq!(
    ///     halves.walk_from([[(0, 0), (1, 1)], [(0, 1), (1, 0)]], 7).unwrap_err().to_string(),
    ///     "part 0 of the start is not connected: nothing joins (0, 0) to (1, 1)",
    /// );
    /// ```
    ///
    /// # Errors
    /// If the start [breaks a condition](CountError::BadStart), or the tables are past the memory limit.
    pub fn walk_from(
        &self,
        start: impl IntoIterator<Item: IntoIterator<Item: IntoCell<S::Cell>>>,
        seed: u64,
    ) -> Result<PartitionWalk<'s, S>, CountError> {
        let space = self.space;
        let mut chain = self.chain(seed)?;
        let parts = start
            .into_iter()
            .enumerate()
            .map(|(part, cells)| start_indices(space, cells, Some(part)));
        let name = |index: u32| format!("{:?}", space.cell_at(index as usize));
        chain.start_from(&parts.collect::<Result<Vec<_>, _>>()?, &self.conditions, &name)?;
        Ok(PartitionWalk { space, chain, is_at_start: true })
    }

    /// Whether the query fixes the number of parts.
    pub(super) fn can_walk(&self) -> bool {
        let rules = PartRules::new(self.space.cell_count(), &self.conditions);
        let possible = rules.parts_for(rules.total);
        self.conditions.count.is_some() || possible.least == possible.most
    }

    fn chain(&self, seed: u64) -> Result<Recombination, CountError> {
        let (adjacency, _) = Recombination::FOOTPRINT.admit(self.space, &self.options)?;
        let rules = PartRules::new(adjacency.cell_count(), &self.conditions);
        Ok(Recombination::new(adjacency, rules, seed))
    }
}

/// A Markov chain of partitions. See [`Partitions::walk`]. A clone goes on with the same items.
#[must_use = "iterators are lazy"]
pub struct PartitionWalk<'s, S> {
    space: &'s S,
    chain: Recombination,
    is_at_start: bool,
}

impl<S> PartitionWalk<'_, S> {
    /// Gives the walk a known law, for statistics. In the long run, a partition's share is then in proportion to the
    /// product of its parts' numbers of spanning trees, among the partitions that the steps can reach.
    ///
    /// ```
    /// use gridcomb::{Board, Partitions};
    ///
    /// // a a b b      The two squares have 4 × 4 trees, and each of the three other
    /// // a a b b      plans has one. So the squares have a share of 16 in 19.
    /// let board = Board::new(2, 4);
    /// let walk = Partitions::on(&board).part_size(4).walk(7)?.reversible();
    /// let squares = walk.take(19_000).filter(|plan| plan.parts().next().unwrap().iter().all(|pos| pos.col < 2));
    /// assert!(squares.count().abs_diff(16_000) < 500);
    /// # Ok::<(), gridcomb::CountError>(())
    /// ```
    ///
    /// More items then repeat. A step draws its trees by random walks, which take time in the square of the length of a
    /// corridor.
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
