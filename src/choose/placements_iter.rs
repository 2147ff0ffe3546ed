use std::iter::FusedIterator;
use std::sync::Arc;

use super::cursor::{Cursor, Order};
use super::error::RankError;
use super::index_cursor::IndexCursor;
use super::placement::{Ends, Placement};
use super::placements::Placements;

impl<T: Clone> Placements<T> {
    /// The items, in [order](Self#order).
    ///
    /// ```
    /// let last = gridcomb::Placements::new(0..10, [1, 2]).iter().last().unwrap();
    /// assert_eq!((last.group(0), last.group(1)), (&[9][..], &[7, 8][..]));
    /// ```
    ///
    /// # Complexity
    /// O(m + g) an item, for m sites in g groups. `nth` jumps, at the cost of [`get`](Self::get).
    pub fn iter(&self) -> PlacementsIter<T> {
        PlacementsIter::new(self)
    }

    /// The item of the given rank, counted from 0.
    ///
    /// ```
    /// let placement = gridcomb::Placements::new("abc".chars(), [1, 1]).get(3)?;
    /// assert_eq!(placement.group(0), ['c']);
    /// # Ok::<(), gridcomb::RankError>(())
    /// ```
    ///
    /// # Errors
    /// If `rank` is not below the total.
    ///
    /// # Complexity
    /// O(m² (g + log n)) for m of n sites in g groups, while the total fits in `u128`.
    pub fn get(&self, rank: u128) -> Result<Placement<T>, RankError> {
        self.range.absolute(rank)?;
        let mut placed = Placed::new(&self.within(self.range.part(rank, 1)));
        placed.write_from(0);
        Ok(placed.item)
    }
}

impl<T: Clone> IntoIterator for Placements<T> {
    type Item = Placement<T>;
    type IntoIter = PlacementsIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Clone> IntoIterator for &Placements<T> {
    type Item = Placement<T>;
    type IntoIter = PlacementsIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// The items of [`Placements`], owned or [borrowed](Self::next_ref).
///
/// `nth`, `last` and `count` jump. `count` stops at `usize::MAX`; [`Placements::total`] is exact.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct PlacementsIter<T>(Cursor<Placed<T>>);

#[derive(Clone, Debug)]
struct Placed<T> {
    sites: Arc<[T]>,
    cursor: IndexCursor,
    /// For each group, zero except within `write_from`.
    written: Vec<usize>,
    item: Placement<T>,
}

impl<T: Clone> Placed<T> {
    fn new(family: &Placements<T>) -> Self {
        let running_sum = |end: &mut usize, size: &usize| {
            *end += size;
            Some(*end)
        };
        let ends: Ends = family.group_sizes.iter().scan(0, running_sum).collect();
        let used = ends.last().copied().unwrap_or(0);
        Self {
            sites: Arc::clone(&family.sites),
            cursor: IndexCursor::new(family),
            written: vec![0; ends.len()],
            item: Placement { sites: family.sites[..used].into(), ends },
        }
    }

    /// Rewrites the item from `position` on. Those sites come last in their groups, so each group is filled
    /// from its end.
    #[inline]
    fn write_from(&mut self, position: usize) {
        let grouped = self.item.sites.as_mut_slice();
        let ends = self.item.ends.as_slice();
        let sites = &*self.sites;
        let written = self.written.as_mut_slice();
        for (&index, &label) in
            self.cursor.indices()[position..].iter().zip(&self.cursor.labels()[position..]).rev()
        {
            written[label] += 1;
            grouped[ends[label] - written[label]].clone_from(&sites[index]);
        }
        self.cursor.labels()[position..].iter().for_each(|&label| written[label] = 0);
    }
}

impl<T: Clone> Order for Placed<T> {
    #[inline]
    fn advance(&mut self) {
        let changed = self.cursor.advance();
        self.write_from(changed);
    }

    fn seek(&mut self, rank: u128) {
        self.cursor.seek(rank);
        self.write_from(0);
    }

    fn seek_last(&mut self) {
        self.cursor.seek_last();
        self.write_from(0);
    }

    fn advances_per_seek(&self) -> usize {
        self.cursor.advances_per_seek()
    }
}

impl<T: Clone> PlacementsIter<T> {
    fn new(family: &Placements<T>) -> Self {
        Self(Cursor::new(Placed::new(family), family.range))
    }

    /// Lends the next item. Nothing is allocated, at any size.
    ///
    /// ```
    /// let mut placements = gridcomb::Placements::new([1, 5], [1, 1]).iter();
    /// assert_eq!(placements.next_ref().unwrap().group(0), [1]);
    /// assert_eq!(placements.next_ref().unwrap().group(0), [5]);
    /// assert_eq!(placements.next_ref(), None);
    /// ```
    #[inline]
    pub fn next_ref(&mut self) -> Option<&Placement<T>> {
        self.0.step().then_some(&self.0.order.item)
    }

    /// Lends each remaining item to `visit`.
    ///
    /// ```
    /// let mut ordered = 0;
    /// let placements = gridcomb::Placements::new(0..4, [1, 1]);
    /// placements.iter().for_each_ref(|p| ordered += usize::from(p.group(0) < p.group(1)));
    /// assert_eq!(ordered, 6);
    /// ```
    pub fn for_each_ref(mut self, mut visit: impl FnMut(&Placement<T>)) {
        while let Some(item) = self.next_ref() {
            visit(item);
        }
    }
}

impl<T: Clone> Iterator for PlacementsIter<T> {
    type Item = Placement<T>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.next_ref().cloned()
    }

    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        self.0.skip(n).then(|| self.0.order.item.clone())
    }

    fn last(mut self) -> Option<Self::Item> {
        self.0.move_to_last().then_some(self.0.order.item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }

    fn count(self) -> usize {
        self.size_hint().0
    }
}

impl<T: Clone> FusedIterator for PlacementsIter<T> {}
