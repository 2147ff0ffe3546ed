use smallvec::SmallVec;

use crate::space::Space;
use crate::util::{INLINE, small_list};

/// One item of [`ConnectedSets`](crate::ConnectedSets). It derefs to a slice of cells, sorted by
/// index, so equal sets compare equal. It stays off the heap while it is small.
///
/// ```
/// use gridcomb::{Board, ConnectedSets, Pos};
///
/// let row = Board::new(1, 2);
/// let domino = ConnectedSets::on(&row).size(2).iter().next().unwrap();
/// assert_eq!(*domino, [Pos::new(0, 0), Pos::new(0, 1)]);
/// ```
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectedSet<T>(pub(super) SmallVec<[T; INLINE]>);

impl<T> ConnectedSet<T> {
    /// The `indices` are sorted.
    pub(crate) fn of_indices(space: &impl Space<Cell = T>, indices: &[u32]) -> Self {
        Self(indices.iter().map(|&index| space.cell_at(index as usize)).collect())
    }
}

small_list!(ConnectedSet, ConnectedSetIntoIter);
