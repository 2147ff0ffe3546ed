//! The public walk over connected sets.

use std::iter::FusedIterator;

use super::iter::ConnectedSet;
use super::query::ConnectedSets;
use crate::limits::CountError;
use crate::shapes::listing::Shard;
use crate::shapes::problem::Conditions;
use crate::shapes::walk::{SetChain, start_indices};
use crate::space::{IntoCell, Space};
use crate::util::{impl_clone, impl_debug};

impl<'s, S: Space> ConnectedSets<'s, S> {
    /// Random sets without end, on a space of any size. Unlike [`samples`](Self::samples), **they
    /// are not independent**: each differs from the one before by at most one cell, added, removed
    /// or moved. So skip many items between those that you use.
    ///
    /// A set of n cells on an open board needs about **10n² steps** to forget its start: 100,000
    /// for 100 cells, and 26 million for 1,600. Its perimeter settles within n²/4 steps, but its
    /// radius of gyration takes 2n² to 4n² for up to 400 cells, and 8n² for 1,600. So larger sets
    /// need more still, as may narrow passages and tight conditions.
    ///
    /// ```
    /// use gridcomb::{Board, ConnectedSets, Connectivity};
    ///
    /// let board = Board::new(12, 12);
    /// let shapes = ConnectedSets::on(&board).size(60).without_holes(board.outline());
    /// let shape = shapes.walk(7)?.nth(10 * 60 * 60).unwrap();
    /// assert!(shape.len() == 60 && Connectivity::on(&board).is_connected(&shape));
    /// # Ok::<(), gridcomb::CountError>(())
    /// ```
    ///
    /// The first item is a start that it finds itself. Every item meets every condition, and a
    /// change that is refused repeats the item. In the long run, all sets that such changes can
    /// reach are equally likely. That may not be all sets, as tight conditions can leave a set no
    /// way round an obstacle. A `seed` gives the same items on every machine, with the same limits
    /// and version.
    ///
    /// A set of several cells stays in its piece of the space. So the start is an exact sample
    /// where that is cheap, and otherwise lies in a piece that is drawn by an estimate of its
    /// number of sets. To see several pieces, walk from several seeds.
    ///
    /// # Errors
    /// If the query is a [`shard`](Self::shard), or its quotas or
    /// [`rest_connected`](Self::rest_connected) hide [which piece](CountError::CannotWalk) has most
    /// of the sets. If there is [no start](CountError::NoStart), the tables are past the memory
    /// limit, or the search is canceled. The search for a start gives up as that of
    /// [`Partitions::walk`](crate::Partitions::walk) does. The walk's own steps have no limit.
    ///
    /// # Complexity
    /// A step looks at O(log cells) cells on average, around those that change. An item takes
    /// O(size log size) more, which `nth` and `step_by` spare for those that they skip.
    #[doc(alias = "mcmc", alias = "markov chain", alias = "metropolis")]
    pub fn walk(&self, seed: u64) -> Result<ConnectedSetWalk<'s, S>, CountError> {
        let (mut chain, _, spare_bytes) = self.chain(seed)?;
        let pieces = chain.pieces();
        match self.cheap_sample(pieces.len(), spare_bytes, seed)? {
            Some(start) => start.into_iter().for_each(|cell| chain.flip(cell)),
            None => chain.find_start(&pieces, spare_bytes, &self.options)?,
        }
        Ok(ConnectedSetWalk { space: self.space, chain, is_at_start: true })
    }

    /// Like [`walk`](Self::walk), from a `start` of your own.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 5);
    /// let dominoes = gridcomb::ConnectedSets::on(&row).size(2);
    /// assert!(dominoes.walk_from([(0, 0), (0, 1)], 7).is_ok());
    /// assert_eq!(dominoes.walk_from([(0, 0)], 7).unwrap_err().to_string(), "the start has 1 cells, expected at least 2");
    /// ```
    ///
    /// # Errors
    /// If the start [breaks a condition](CountError::BadStart), the query is a shard, or the tables
    /// are past the memory limit.
    pub fn walk_from(
        &self,
        start: impl IntoIterator<Item: IntoCell<S::Cell>>,
        seed: u64,
    ) -> Result<ConnectedSetWalk<'s, S>, CountError> {
        let space = self.space;
        let (mut chain, conditions, _) = self.chain(seed)?;
        let name = |index: u32| format!("{:?}", space.cell_at(index as usize));
        chain.start_from(&start_indices(space, start, None)?, &conditions, &name)?;
        Ok(ConnectedSetWalk { space, chain, is_at_start: true })
    }

    pub(super) fn can_walk(&self) -> bool {
        self.shard == Shard::WHOLE
    }

    /// The indices of an exact sample, if that takes little work and at most so many `bytes`.
    fn cheap_sample(
        &self,
        pieces: usize,
        bytes: usize,
        seed: u64,
    ) -> Result<Option<Vec<u32>>, CountError> {
        let work = match pieces {
            // The start decides the piece for good, so it is worth more work.
            2.. => 1 << 25,
            1 if self.space.cell_count() <= 128 => 1 << 20,
            _ => return Ok(None),
        };
        let mut cheap =
            self.clone().work_limit(self.options.limits.work.min(work)).memory_limit(bytes);
        cheap.options.least_memory_pool = 0;
        // The steps must not draw the same random numbers as the sample.
        match cheap.samples(!seed).map(|mut samples| samples.next()) {
            Ok(Some(set)) => start_indices(self.space, &set, None).map(Some),
            Ok(None) => Err(CountError::NoStart),
            Err(CountError::Canceled) => Err(CountError::Canceled),
            Err(_) => Ok(None),
        }
    }

    /// A chain that is not started, its conditions, and the bytes left of the memory limit.
    fn chain(&self, seed: u64) -> Result<(SetChain, Conditions, usize), CountError> {
        if !self.can_walk() {
            return Err(CountError::CannotWalk {
                cause: "a walk cannot keep to a shard; give each one its own seed instead",
            });
        }
        let (adjacency, spare_bytes) =
            SetChain::footprint(&self.conditions).admit(self.space, self.options.limits.memory)?;
        let conditions = self.checked_conditions(&adjacency)?;
        Ok((SetChain::new(adjacency, &conditions, seed), conditions, spare_bytes))
    }
}

/// A Markov chain of connected sets. See [`ConnectedSets::walk`]. A clone goes on with the same
/// items. Needs the `shapes` feature.
#[must_use = "iterators are lazy"]
pub struct ConnectedSetWalk<'s, S> {
    space: &'s S,
    chain: SetChain,
    is_at_start: bool,
}

impl<S: Space> Iterator for ConnectedSetWalk<'_, S> {
    type Item = ConnectedSet<S::Cell>;

    fn next(&mut self) -> Option<Self::Item> {
        self.nth(0)
    }

    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        for _ in usize::from(std::mem::take(&mut self.is_at_start))..=n {
            self.chain.step();
        }
        Some(ConnectedSet::of_indices(self.space, self.chain.cells().to_vec()))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }
}

impl<S: Space> FusedIterator for ConnectedSetWalk<'_, S> {}

impl_clone!([S] ConnectedSetWalk<'_, S> { space, chain, is_at_start });
impl_debug!([S] ConnectedSetWalk<'_, S>, |this| { size: this.chain.cells().len() });
