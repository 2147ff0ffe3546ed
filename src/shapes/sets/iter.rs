//! Listing connected sets: the item and the iterator.

use std::iter::FusedIterator;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::limits::Meter;
use crate::shapes::listing::{Dfs, SetListing, Shard, Visitor, count_by_size};
use crate::space::Space;
use crate::util::{INLINE, impl_clone, impl_debug, small_list};

/// One item of [`ConnectedSets`](crate::ConnectedSets). It derefs to a slice of cells, sorted by
/// index, so equal sets compare equal. It stays off the heap while it is small. Needs the `shapes`
/// feature.
///
/// ```
/// use gridcomb::{Board, ConnectedSets, Pos};
///
/// let row = Board::new(1, 2);
/// let domino = ConnectedSets::on(&row).size(2).iter().next().unwrap();
/// assert_eq!(*domino, [Pos::new(0, 0), Pos::new(0, 1)]);
/// ```
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectedSet<T>(SmallVec<[T; INLINE]>);

impl<T> ConnectedSet<T> {
    pub(super) fn of_indices(space: &impl Space<Cell = T>, mut indices: Vec<u32>) -> Self {
        indices.sort_unstable();
        Self(indices.iter().map(|&index| space.cell_at(index as usize)).collect())
    }
}

small_list!(ConnectedSet, ConnectedSetIntoIter);

/// The most cells in the table that turns indices into cells. More would not stay in the cache.
const MOST_LOOKED_UP: usize = 4096;

#[inline]
fn look_up<S: Space>(by_index: &[S::Cell], space: &S, index: u32) -> S::Cell {
    by_index.get(index as usize).copied().unwrap_or_else(|| space.cell_at(index as usize))
}

/// The sets of a [`ConnectedSets`](crate::ConnectedSets) query, owned or
/// [borrowed](Self::next_ref). Needs the `shapes` feature.
///
/// `count` does not visit the sets, and stops at `usize::MAX`. It still takes time that follows
/// their number, with no limit; [`total`](crate::ConnectedSets::total) is the way to count.
#[must_use = "iterators are lazy"]
pub struct ConnectedSetsIter<'s, S: Space> {
    space: &'s S,
    listing: Arc<SetListing>,
    /// Its last cells are those of the current leaf batch that are still to come.
    dfs: Dfs,
    /// The set that was lent last.
    cells: Vec<S::Cell>,
    /// The first cells of the space. Looking one up is faster than working it out.
    by_index: Vec<S::Cell>,
}

impl<'s, S: Space> ConnectedSetsIter<'s, S> {
    pub(crate) fn new(space: &'s S, listing: Arc<SetListing>, shard: Shard) -> Self {
        let by_index = space.cells().take(MOST_LOOKED_UP).collect();
        let dfs = listing.dfs(shard);
        Self { space, listing, dfs, cells: Vec::new(), by_index }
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
            if let Some(cell) = self.next_last_cell() {
                *self.cells.last_mut()? = cell;
                return Some(&self.cells);
            } else if !self.next_leaf_batch() {
                return None;
            }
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
    /// let weight = |set: &[gridcomb::Pos]| set.iter().map(|&pos| weights[pos]).sum();
    /// dominoes.iter().for_each_ref(|set| best = best.max(weight(set)));
    /// assert_eq!(best, 11);
    /// # Ok::<(), gridcomb::ShapeError>(())
    /// ```
    #[inline]
    pub fn for_each_ref(mut self, mut visit: impl FnMut(&[S::Cell])) {
        while let (Some(cell), Some(last)) = (self.next_last_cell(), self.cells.last_mut()) {
            *last = cell;
            visit(&self.cells);
        }
        let Some(&filler) = self.by_index.first() else { return };
        self.cells.resize(self.listing.problem().sizes.most, filler);
        let (by_index, space) = (self.by_index.as_slice(), self.space);
        let cell_at = move |index| look_up(by_index, space, index);
        let mut lender = Lender { cells: &mut self.cells, cell_at, visit };
        // Without a limit, nothing can stop it.
        _ = self.dfs.visit_rest(&self.listing.tables, &mut lender, &Meter::unlimited().listing());
    }

    #[inline]
    fn next_last_cell(&mut self) -> Option<S::Cell> {
        self.dfs.last_cells.pop().map(|index| look_up(&self.by_index, self.space, index))
    }

    #[inline]
    fn next_leaf_batch(&mut self) -> bool {
        while self.dfs.last_cells.is_empty() {
            if !self.dfs.advance(&self.listing.tables) {
                return false;
            }
            self.dfs.find_last_cells(&self.listing.tables);
        }
        self.cells.truncate(self.dfs.take_unchanged());
        for &index in &self.dfs.set[self.cells.len()..] {
            self.cells.push(look_up(&self.by_index, self.space, index));
        }
        // Any cell will do here, since a last cell overwrites it.
        self.cells.push(self.by_index[0]);
        true
    }
}

/// Lends each set to the user's closure.
struct Lender<'a, C, A, F> {
    /// These are as many as the largest set has.
    cells: &'a mut [C],
    cell_at: A,
    visit: F,
}

impl<C, A: Fn(u32) -> C + Copy, F: FnMut(&[C])> Visitor for Lender<'_, C, A, F> {
    #[inline]
    fn set_cell(&mut self, depth: usize, cell: u32) {
        self.cells[depth] = (self.cell_at)(cell);
    }

    #[inline]
    fn leaf_batch(&mut self, depth: usize, _: usize, last_cells: impl Iterator<Item = u32>) {
        let set = &mut self.cells[..=depth];
        let cell_at = self.cell_at;
        for last in last_cells {
            set[depth] = cell_at(last);
            (self.visit)(set);
        }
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
        let in_hand = self.dfs.last_cells.len() as u128;
        let meter = Meter::unlimited();
        let to_come = count_by_size(&mut self.dfs, &self.listing.tables, &meter.listing())
            .unwrap_or_default();
        usize::try_from(in_hand + to_come.into_iter().map(u128::from).sum::<u128>())
            .unwrap_or(usize::MAX)
    }
}

impl<S: Space> FusedIterator for ConnectedSetsIter<'_, S> {}

impl_clone!([S: Space] ConnectedSetsIter<'_, S> {
    space, listing, dfs, cells, by_index
});
impl_debug!([S: Space] ConnectedSetsIter<'_, S>);
