use std::borrow::Borrow;
use std::fmt;
use std::iter::FusedIterator;
use std::ops::Deref;

use smallvec::SmallVec;

pub(super) const INLINE: usize = 8;

/// One item of [`Combinations`](crate::Combinations). It derefs to a slice, and stays off the heap
/// while it is small.
///
/// ```
/// let pair = gridcomb::Combinations::new("abc".chars(), 2).get(1)?;
/// assert_eq!(*pair, ['a', 'c']);
/// assert_eq!(pair.into_iter().collect::<String>(), "ac");
/// # Ok::<(), gridcomb::RankError>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Combination<T>(pub(super) SmallVec<[T; INLINE]>);

impl<T> Deref for Combination<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> AsRef<[T]> for Combination<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T> Borrow<[T]> for Combination<T> {
    fn borrow(&self) -> &[T] {
        self
    }
}

impl<T> From<Combination<T>> for Vec<T> {
    fn from(combination: Combination<T>) -> Self {
        combination.0.into_vec()
    }
}

impl<T: fmt::Debug> fmt::Debug for Combination<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<'a, T> IntoIterator for &'a Combination<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<T> IntoIterator for Combination<T> {
    type Item = T;
    type IntoIter = CombinationIntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        CombinationIntoIter(self.0.into_iter())
    }
}

/// The elements of one [`Combination`], by value.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct CombinationIntoIter<T>(smallvec::IntoIter<[T; INLINE]>);

impl<T> Iterator for CombinationIntoIter<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<T> DoubleEndedIterator for CombinationIntoIter<T> {
    fn next_back(&mut self) -> Option<T> {
        self.0.next_back()
    }
}

impl<T> ExactSizeIterator for CombinationIntoIter<T> {}
impl<T> FusedIterator for CombinationIntoIter<T> {}
