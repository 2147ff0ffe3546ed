//! The sweep for seeds that come from outside.

use std::iter::{FusedIterator, Take};

use super::builder::Spread;
use super::seed::{IntoSeed, SeedError};
use super::summary::Summary;
use super::sweep_iter::Sweep;
use crate::space::Space;
use crate::util::{impl_clone, impl_debug};

impl<'s, S: Space> Spread<'s, S> {
    /// Like [`sweep`](Self::sweep), for seeds that come from outside. A list with a seed on a closed cell or outside
    /// the space gets an error in place of its summary, as from [`try_run`](Self::try_run), and the sweep goes on.
    ///
    /// ```
    /// let row = gridcomb::Board::new(1, 3);
    /// let spread = gridcomb::Spread::on(&row);
    /// let mut runs = spread.try_sweep([[(0, 7)], [(0, 0)]]).map(|(_, run)| run);
    /// assert_eq!(runs.next().unwrap().unwrap_err().cell().col, 7);
    /// assert_eq!(runs.next().unwrap()?.last_tick(), Some(2));
    /// # Ok::<(), gridcomb::SeedError<gridcomb::Pos>>(())
    /// ```
    pub fn try_sweep<I>(&self, lists: I) -> TrySweep<'s, S, I::IntoIter>
    where
        I: IntoIterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>,
    {
        let mut spread = self.clone();
        let misplaced = spread.misplaced.take();
        TrySweep(spread.sweep(CheckedLists {
            space: self.space,
            misplaced,
            lists: lists.into_iter(),
        }))
    }
}

/// Lists of seeds, each with its [`Summary`] or an error. Made by [`Spread::try_sweep`].
#[must_use = "iterators are lazy"]
pub struct TrySweep<'s, S: Space, I: Iterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>>(
    Sweep<'s, S, CheckedLists<'s, S, I>>,
);

struct CheckedLists<'s, S: Space, I> {
    space: &'s S,
    /// A common seed that is not in the space, which spoils every list.
    misplaced: Option<S::Cell>,
    lists: I,
}

/// A list that counts as empty if it has a seed outside the space.
#[derive(Clone)]
struct CheckedList<L, C> {
    list: L,
    outside: Option<C>,
}

impl<L: IntoIterator, C> IntoIterator for CheckedList<L, C> {
    type Item = L::Item;
    type IntoIter = Take<L::IntoIter>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter().take(if self.outside.is_some() { 0 } else { usize::MAX })
    }
}

impl<S: Space, I> Iterator for CheckedLists<'_, S, I>
where
    I: Iterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>,
{
    type Item = CheckedList<I::Item, S::Cell>;

    fn next(&mut self) -> Option<Self::Item> {
        let list = self.lists.next()?;
        let mut cells = list.clone().into_iter().map(|seed| seed.into_seed().cell);
        let outside =
            self.misplaced.or_else(|| cells.find(|&cell| self.space.index_of(cell).is_none()));
        Some(CheckedList { list, outside })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.lists.size_hint()
    }
}

impl<S: Space, I> Iterator for TrySweep<'_, S, I>
where
    I: Iterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>,
{
    type Item = (I::Item, Result<Summary, SeedError<S::Cell>>);

    fn next(&mut self) -> Option<Self::Item> {
        let (CheckedList { list, outside }, summary) = self.0.next()?;
        Some((list, outside.map_or(Ok(summary), |cell| Err(SeedError { cell }))))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<S: Space, I> ExactSizeIterator for TrySweep<'_, S, I> where
    I: ExactSizeIterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>
{
}

impl<S: Space, I> FusedIterator for TrySweep<'_, S, I> where
    I: Iterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>
{
}

impl<S: Space, I> Clone for TrySweep<'_, S, I>
where
    I: Iterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone> + Clone,
{
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl_clone!([S: Space, I: Clone] CheckedLists<'_, S, I> { space, misplaced, lists });
impl_debug!([S: Space, I: Iterator<Item: IntoIterator<Item: IntoSeed<S::Cell>> + Clone>] TrySweep<'_, S, I>, |this| { sweep: this.0 });
