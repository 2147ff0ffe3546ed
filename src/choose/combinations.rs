use std::ops::RangeBounds;
use std::sync::Arc;

use smallvec::SmallVec;

use super::binomial::binomial;
use super::error::RankError;
use super::rank_range::RankRange;
use super::subset;
use crate::util::{INLINE, small_list};

/// Every way to choose `k` of some elements.
///
/// The order is that of itertools' `combinations`: lexicographic by position. Elements are told
/// apart by position, not by value. `k = 0` gives one empty item, and `k > n` gives none.
///
/// Items of up to eight elements stay off the heap, with `k` chosen at run time. Those of
/// itertools' `combinations` are vectors; those of its `array_combinations` are off the heap at any
/// length, but need `k` at compile time.
///
/// ```
/// use gridcomb::Combinations;
///
/// let pairs = Combinations::new("abc".chars(), 2);
/// let words: Vec<String> = pairs.iter().map(String::from_iter).collect();
/// assert_eq!(words, ["ab", "ac", "bc"]);
/// ```
#[derive(Clone, Debug)]
#[must_use = "a family is lazy"]
pub struct Combinations<T> {
    pub(super) pool: Arc<[T]>,
    pub(super) k: usize,
    pub(super) range: RankRange,
}

impl<T: Clone> Combinations<T> {
    /// The family of `k` out of `elements`.
    ///
    /// ```
    /// assert_eq!(gridcomb::Combinations::new(0..25, 7).total(), Ok(480_700));
    /// ```
    pub fn new(elements: impl IntoIterator<Item = T>, k: usize) -> Self {
        let pool: Arc<[T]> = elements.into_iter().collect();
        let range = RankRange::whole(binomial(pool.len(), k));
        Self { pool, k, range }
    }

    /// The exact number of items.
    ///
    /// ```
    /// use gridcomb::{Combinations, RankError};
    ///
    /// assert_eq!(Combinations::new(0..68, 31).total(), Ok(21_912_870_037_044_995_008));
    /// assert_eq!(Combinations::new(0..132, 66).total(), Err(RankError::Overflow));
    /// ```
    ///
    /// # Errors
    /// If it is past `u128::MAX`. Such a family can still be iterated, and sliced from its front.
    pub fn total(&self) -> Result<u128, RankError> {
        self.range.total()
    }

    /// The item of the given rank, counted from 0.
    ///
    /// ```
    /// assert_eq!(*gridcomb::Combinations::new(0..4, 2).get(2)?, [0, 3]);
    /// # Ok::<(), gridcomb::RankError>(())
    /// ```
    ///
    /// # Errors
    /// If `rank` is not below the total.
    ///
    /// # Complexity
    /// O(k² log n) while the total fits in `u128`.
    pub fn get(&self, rank: u128) -> Result<Combination<T>, RankError> {
        let rank = self.range.absolute(rank)?;
        let mut indices = vec![0; self.k];
        subset::unrank(&mut indices, self.pool.len(), rank);
        Ok(Combination(indices.iter().map(|&index| self.pool[index].clone()).collect()))
    }

    /// The rank of an item, whose elements may come in any order. Where elements repeat, it is the
    /// rank of the first equal item, in a slice too.
    ///
    /// ```
    /// assert_eq!(gridcomb::Combinations::new(0..4, 2).rank(&[0, 3]), Ok(2));
    /// ```
    ///
    /// # Errors
    /// If the item is not in the family, or its rank is past `u128::MAX`.
    ///
    /// # Complexity
    /// O(n + k²) for elements in the family's order, O(nk) otherwise. A slice takes up to O(nk²) to
    /// refuse an item, or to find one that also comes before it.
    pub fn rank(&self, item: &[T]) -> Result<u128, RankError>
    where
        T: PartialEq,
    {
        if item.len() != self.k {
            return Err(RankError::NotAnItem);
        }
        let mut indices: Vec<usize> = Vec::with_capacity(self.k);
        for element in item {
            let from = indices.last().map_or(0, |last| last + 1);
            let found = subset::locate(&self.pool, element, from, |index| indices.contains(&index));
            indices.push(found.ok_or(RankError::NotAnItem)?);
        }
        indices.sort_unstable();
        let earliest = self.range.relative(subset::rank(&indices, self.pool.len()));
        earliest.or_else(|error| self.rank_among_repeats(item).ok_or(error))
    }

    /// The items in a range of ranks, as a family whose own ranks start at 0.
    ///
    /// ```
    /// let middle = gridcomb::Combinations::new(0..4, 2).slice(2..4)?;
    /// assert_eq!(middle.iter().map(Vec::from).collect::<Vec<_>>(), [[0, 3], [1, 2]]);
    /// # Ok::<(), gridcomb::RankError>(())
    /// ```
    ///
    /// # Errors
    /// If the range runs backward or past the total.
    pub fn slice(&self, ranks: impl RangeBounds<u128>) -> Result<Self, RankError> {
        Ok(self.within(self.range.slice(&ranks)?))
    }

    /// Slice number `index`, from 0, of `count` whose lengths differ by at most one.
    ///
    /// ```
    /// let triples = gridcomb::Combinations::new(0..5, 3);
    /// assert_eq!(triples.shard(0, 3)?.total(), Ok(4));
    /// assert_eq!(triples.shard(2, 3)?.total(), Ok(3));
    /// # Ok::<(), gridcomb::RankError>(())
    /// ```
    ///
    /// # Errors
    /// If `index` is not below `count`, or the total is past `u128::MAX`.
    pub fn shard(&self, index: usize, count: usize) -> Result<Self, RankError> {
        Ok(self.within(self.range.shard(index, count)?))
    }

    pub(super) fn within(&self, range: RankRange) -> Self {
        Self { range, ..self.clone() }
    }
}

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
