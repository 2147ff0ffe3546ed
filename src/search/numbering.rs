//! Gives each state a number: its place on the axes, or else its place in the order of first sight.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::axes::{Digits, Radices};

/// With more states than this, even the list of their pages would be large, so they are hashed.
const MOST_DENSE_STATES: usize = 1 << 28;

/// Marks a [`StateSearch`](crate::StateSearch) whose states lie on [`Axes`](crate::Axes).
#[derive(Clone, Copy, Debug)]
pub struct Dense {
    radices: Radices,
    is_too_large: bool,
}

impl Dense {
    pub(super) fn new(radices: Radices) -> Self {
        let is_too_large = radices.product().is_none_or(|states| states > MOST_DENSE_STATES);
        Self { radices, is_too_large }
    }

    /// The number of states, unless they are hashed.
    pub(super) fn states(&self) -> Option<usize> {
        self.radices.product().filter(|_| !self.is_too_large)
    }
}

/// Marks a [`StateSearch`](crate::StateSearch) whose states are found by hashing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hashed;

/// How a search finds its states of type `S`: [`Dense`] or [`Hashed`]. The trait is sealed.
pub trait Numbering<S>: Copy + Sealed {
    /// The state's place on the axes, which means nothing where states are hashed. `None` if it is
    /// beyond them.
    #[doc(hidden)]
    fn place(&self, state: S) -> Option<usize>;

    /// The inverse of `place`; `None` if states are hashed.
    #[doc(hidden)]
    fn state_at(&self, number: usize) -> Option<S>;
}

pub trait Sealed {
    const IS_DENSE: bool;

    fn hashes(&self) -> bool;
}

impl Sealed for Dense {
    const IS_DENSE: bool = true;

    #[inline]
    fn hashes(&self) -> bool {
        self.is_too_large
    }
}

impl<S: Digits> Numbering<S> for Dense {
    #[inline]
    fn place(&self, state: S) -> Option<usize> {
        state.encode(0, &self.radices, 0)
    }

    #[inline]
    fn state_at(&self, mut number: usize) -> Option<S> {
        (!self.is_too_large).then(|| S::decode(&mut number, &self.radices, 0))
    }
}

impl Sealed for Hashed {
    const IS_DENSE: bool = false;

    #[inline]
    fn hashes(&self) -> bool {
        true
    }
}

impl<S> Numbering<S> for Hashed {
    #[inline]
    fn place(&self, _: S) -> Option<usize> {
        Some(0)
    }

    #[inline]
    fn state_at(&self, _: usize) -> Option<S> {
        None
    }
}

/// The hashed states of one run, numbered from 0 as they are first seen.
#[derive(Clone, Debug)]
pub(super) struct Interner<S> {
    numbers: FxHashMap<S, u32>,
    pub states: Vec<S>,
}

impl<S> Default for Interner<S> {
    fn default() -> Self {
        Self { numbers: FxHashMap::default(), states: Vec::new() }
    }
}

impl<S: Copy + Eq + Hash> Interner<S> {
    pub fn get(&self, state: S) -> Option<usize> {
        self.numbers.get(&state).map(|&number| number as usize)
    }

    #[inline]
    pub fn intern(&mut self, state: S) -> usize {
        let new_number = || {
            self.states.push(state);
            let number =
                i32::try_from(self.states.len()).expect("a run meets fewer than 2³¹ states");
            number.unsigned_abs() - 1
        };
        *self.numbers.entry(state).or_insert_with(new_number) as usize
    }

    pub fn clear(&mut self) {
        self.numbers.clear();
        // Clearing takes time for all the capacity, which small runs must not keep paying.
        self.numbers.shrink_to(16 * self.states.len());
        self.states.clear();
    }
}
