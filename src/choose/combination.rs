use smallvec::SmallVec;

use crate::util::{INLINE, small_list};

/// One item of [`Combinations`](crate::Combinations). It derefs to a slice, and stays off the heap
/// while it is small.
///
/// ```
/// let pair = gridcomb::Combinations::new("abc".chars(), 2).get(1)?;
/// assert_eq!(*pair, ['a', 'c']);
/// assert_eq!(pair.into_iter().collect::<String>(), "ac");
/// # Ok::<(), gridcomb::RankError>(())
/// ```
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Combination<T>(pub(super) SmallVec<[T; INLINE]>);

small_list!(Combination, CombinationIntoIter);
