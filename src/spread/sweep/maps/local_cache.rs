//! One sweep's own index of the atlas, so that looking something up takes no lock.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use crate::spread::sweep::prices::maps;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bits::RangeBitSet;
use super::cache::{Bisection, DistanceCache, Site, SiteMap, compare, map_bytes};
use super::key::Key;
use crate::spread::single::SearchState;
use crate::spread::sweep::planner::RunSample;
use crate::spread::sweep::prices::{FRESH_BYTE, price_f64};

#[derive(Clone, Debug)]
pub(crate) struct LocalCache<K> {
    pub cache: Arc<DistanceCache<K>>,
    /// The work of the group at hand.
    pub work: f64,
    /// The same for making maps and pairs that are kept.
    pub invested: f64,
    /// By number: the order in which this sweep met them.
    maps: Vec<(Site, Arc<SiteMap<K>>)>,
    numbers: FxHashMap<Site, usize>,
    pairs: Vec<Arc<Bisection>>,
    /// Places in `pairs`, by the numbers of two sites.
    places: FxHashMap<(usize, usize), usize>,
    /// Once the atlas is full, the pairs from this place on are kept for one step only.
    loose_from: Option<usize>,
}

/// Names the cells that are strictly nearer to one site than to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearer {
    place: usize,
    side: usize,
}

impl Nearer {
    pub fn reversed(self) -> Self {
        Self { side: 1 - self.side, ..self }
    }
}

impl<K: Key> LocalCache<K> {
    pub fn new(cache: Arc<DistanceCache<K>>) -> Self {
        Self {
            cache,
            work: 0.0,
            invested: 0.0,
            maps: Vec::new(),
            numbers: FxHashMap::default(),
            pairs: Vec::new(),
            places: FxHashMap::default(),
            loose_from: None,
        }
    }

    /// `None` if the site can have no map.
    #[inline(always)]
    pub fn number(&mut self, site: Site, search: &mut SearchState) -> Option<usize> {
        if let Some(&number) = self.numbers.get(&site) {
            return Some(number);
        }
        let (map, has_run) = self.cache.map(site, search);
        if has_run {
            let blocks = self.cache.blocks();
            self.invested += RunSample::of_run(search, &self.cache.settings).price
                + maps::COPY * price_f64(64 * blocks)
                + FRESH_BYTE * price_f64(map_bytes::<K>(blocks));
        }
        self.maps.push((site, map?));
        self.numbers.insert(site, self.maps.len() - 1);
        Some(self.maps.len() - 1)
    }

    #[inline(always)]
    pub fn map(&self, number: usize) -> &SiteMap<K> {
        &self.maps[number].1
    }

    #[inline(always)]
    pub fn nearer(&mut self, to: usize, than: usize) -> Nearer {
        let order = |number: usize| (self.maps[number].0.slot, self.maps[number].0.start);
        let side = usize::from(order(to) > order(than));
        let (first, second) = if side == 0 { (to, than) } else { (than, to) };
        if let Some(&place) = self.places.get(&(first, second)) {
            return Nearer { place, side };
        }
        let sites = (self.maps[first].0, self.maps[second].0);
        let place = self.pairs.len();
        let mut pair = if let Some(pair) = self.cache.kept_pair(sites) {
            pair
        } else {
            let account =
                if self.loose_from.is_some() { &mut self.work } else { &mut self.invested };
            *account += maps::PAIR + maps::PAIR_BLOCK * price_f64(self.cache.blocks());
            Arc::new(compare(self.map(first), self.map(second)))
        };
        if self.loose_from.is_none() && self.cache.keep_pair(sites, &mut pair) {
            self.places.insert((first, second), place);
        } else {
            self.loose_from.get_or_insert(place);
        }
        self.pairs.push(pair);
        Nearer { place, side }
    }

    #[inline(always)]
    pub fn band(&self, nearer: Nearer) -> &RangeBitSet {
        &self.pairs[nearer.place][nearer.side]
    }

    /// Lets go of the pairs that the atlas had no room for. Their names no longer hold.
    #[inline(always)]
    pub fn drop_loose_pairs(&mut self) {
        self.pairs.truncate(self.loose_from.unwrap_or(usize::MAX));
    }
}
