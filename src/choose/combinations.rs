//! The family of all ways to choose `k` elements, with its item and its iterator.

use std::iter::FusedIterator;
use std::ops::RangeBounds;
use std::sync::Arc;

use smallvec::SmallVec;

use super::ranks::{Cursor, Order, RankError, RankRange};
use super::subset;
use super::subset::binomial;
use crate::util::{INLINE, clone_small, impl_into_iterator, small_list};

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

    /// The items, in order.
    ///
    /// ```
    /// let far = gridcomb::Combinations::new(0..25, 7).iter().nth(240_350).unwrap();
    /// assert_eq!(*far, [2, 3, 4, 17, 21, 22, 24]);
    /// ```
    ///
    /// # Complexity
    /// O(k) an item. `nth` jumps, at the cost of [`get`](Self::get).
    pub fn iter(&self) -> CombinationsIter<T> {
        let pool = Arc::clone(&self.pool);
        let elements = pool[..self.k.min(pool.len())].to_vec();
        let indices = vec![0; elements.len()];
        CombinationsIter(Cursor::new(Chosen { pool, indices, elements }, self.range))
    }
}

/// One item of [`Combinations`]. It derefs to a slice, and stays off the heap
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

impl_into_iterator!([T: Clone] Combinations<T>, Combination<T>, CombinationsIter<T>);

/// The items of [`Combinations`], owned or [borrowed](Self::next_ref).
///
/// `nth`, `last` and `count` jump. `count` stops at `usize::MAX`; [`Combinations::total`] is exact.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct CombinationsIter<T>(Cursor<Chosen<T>>);

#[derive(Clone, Debug)]
struct Chosen<T> {
    pool: Arc<[T]>,
    indices: Vec<usize>,
    elements: Vec<T>,
}

impl<T: Clone> Chosen<T> {
    /// Visits the coming items that differ in the last two elements alone, as two plain loops.
    #[inline]
    fn fold_last_two<B>(
        &mut self,
        advances_left: &mut u64,
        mut state: B,
        visit: &mut impl FnMut(B, &[T]) -> B,
    ) -> B {
        let [.., outer, inner] = self.indices.as_mut_slice() else { return state };
        let pool = &*self.pool;
        let elements = self.elements.as_mut_slice();
        let last = elements.len() - 1;
        let mut left = *advances_left;
        let mut before = *outer;
        let mut after = *inner;
        loop {
            let run = &pool[after + 1..];
            let run = &run[..usize::try_from(left).map_or(run.len(), |left| left.min(run.len()))];
            for element in run {
                elements[last].clone_from(element);
                state = visit(state, elements);
            }
            left -= run.len() as u64;
            if left == 0 || before + 2 == pool.len() {
                *outer = before;
                *inner = pool.len() - 1;
                *advances_left = left;
                return state;
            }
            before += 1;
            after = before;
            elements[last - 1].clone_from(&pool[before]);
        }
    }

    #[inline]
    fn refresh_from(&mut self, position: usize) {
        for (element, &index) in self.elements[position..].iter_mut().zip(&self.indices[position..])
        {
            element.clone_from(&self.pool[index]);
        }
    }
}

impl<T: Clone> Order for Chosen<T> {
    #[inline]
    fn advance(&mut self) {
        // Most steps move the last element alone.
        let last = self.indices.len() - 1;
        let index = self.indices[last] + 1;
        if let Some(element) = self.pool.get(index) {
            self.indices[last] = index;
            self.elements[last].clone_from(element);
        } else {
            let changed = subset::advance(&mut self.indices, self.pool.len());
            self.refresh_from(changed);
        }
    }

    fn seek(&mut self, rank: u128) {
        subset::unrank(&mut self.indices, self.pool.len(), rank);
        self.refresh_from(0);
    }

    fn seek_last(&mut self) {
        subset::set_to_last(&mut self.indices, self.pool.len());
        self.refresh_from(0);
    }

    fn advances_per_seek(&self) -> usize {
        let n = self.pool.len();
        let k = self.indices.len();
        subset::unrank_cost(n, k) / subset::advance_cost(n, k)
    }
}

impl<T: Clone> CombinationsIter<T> {
    /// Lends the next item. Nothing is allocated, at any `k`.
    ///
    /// ```
    /// let mut pairs = gridcomb::Combinations::new([1, 2, 3], 2).iter();
    /// let mut products = Vec::new();
    /// while let Some(pair) = pairs.next_ref() {
    ///     products.push(pair[0] * pair[1]);
    /// }
    /// assert_eq!(products, [2, 3, 6]);
    /// ```
    #[inline]
    pub fn next_ref(&mut self) -> Option<&[T]> {
        self.0.step().then_some(&self.0.order.elements)
    }

    /// Lends each remaining item to `visit`: the fastest way through a family.
    ///
    /// ```
    /// let mut even = 0;
    /// let triples = gridcomb::Combinations::new(1..=6, 3);
    /// triples.iter().for_each_ref(|triple| even += 1 - triple.iter().sum::<u32>() % 2);
    /// assert_eq!(even, 10);
    /// ```
    #[inline]
    pub fn for_each_ref(self, mut visit: impl FnMut(&[T])) {
        self.fold_ref((), |(), item| visit(item));
    }

    #[inline]
    fn fold_ref<B>(mut self, mut state: B, mut visit: impl FnMut(B, &[T]) -> B) -> B {
        while self.0.step() {
            let (chosen, advances_left) = self.0.lend();
            state = visit(state, &chosen.elements);
            state = chosen.fold_last_two(advances_left, state, &mut visit);
        }
        state
    }

    #[inline]
    fn current(&self) -> Combination<T> {
        Combination(clone_small(&self.0.order.elements))
    }
}

impl<T: Clone> Iterator for CombinationsIter<T> {
    type Item = Combination<T>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.step().then(|| self.current())
    }

    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        self.0.skip(n).then(|| self.current())
    }

    fn last(mut self) -> Option<Self::Item> {
        self.0.move_to_last().then(|| self.current())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }

    fn count(self) -> usize {
        self.size_hint().0
    }

    #[inline]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, init: B, mut f: F) -> B {
        self.fold_ref(init, |state, item| f(state, Combination(clone_small(item))))
    }
}

impl<T: Clone> FusedIterator for CombinationsIter<T> {}
