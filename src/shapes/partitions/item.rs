//! One partition.

use std::cmp::Ordering;
use std::fmt;
use std::iter::FusedIterator;

use crate::connect::Labels;
use crate::space::Space;
use crate::util::{Groups, impl_clone};

/// One item of [`Partitions`](crate::Partitions). Each part is sorted by index, and the parts are
/// ordered by their first cells, so equal partitions compare equal. Partitions are ordered as their
/// lists of parts are. Needs the `shapes` feature.
///
/// ```
/// use gridcomb::{Graph, Partitions};
///
/// let path = Graph::new(4, [(0, 2), (2, 1), (1, 3)])?;
/// let pairs = Partitions::on(&path).part_sizes(2..=2).iter().next().unwrap();
/// assert!(pairs.parts().eq([[0, 2], [1, 3]]));
/// # Ok::<(), gridcomb::GraphError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Partition<T> {
    cells: Vec<T>,
    /// Where each part starts among them, and where the last one ends.
    bounds: Vec<usize>,
}

impl<T> Partition<T> {
    /// `owners` gives each cell a number for its part, which is below the number of cells.
    pub(crate) fn of_owners(owners: &[u32], cell_at: impl Fn(usize) -> T) -> Self {
        let groups = Groups::new(owners.len(), owners.iter().map(|&owner| owner as usize).zip(0..));
        let mut partition = Self { cells: Vec::with_capacity(owners.len()), bounds: vec![0] };
        for (index, &owner) in owners.iter().enumerate() {
            let part = groups.get(owner as usize);
            if part[0] == index {
                partition.cells.extend(part.iter().map(|&index| cell_at(index)));
                partition.bounds.push(partition.cells.len());
            }
        }
        partition
    }

    /// The parts, as slices of cells.
    ///
    /// ```
    /// let board = gridcomb::Board::new(3, 3);
    /// assert!(gridcomb::Partitions::on(&board).parts(4).iter().all(|cut| cut.parts().len() == 4));
    /// ```
    pub fn parts(&self) -> Parts<'_, T> {
        Parts { cells: &self.cells, bounds: self.bounds.windows(2) }
    }

    /// The position among the [`parts`](Self::parts) of each cell's part. `space` is the one that
    /// was cut; a cell of any other that is in no part has no label.
    ///
    /// ```
    /// let board = gridcomb::Board::new(2, 2);
    /// let halves = gridcomb::Partitions::on(&board).part_size(2).iter().min().unwrap();
    /// assert_eq!(halves.labels(&board).to_grid().map(|label| label.unwrap()).to_string(), "00\n11");
    /// ```
    pub fn labels<'s, S: Space<Cell = T>>(&self, space: &'s S) -> Labels<'s, S> {
        Labels::of_parts(space, self.parts())
    }
}

#[expect(clippy::into_iter_without_iter, reason = "`parts` says what the items are")]
impl<'a, T> IntoIterator for &'a Partition<T> {
    type Item = &'a [T];
    type IntoIter = Parts<'a, T>;

    fn into_iter(self) -> Parts<'a, T> {
        self.parts()
    }
}

impl<T: PartialOrd> PartialOrd for Partition<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.parts().partial_cmp(other)
    }
}

impl<T: Ord> Ord for Partition<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.parts().cmp(other)
    }
}

impl<T: fmt::Debug> fmt::Debug for Partition<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts().fmt(f)
    }
}

/// The parts of one [`Partition`]. See [`Partition::parts`]. Needs the `shapes` feature.
#[must_use = "iterators are lazy"]
pub struct Parts<'a, T> {
    cells: &'a [T],
    bounds: std::slice::Windows<'a, usize>,
}

impl<'a, T> Iterator for Parts<'a, T> {
    type Item = &'a [T];

    fn next(&mut self) -> Option<&'a [T]> {
        self.nth(0)
    }

    fn nth(&mut self, n: usize) -> Option<&'a [T]> {
        self.bounds.nth(n).map(|ends| &self.cells[ends[0]..ends[1]])
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.bounds.size_hint()
    }
}

impl<T> DoubleEndedIterator for Parts<'_, T> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.bounds.next_back().map(|ends| &self.cells[ends[0]..ends[1]])
    }
}

impl<T> ExactSizeIterator for Parts<'_, T> {}
impl<T> FusedIterator for Parts<'_, T> {}

impl_clone!([T] Parts<'_, T> { cells, bounds });

impl<T: fmt::Debug> fmt::Debug for Parts<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
