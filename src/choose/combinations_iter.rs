use std::iter::FusedIterator;
use std::sync::Arc;

use super::combinations::{Combination, Combinations};
use super::cursor::{Cursor, Order};
use super::subset;
use crate::util::clone_small;

impl<T: Clone> Combinations<T> {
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
        CombinationsIter::new(self)
    }
}

impl<T: Clone> IntoIterator for Combinations<T> {
    type Item = Combination<T>;
    type IntoIter = CombinationsIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Clone> IntoIterator for &Combinations<T> {
    type Item = Combination<T>;
    type IntoIter = CombinationsIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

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
    fn new(family: &Combinations<T>) -> Self {
        let pool = Arc::clone(&family.pool);
        let elements = pool[..family.k.min(pool.len())].to_vec();
        let indices = vec![0; elements.len()];
        Self(Cursor::new(Chosen { pool, indices, elements }, family.range))
    }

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
    /// triples.iter().for_each_ref(|triple| even += usize::from(triple.iter().sum::<u32>() % 2 == 0));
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
