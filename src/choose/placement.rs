//! One placement, and the iterators over its sites.

use std::fmt;
use std::iter::FusedIterator;

use smallvec::SmallVec;

use crate::util::clone_small;

const INLINE: usize = 10;

/// Where each group ends in a placement's list of sites.
pub(super) type Ends = SmallVec<[usize; 4]>;

/// One item of [`Placements`](crate::Placements): some sites, each in one numbered group.
///
/// It iterates as `(site, group)`, group by group, so it is a list of seeds for a
/// [`Spread`](crate::Spread) as it stands.
///
/// ```
/// let placement = gridcomb::Placements::new("abc".chars(), [1, 2]).get(1)?;
/// assert_eq!(Vec::from_iter(placement), [('b', 0), ('a', 1), ('c', 1)]);
/// # Ok::<(), gridcomb::RankError>(())
/// ```
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement<T> {
    pub(crate) sites: SmallVec<[T; INLINE]>,
    pub(super) ends: Ends,
}

impl<T> Placement<T> {
    /// The sites of one group, in the order in which the family was given them.
    ///
    /// ```
    /// let placement = gridcomb::Placements::new("abc".chars(), [1, 2]).get(1)?;
    /// assert_eq!(placement.group(1), ['a', 'c']);
    /// assert_eq!(placement.group_count(), 2);
    /// # Ok::<(), gridcomb::RankError>(())
    /// ```
    ///
    /// # Panics
    /// If there is no such group.
    #[must_use]
    #[track_caller]
    pub fn group(&self, group: usize) -> &[T] {
        let count = self.group_count();
        assert!(group < count, "no group {group}: the placement has {count} groups");
        let start = group.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.sites[start..self.ends[group]]
    }

    /// The number of [groups](Self::group), empty ones included.
    #[must_use]
    pub fn group_count(&self) -> usize {
        self.ends.len()
    }

    /// Each site with the number of its group.
    ///
    /// ```
    /// let placement = gridcomb::Placements::new([10, 20], [1, 1]).get(1)?;
    /// assert!(placement.iter().eq([(&20, 0), (&10, 1)]));
    /// # Ok::<(), gridcomb::RankError>(())
    /// ```
    pub fn iter(&self) -> PlacementIter<'_, T> {
        PlacementIter { sites: self.sites.iter(), ends: &self.ends, cursor: GroupCursor::default() }
    }
}

impl<T: Clone> Clone for Placement<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self { sites: clone_small(&self.sites), ends: clone_small(&self.ends) }
    }
}

impl<T: fmt::Debug> fmt::Debug for Placement<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries((0..self.group_count()).map(|group| self.group(group))).finish()
    }
}

impl<'a, T> IntoIterator for &'a Placement<T> {
    type Item = (&'a T, usize);
    type IntoIter = PlacementIter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Clone> IntoIterator for Placement<T> {
    type Item = (T, usize);
    type IntoIter = PlacementIntoIter<T>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        PlacementIntoIter { placement: self, cursor: GroupCursor::default() }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct GroupCursor {
    index: usize,
    group: usize,
}

impl GroupCursor {
    #[inline]
    fn next_group(&mut self, ends: &[usize]) -> usize {
        while ends[self.group] == self.index {
            self.group += 1;
        }
        self.index += 1;
        self.group
    }
}

/// The `(site, group)` pairs of one [`Placement`], by reference.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct PlacementIter<'a, T> {
    sites: std::slice::Iter<'a, T>,
    ends: &'a [usize],
    cursor: GroupCursor,
}

impl<'a, T> Iterator for PlacementIter<'a, T> {
    type Item = (&'a T, usize);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        Some((self.sites.next()?, self.cursor.next_group(self.ends)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.sites.size_hint()
    }
}

impl<T> ExactSizeIterator for PlacementIter<'_, T> {}
impl<T> FusedIterator for PlacementIter<'_, T> {}

/// The `(site, group)` pairs of one [`Placement`], by value.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct PlacementIntoIter<T> {
    placement: Placement<T>,
    cursor: GroupCursor,
}

impl<T: Clone> Iterator for PlacementIntoIter<T> {
    type Item = (T, usize);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let site = self.placement.sites.get(self.cursor.index)?;
        Some((site.clone(), self.cursor.next_group(&self.placement.ends)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.placement.sites.len() - self.cursor.index;
        (left, Some(left))
    }
}

impl<T: Clone> ExactSizeIterator for PlacementIntoIter<T> {}
impl<T: Clone> FusedIterator for PlacementIntoIter<T> {}
