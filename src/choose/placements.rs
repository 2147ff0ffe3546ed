use std::collections::BTreeMap;
use std::ops::RangeBounds;
use std::sync::Arc;

use super::binomial::{binomial, multinomial};
use super::combinations::Combinations;
use super::error::RankError;
use super::placement::Placement;
use super::rank_range::RankRange;
use super::{labeling, subset};

/// Every way to fill disjoint, numbered groups of stated sizes from a list of sites.
///
/// # Order
/// First by the set of sites in use, in the order of [`Combinations`]; then
/// lexicographically by those sites' group numbers. Neighbouring ranks thus share their sites, which
/// makes a [`sweep`](crate::Spread::sweep) fast. Sites are told apart by position, not by value.
///
/// ```
/// use gridcomb::Placements;
///
/// let placements = Placements::new("abc".chars(), [1, 1]);
/// let words: Vec<_> = placements.iter().map(|p| format!("{}{}", p.group(0)[0], p.group(1)[0])).collect();
/// assert_eq!(words, ["ab", "ba", "ac", "ca", "bc", "cb"]);
/// ```
#[derive(Clone, Debug)]
#[must_use = "a family is lazy"]
pub struct Placements<T> {
    pub(super) sites: Arc<[T]>,
    /// Empty if the groups do not fit, as there is then no item to lay out.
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
    /// The family with one group for each of `group_sizes`. It is empty if they need more sites than exist.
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

    /// The rank of an item. Where sites repeat, it is the rank of an item with the same groups, in a slice
    /// too; of the first 1,024 such items, one with its groups in the same order is preferred.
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
}
