use std::iter::FusedIterator;
use std::sync::Arc;

use super::binomial::multinomial;
use super::cursor::{Cursor, Order};
use super::error::RankError;
use super::placement::{Ends, Placement};
use super::placements::Placements;
use super::{labeling, subset};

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
        Ok(PlacementsIter::item_at(self, self.range.absolute(rank)?))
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
    group_sizes: Arc<[usize]>,
    /// The sites in use, and the group of each.
    indices: Vec<usize>,
    labels: Vec<usize>,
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
            group_sizes: Arc::clone(&family.group_sizes),
            indices: vec![0; used],
            labels: vec![0; used],
            written: vec![0; ends.len()],
            item: Placement { sites: family.sites[..used].into(), ends },
        }
    }

    /// Sorts the sites from `position` on into their groups, of which they form the ends.
    #[inline]
    fn write_from(&mut self, position: usize) {
        let grouped = self.item.sites.as_mut_slice();
        let ends = self.item.ends.as_slice();
        let sites = &*self.sites;
        let written = self.written.as_mut_slice();
        for (&index, &label) in self.indices[position..].iter().zip(&self.labels[position..]).rev()
        {
            written[label] += 1;
            grouped[ends[label] - written[label]].clone_from(&sites[index]);
        }
        self.labels[position..].iter().for_each(|&label| written[label] = 0);
    }
}

impl<T: Clone> Order for Placed<T> {
    #[inline]
    fn advance(&mut self) {
        let changed = labeling::advance(&mut self.labels);
        if changed.is_none() {
            subset::advance(&mut self.indices, self.sites.len());
        }
        self.write_from(changed.unwrap_or(0));
    }

    fn seek(&mut self, rank: u128) {
        let (set, labels) =
            multinomial(&self.group_sizes).map_or((0, rank), |each| (rank / each, rank % each));
        subset::unrank(&mut self.indices, self.sites.len(), set);
        labeling::unrank(&mut self.labels, &self.group_sizes, labels);
        self.write_from(0);
    }

    fn seek_last(&mut self) {
        subset::set_to_last(&mut self.indices, self.sites.len());
        labeling::unrank(&mut self.labels, &self.group_sizes, 0);
        self.labels.reverse();
        self.write_from(0);
    }

    fn steps_per_seek(&self) -> usize {
        let sites = self.sites.len();
        let used = self.indices.len();
        let relabeling = labeling::unrank_cost(used, self.group_sizes.len());
        subset::unrank_cost(sites, used).saturating_add(relabeling) / labeling::ADVANCE_COST
    }
}

impl<T: Clone> PlacementsIter<T> {
    fn new(family: &Placements<T>) -> Self {
        Self(Cursor::new(Placed::new(family), family.range))
    }

    fn item_at(family: &Placements<T>, rank: u128) -> Placement<T> {
        let mut placed = Placed::new(family);
        placed.seek(rank);
        placed.item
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
