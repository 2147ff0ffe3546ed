//! What both families have in common, for code that moves between their items freely.

use super::combinations::{Combination, Combinations};
use super::placement::{Ends, Placement};
use super::placements::Placements;

/// [`Combinations`] or [`Placements`], as [`Spread::search`](crate::Spread::search) takes them. The
/// trait is sealed.
///
/// ```
/// # #[cfg(feature = "sweep")] {
/// use gridcomb::{Board, Combinations, Family, IntoSeed, Placements, Pos, Spread, Summary};
///
/// fn most_ties<F>(board: &Board, family: &F) -> Option<usize>
/// where
///     F: Family<Choice: IntoIterator<Item: IntoSeed<Pos>> + Clone>,
/// {
///     Spread::on(board).search(family, 1000, 0, Summary::ties).map(|(_, run)| run.ties())
/// }
///
/// let row = Board::new(1, 3);
/// assert_eq!(most_ties(&row, &Placements::new(row.cells(), [1, 1])), Some(1));
/// assert_eq!(most_ties(&row, &Combinations::new(row.cells(), 2)), Some(0));
/// # }
/// ```
pub trait Family: sealed::Indexed<<Self as Family>::Choice> {
    /// An item of the family.
    type Choice;
}

impl<T: Clone> Family for Combinations<T> {
    type Choice = Combination<T>;
}

impl<T: Clone> Family for Placements<T> {
    type Choice = Placement<T>;
}

pub(crate) mod sealed {
    use super::{Combination, Combinations, IndexFamily, Placement, Placements};

    /// Other crates cannot name it, and so cannot call the methods below.
    #[derive(Clone, Copy, Debug)]
    pub struct Token;

    pub trait Indexed<Choice> {
        fn indices(&self, _: Token) -> IndexFamily;

        /// The item that uses the `chosen` sites, which are listed group by group.
        fn item_at(&self, chosen: &[usize], _: &IndexFamily) -> Choice;
    }

    impl<T: Clone> Indexed<Combination<T>> for Combinations<T> {
        fn indices(&self, _: Token) -> IndexFamily {
            IndexFamily::of(&Placements::from(self))
        }

        fn item_at(&self, chosen: &[usize], _: &IndexFamily) -> Combination<T> {
            Combination(chosen.iter().map(|&site| self.pool[site].clone()).collect())
        }
    }

    impl<T: Clone> Indexed<Placement<T>> for Placements<T> {
        fn indices(&self, _: Token) -> IndexFamily {
            IndexFamily::of(self)
        }

        fn item_at(&self, chosen: &[usize], family: &IndexFamily) -> Placement<T> {
            let sites = chosen.iter().map(|&site| self.sites[site].clone()).collect();
            Placement { sites, ends: family.ends.clone() }
        }
    }
}

/// A family with indices in place of its sites. An item is a list of the indices that it uses,
/// group by group.
#[derive(Debug)]
pub struct IndexFamily {
    pub(crate) placements: Placements<usize>,
    /// Where each group ends in an item.
    ends: Ends,
    is_slice: bool,
}

impl IndexFamily {
    fn of<T: Clone>(family: &Placements<T>) -> Self {
        let whole = Placements::new(0..family.sites.len(), family.group_sizes.iter().copied());
        let is_slice = whole.total() != family.total();
        Self { placements: whole.within(family.range), ends: family.ends(), is_slice }
    }

    /// The number of items, or `None` if that is past `u128::MAX`.
    pub(crate) fn total(&self) -> Option<u128> {
        self.placements.range.len
    }

    /// The number of items, if they are only some of the ranks.
    pub(crate) fn slice_len(&self) -> Option<u128> {
        self.total().filter(|_| self.is_slice)
    }

    pub(crate) fn site_count(&self) -> usize {
        self.placements.sites.len()
    }

    /// The sites that an item uses.
    pub(crate) fn item_len(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    /// The group of the site at a `position` in an item.
    fn group_at(&self, position: usize) -> usize {
        self.ends.partition_point(|&end| end <= position)
    }

    /// The sites of the group at a `position` in an `item`.
    pub(crate) fn group_around<'a>(&self, item: &'a [usize], position: usize) -> &'a [usize] {
        let group = self.group_at(position);
        &item[group.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[group]]
    }

    /// Sorts each group, as the family's items have them.
    pub(crate) fn normalize(&self, item: &mut [usize]) {
        let mut start = 0;
        for &end in &self.ends {
            item[start..end].sort_unstable();
            start = end;
        }
    }

    /// Whether an item of the whole family is in this slice of it.
    #[inline]
    pub(crate) fn contains(&self, item: &[usize]) -> bool {
        if !self.is_slice {
            return true;
        }
        let mut labeled: Vec<_> =
            item.iter().enumerate().map(|(at, &site)| (site, self.group_at(at))).collect();
        labeled.sort_unstable();
        let (sites, labels): (Vec<_>, Vec<_>) = labeled.into_iter().unzip();
        self.placements.range.relative(self.placements.rank_of_parts(&sites, &labels)).is_ok()
    }

    /// The item at a `rank`, which must be below the total.
    #[inline]
    pub(crate) fn get(&self, rank: u128) -> Vec<usize> {
        self.placements.get(rank).expect("the rank is below the total").sites.into_vec()
    }
}
