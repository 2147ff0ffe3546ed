use std::fmt;
use std::iter::FusedIterator;
use std::sync::Arc;

use smallvec::SmallVec;

use super::item::ConnectedSet;
use crate::limits::{Engine, Meter, ProgressRange};
use crate::shapes::listing::{AnyDfs, LastCells, Listing, Shard, tally};
use crate::space::{Space, pop_lowest};

/// The table of cells stays small enough for the cache.
const MOST_LOOKED_UP: usize = 4096;

#[inline]
fn look_up<S: Space>(by_index: &[S::Cell], space: &S, index: usize) -> S::Cell {
    by_index.get(index).copied().unwrap_or_else(|| space.cell_at(index))
}

/// The sets of a [`ConnectedSets`](crate::ConnectedSets) query, owned or [borrowed](Self::next_ref).
///
/// `count` does not visit the sets, and stops at `usize::MAX`. It still takes time that follows their
/// number, with no limit; [`total`](crate::ConnectedSets::total) is the way to count.
#[must_use = "iterators are lazy"]
pub struct ConnectedSetsIter<'s, S: Space> {
    space: &'s S,
    listing: Arc<Listing>,
    dfs: AnyDfs,
    tips: LastCells,
    /// The family's set and then the current tip.
    cells: Vec<S::Cell>,
    /// Every cell of a small space, as looking one up is faster than working it out.
    by_index: Vec<S::Cell>,
}

impl<'s, S: Space> ConnectedSetsIter<'s, S> {
    pub(crate) fn new(space: &'s S, listing: Arc<Listing>, shard: Shard) -> Self {
        let by_index = space.cells().take(MOST_LOOKED_UP).collect();
        Self {
            space,
            dfs: listing.dfs(shard),
            listing,
            tips: LastCells::default(),
            cells: Vec::new(),
            by_index,
        }
    }

    /// Lends the next set, without allocating for it. Its cells come in no promised order.
    ///
    /// ```
    /// let board = gridcomb::Board::new(2, 2);
    /// let mut dominoes = gridcomb::ConnectedSets::on(&board).size(2).iter();
    /// let mut flat = 0;
    /// while let Some(domino) = dominoes.next_ref() {
    ///     flat += usize::from(domino[0].row == domino[1].row);
    /// }
    /// assert_eq!(flat, 2);
    /// ```
    #[inline]
    pub fn next_ref(&mut self) -> Option<&[S::Cell]> {
        loop {
            if let Some(tip) = self.next_tip() {
                *self.cells.last_mut()? = tip;
                return Some(&self.cells);
            }
            self.next_leaf_batch()?;
        }
    }

    /// Lends each remaining set to `visit`, as [`next_ref`](Self::next_ref) does: the fastest way
    /// through a listing.
    ///
    /// ```
    /// let weights = gridcomb::Grid::from_rows([[1, 9], [5, 2]])?;
    /// let board = gridcomb::Board::new(2, 2);
    /// let mut best = 0;
    /// let dominoes = gridcomb::ConnectedSets::on(&board).size(2);
    /// dominoes.iter().for_each_ref(|set| best = best.max(set.iter().map(|&pos| weights[pos]).sum()));
    /// assert_eq!(best, 11);
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    #[inline]
    pub fn for_each_ref(mut self, mut visit: impl FnMut(&[S::Cell])) {
        while let (Some(tip), Some(last)) = (self.next_tip(), self.cells.last_mut()) {
            *last = tip;
            visit(&self.cells);
        }
        let by_index = self.by_index.as_slice();
        let space = self.space;
        let cell_at = move |index| look_up(by_index, space, index);
        self.dfs.visit_rest(&self.listing.tables, self.cells, cell_at, visit);
    }

    #[inline]
    fn next_tip(&mut self) -> Option<S::Cell> {
        if self.tips.mask != 0 {
            return Some(self.by_index[pop_lowest(&mut self.tips.mask)]);
        }
        self.tips.list.pop().map(|index| look_up(&self.by_index, self.space, index))
    }

    #[inline]
    fn next_leaf_batch(&mut self) -> Option<()> {
        let (set, shared) = self.dfs.next_leaf_batch(&self.listing.tables, &mut self.tips)?;
        self.cells.truncate(shared);
        for &index in &set[shared..] {
            self.cells.push(look_up(&self.by_index, self.space, index));
        }
        self.cells.push(self.by_index[0]);
        Some(())
    }
}

impl<S: Space> Iterator for ConnectedSetsIter<'_, S> {
    type Item = ConnectedSet<S::Cell>;

    fn next(&mut self) -> Option<Self::Item> {
        let space = self.space;
        let mut cells = SmallVec::from_slice(self.next_ref()?);
        cells.sort_unstable_by_key(|&cell| space.index_of(cell));
        Some(ConnectedSet(cells))
    }

    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        (0..n).try_for_each(|_| self.next_ref().map(drop))?;
        self.next()
    }

    fn count(mut self) -> usize {
        let in_hand = u128::from(self.tips.mask.count_ones()) + self.tips.list.len() as u128;
        let meter = Meter::unlimited();
        let scope = meter.counting(Engine::Listing, u64::MAX, ProgressRange::NONE);
        let to_come = tally(&mut self.dfs, &self.listing.tables, &scope).unwrap_or_default();
        usize::try_from(in_hand + to_come.into_iter().map(u128::from).sum::<u128>())
            .unwrap_or(usize::MAX)
    }
}

impl<S: Space> FusedIterator for ConnectedSetsIter<'_, S> {}

impl<S: Space> Clone for ConnectedSetsIter<'_, S> {
    fn clone(&self) -> Self {
        Self {
            space: self.space,
            listing: Arc::clone(&self.listing),
            dfs: self.dfs.clone(),
            tips: self.tips.clone(),
            cells: self.cells.clone(),
            by_index: self.by_index.clone(),
        }
    }
}

impl<S: Space> fmt::Debug for ConnectedSetsIter<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ConnectedSetsIter").finish_non_exhaustive()
    }
}
