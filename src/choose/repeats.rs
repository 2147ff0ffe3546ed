//! Finding an item in a slice of a family whose elements repeat. The item then has several ranks,
//! and the first of them may lie before the slice.

use std::cmp::Ordering;

use itertools::Itertools;

use super::combinations::Combinations;

use super::placement::Placement;
use super::placements::Placements;
use super::subset;

/// There can be astronomically many placements with the same groups, so at most this many are
/// compared.
const MOST_COMPARED: usize = 1024;

impl<T: PartialEq> Combinations<T> {
    /// The first rank of an equal item, or else of one with the same elements in another order.
    pub(super) fn rank_among_repeats(&self, item: &[T]) -> Option<u128> {
        let mut floor = vec![0; self.k];
        self.range.len.filter(|&len| len > 0)?;
        subset::unrank(&mut floor, self.pool.len(), self.range.start);
        [Match::InOrder, Match::AnyOrder].into_iter().find_map(|rule| {
            let indices = least_subset(&self.pool, &floor, &item.iter().collect_vec(), rule)?;
            self.range.relative(subset::rank(&indices, self.pool.len())).ok()
        })
    }
}

impl<T: Clone + PartialEq> Placements<T> {
    /// The first ranks of items with the same groups, each in any order.
    pub(super) fn ranks_among_repeats(&self, item: &Placement<T>) -> impl Iterator<Item = u128> {
        let groups = (0..item.group_count()).map(|group| item.group(group).iter().collect_vec());
        let groups = groups.collect_vec();
        let first = self.least_rank(0, &groups);
        std::iter::successors(first, move |rank| self.least_rank(rank.checked_add(1)?, &groups))
            .take(MOST_COMPARED)
    }

    fn least_rank(&self, mut from: u128, groups: &[Vec<&T>]) -> Option<u128> {
        // There are at most three rounds. One leaves the current set of sites, one finds a matching
        // set, and one its labels.
        loop {
            let floor = self.slice(from..=from).ok()?.index_cursor();
            let indices =
                least_subset(&self.sites, floor.indices(), &groups.concat(), Match::AnyOrder)?;
            let rank_of =
                |labels: &[usize]| self.range.relative(self.rank_of_parts(&indices, labels));
            let mut labels = floor.labels().iter().copied().sorted().collect_vec();
            if indices != floor.indices() {
                from = rank_of(&labels).ok()?;
                continue;
            }
            let sites = indices.iter().map(|&index| &self.sites[index]).collect_vec();
            if let Some(labels) = least_labeling(&sites, floor.labels(), groups) {
                return rank_of(&labels).ok();
            }
            labels.reverse();
            from = rank_of(&labels).ok()?.checked_add(1)?;
        }
    }
}

#[derive(Clone, Copy)]
enum Match {
    InOrder,
    AnyOrder,
}

/// Removes `element` from `wanted`, and tells whether it was there.
fn take<T: PartialEq>(wanted: &mut Vec<&T>, element: &T, rule: Match) -> bool {
    let reach = match rule {
        Match::InOrder => 1,
        Match::AnyOrder => wanted.len(),
    };
    let position = wanted.iter().take(reach).position(|&other| other == element);
    position.map(|position| wanted.remove(position)).is_some()
}

/// The first subset, at or after `floor`, that has the `wanted` elements. It keeps as long a prefix
/// of `floor` as it can, and then takes the earliest match for each element.
fn least_subset<T: PartialEq>(
    pool: &[T],
    floor: &[usize],
    wanted: &[&T],
    rule: Match,
) -> Option<Vec<usize>> {
    let mut left = wanted.to_vec();
    let matching = floor.iter().take_while(|&&index| take(&mut left, &pool[index], rule)).count();
    (0..=matching).rev().find_map(|kept| {
        let later = floor.get(kept).map_or(0..0, |passed| passed + 1..pool.len());
        let mut left = wanted.to_vec();
        let offered = floor[..kept].iter().copied().chain(later);
        let indices = offered.filter(|&index| take(&mut left, &pool[index], rule)).collect();
        left.is_empty().then_some(indices)
    })
}

/// The first labeling, at or after `floor`, that puts the `sites` into their `groups`.
fn least_labeling<T: PartialEq>(
    sites: &[&T],
    floor: &[usize],
    groups: &[Vec<&T>],
) -> Option<Vec<usize>> {
    (0..=floor.len()).rev().find_map(|kept| {
        let mut left = groups.to_vec();
        let label_at = |position: usize| {
            let mut offered = match position.cmp(&kept) {
                Ordering::Less => floor[position]..floor[position] + 1,
                Ordering::Equal => floor[position] + 1..groups.len(),
                Ordering::Greater => 0..groups.len(),
            };
            offered.find(|&label| take(&mut left[label], sites[position], Match::AnyOrder))
        };
        (0..floor.len()).map(label_at).collect()
    })
}
