//! Proposes the items that a search scores: random ones, and the neighbours of an item. None is proposed twice.
//!
//! The methods are `#[inline]` so that only a program that searches has to compile them.

use rustc_hash::FxHashSet;

use crate::choose::IndexFamily;
use crate::util::{Random, splitmix64};

/// The most sites that are tried for one position at a time.
const MOST_REPLACEMENTS: usize = 256;
/// Past this many items, the earlier ones are forgotten, and may come again.
const MOST_REMEMBERED: usize = 1 << 21;

/// The indices of the sites in use, group by group.
pub(super) type Item = Vec<usize>;

pub(super) struct Proposer<'a> {
    family: &'a IndexFamily,
    pub random: Random,
    /// All the sites, in the order of the last shuffle.
    sites: Vec<usize>,
    /// The hashes of the items so far.
    seen: FxHashSet<u64>,
    pub proposed: Vec<Item>,
}

impl<'a> Proposer<'a> {
    pub fn new(family: &'a IndexFamily, seed: u64) -> Self {
        let sites = (0..family.site_count()).collect();
        Self {
            family,
            random: Random::new(seed),
            sites,
            seen: FxHashSet::default(),
            proposed: Vec::new(),
        }
    }

    /// How often [`add_neighbors`](Self::add_neighbors) must be called to see about all the neighbours of an item.
    pub fn calls_per_neighborhood(&self) -> usize {
        self.family.item_len() * self.sites.len().div_ceil(MOST_REPLACEMENTS)
    }

    #[inline]
    pub fn add_random(&mut self) {
        let item = if let Some(len) = self.family.slice_len() {
            self.family.get(self.random.below_u128(len))
        } else {
            self.random.shuffle_front(&mut self.sites, self.family.item_len());
            self.sites[..self.family.item_len()].to_vec()
        };
        self.add(item);
    }

    /// Adds `item` after so many random `moves`.
    #[inline]
    pub fn add_perturbed(&mut self, item: &[usize], moves: usize) {
        let mut item = item.to_vec();
        for _ in 0..moves {
            let position = self.random.below(item.len());
            put(&mut item, position, self.random.pick(&self.sites));
        }
        self.add(item);
    }

    /// Adds the items with another site at `position`.
    #[inline]
    pub fn add_neighbors(&mut self, item: &[usize], position: usize) {
        let count = self.sites.len().min(MOST_REPLACEMENTS);
        self.random.shuffle_front(&mut self.sites, count);
        let own_group = self.family.group_around(item, position);
        for at in 0..count {
            if own_group.binary_search(&self.sites[at]).is_ok() {
                continue;
            }
            let mut neighbor = item.to_vec();
            put(&mut neighbor, position, self.sites[at]);
            self.add(neighbor);
        }
    }

    #[inline]
    fn add(&mut self, mut item: Item) {
        if self.seen.len() >= MOST_REMEMBERED {
            self.seen.clear();
        }
        self.family.normalize(&mut item);
        let hash = item.iter().fold(0, |hash, &site| splitmix64(hash ^ site as u64));
        if self.family.contains(&item) && self.seen.insert(hash) {
            self.proposed.push(item);
        }
    }
}

/// If `site` is in use already, the two change places, and so groups.
fn put(item: &mut [usize], position: usize, site: usize) {
    match item.iter().position(|&used| used == site) {
        Some(other) => item.swap(position, other),
        None => item[position] = site,
    }
}
