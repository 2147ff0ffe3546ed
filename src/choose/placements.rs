//! The family of all ways to fill numbered groups, with its iterator.

use std::collections::BTreeMap;
use std::iter::FusedIterator;
use std::ops::RangeBounds;
use std::sync::Arc;

use super::combinations::Combinations;
use super::index_cursor::IndexCursor;
use super::placement::{Ends, Placement};
use super::ranks::{Cursor, Order, RankError, RankRange};
use super::subset::{binomial, multinomial};
use super::{labeling, subset};
use crate::util::impl_into_iterator;

/// Every way to fill disjoint, numbered groups of stated sizes from a list of sites.
///
/// # Order
/// First by the set of sites in use, in the order of [`Combinations`]; then lexicographically by
/// those sites' group numbers. Neighbouring ranks thus share their sites, which makes a
/// [`sweep`](crate::Spread::sweep) fast. Sites are told apart by position, not by value.
///
/// ```
/// use gridcomb::Placements;
///
/// let placements = Placements::new("abc".chars(), [1, 1]);
/// let words: Vec<String> =
///     placements.iter().map(|p| [p.group(0)[0], p.group(1)[0]].iter().collect()).collect();
/// assert_eq!(words, ["ab", "ba", "ac", "ca", "bc", "cb"]);
/// ```
#[derive(Clone, Debug)]
#[must_use = "a family is lazy"]
pub struct Placements<T> {
    pub(super) sites: Arc<[T]>,
    /// The list is empty if the groups do not fit, as there is then no item to lay out.
    pub(super) group_sizes: Arc<[usize]>,
    pub(super) range: RankRange,
}

/// The placements in one group. They are the same choices, with the same ranks.
///
/// ```
/// use gridcomb::{Combinations, Placements};
///
/// let pairs = Combinations::new("abc".chars(), 2);
/// assert_eq!(Placements::from(&pairs).get(1)?.group(0), &*pairs.get(1)?);
/// # Ok::<(), gridcomb::RankError>(())
/// ```
impl<T> From<&Combinations<T>> for Placements<T> {
    fn from(family: &Combinations<T>) -> Self {
        let group_sizes = (family.k <= family.pool.len()).then_some(family.k).into_iter().collect();
        Self { sites: Arc::clone(&family.pool), group_sizes, range: family.range }
    }
}

impl<T> From<Combinations<T>> for Placements<T> {
    fn from(family: Combinations<T>) -> Self {
        Self::from(&family)
    }
}

impl<T: Clone> Placements<T> {
    /// The family with one group for each of `group_sizes`. It is empty if they need more sites
    /// than exist.
    ///
    /// ```
    /// assert_eq!(gridcomb::Placements::new(0..10, [3, 4]).total(), Ok(4200));
    /// assert_eq!(gridcomb::Placements::new(0..6, [3, 4]).total(), Ok(0));
    /// ```
    pub fn new(
        sites: impl IntoIterator<Item = T>,
        group_sizes: impl IntoIterator<Item = usize>,
    ) -> Self {
        let sites: Arc<[T]> = sites.into_iter().collect();
        let group_sizes: Arc<[usize]> = group_sizes.into_iter().collect();
        let used = group_sizes.iter().try_fold(0_usize, |sum, &size| sum.checked_add(size));
        let Some(used) = used.filter(|&used| used <= sites.len()) else {
            return Self { sites, group_sizes: Arc::new([]), range: RankRange::whole(Some(0)) };
        };
        let total = binomial(sites.len(), used)
            .and_then(|sets| sets.checked_mul(multinomial(&group_sizes)?));
        Self { sites, group_sizes, range: RankRange::whole(total) }
    }

    /// The exact number of items.
    ///
    /// ```
    /// assert_eq!(gridcomb::Placements::new(0..14, [4, 5]).total(), Ok(252_252));
    /// ```
    ///
    /// # Errors
    /// If it is past `u128::MAX`. Such a family can still be iterated, and sliced from its front.
    pub fn total(&self) -> Result<u128, RankError> {
        self.range.total()
    }

    /// The rank of an item. Where sites repeat, it is the rank of an item with the same groups, in
    /// a slice too; of the first 1,024 such items, one with its groups in the same order is
    /// preferred.
    ///
    /// ```
    /// let placements = gridcomb::Placements::new(0..10, [3, 4]);
    /// assert_eq!(placements.rank(&placements.get(1234)?), Ok(1234));
    /// # Ok::<(), gridcomb::RankError>(())
    /// ```
    ///
    /// # Errors
    /// If the item is not in the family, or its rank is past `u128::MAX`.
    ///
    /// # Complexity
    /// O((n + m²) g) for m of n distinct sites in g groups, if the item is in the family.
    pub fn rank(&self, item: &Placement<T>) -> Result<u128, RankError>
    where
        T: PartialEq,
    {
        if !(0..item.group_count())
            .map(|group| item.group(group).len())
            .eq(self.group_sizes.iter().copied())
        {
            return Err(RankError::NotAnItem);
        }
        let mut labeled = BTreeMap::new();
        let mut is_in_order = true;
        for group in 0..item.group_count() {
            let mut from = 0;
            for site in item.group(group) {
                let index =
                    subset::locate(&self.sites, site, from, |index| labeled.contains_key(&index))
                        .ok_or(RankError::NotAnItem)?;
                labeled.insert(index, group);
                is_in_order &= index >= from;
                from = index + 1;
            }
        }
        let (indices, labels): (Vec<_>, Vec<_>) = labeled.into_iter().unzip();
        let earliest = self.range.relative(self.rank_of_parts(&indices, &labels));
        if earliest.is_ok() && is_in_order {
            return earliest;
        }
        let is_equal = |&rank: &u128| self.get(rank).is_ok_and(|found| found == *item);
        let mut alike = self.ranks_among_repeats(item).peekable();
        let first_alike = alike.peek().copied();
        alike.find(is_equal).map_or_else(|| earliest.or_else(|error| first_alike.ok_or(error)), Ok)
    }

    /// The items in a range of ranks, as a family whose own ranks start at 0.
    ///
    /// ```
    /// let placements = gridcomb::Placements::new(0..10, [3, 4]);
    /// assert_eq!(placements.slice(100..200)?.get(5), placements.get(105));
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
    /// assert_eq!(gridcomb::Placements::new(0..10, [3, 4]).shard(3, 4)?.total(), Ok(1050));
    /// # Ok::<(), gridcomb::RankError>(())
    /// ```
    ///
    /// # Errors
    /// If `index` is not below `count`, or the total is past `u128::MAX`.
    pub fn shard(&self, index: usize, count: usize) -> Result<Self, RankError> {
        Ok(self.within(self.range.shard(index, count)?))
    }

    pub(crate) fn sites(&self) -> &[T] {
        &self.sites
    }

    /// A cursor at the first item, if there is one.
    pub(crate) fn index_cursor(&self) -> IndexCursor {
        IndexCursor::new(self.sites.len(), &self.group_sizes, self.range)
    }

    pub(super) fn ends(&self) -> Ends {
        let running_sum = |end: &mut usize, size: &usize| {
            *end += size;
            Some(*end)
        };
        self.group_sizes.iter().scan(0, running_sum).collect()
    }

    pub(super) fn within(&self, range: RankRange) -> Self {
        Self { range, ..self.clone() }
    }

    pub(super) fn rank_of_parts(&self, indices: &[usize], labels: &[usize]) -> Option<u128> {
        let earlier = match subset::rank(indices, self.sites.len())? {
            0 => 0,
            sets => sets.checked_mul(multinomial(&self.group_sizes)?)?,
        };
        earlier.checked_add(labeling::rank(labels, &self.group_sizes)?)
    }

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
        PlacementsIter(Cursor::new(Placed::new(self), self.range))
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

impl_into_iterator!([T: Clone] Placements<T>, Placement<T>, PlacementsIter<T>);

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
    /// How many sites `write_from` has written in each group. All are zero between its calls.
    written: Vec<usize>,
    item: Placement<T>,
}

impl<T: Clone> Placed<T> {
    fn new(family: &Placements<T>) -> Self {
        let ends = family.ends();
        let used = ends.last().copied().unwrap_or(0);
        Self {
            sites: Arc::clone(&family.sites),
            cursor: family.index_cursor(),
            written: vec![0; ends.len()],
            item: Placement { sites: family.sites[..used].into(), ends },
        }
    }

    /// Rewrites the item from `position` on. Those sites come last in their groups, so each group
    /// is filled from its end.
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
