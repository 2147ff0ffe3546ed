//! The Voronoi diagram of a group's sites, as the least key of each cell.
//!
//! The sites form a stack, and each level holds the diagram of the sites up to it. Consecutive
//! groups mostly share their leading sites, so the next group pays only for the levels above those.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cache::{DistanceCache, SiteMap};
use super::key::{Key, UNCOUNTED};
use super::prices;
use super::totals::{Area, BaseTotals};
use crate::spread::single::SearchState;
use crate::spread::sweep::batch::Site;
use crate::spread::sweep::work::Work;
use crate::util::{pack_flags, set_bits, to_f64, to_u32};

#[derive(Clone, Debug, Default)]
struct VoronoiLevel<K> {
    /// The index of its site's map.
    map: usize,
    /// The least key of each cell, among the sites so far.
    keys: Vec<K>,
}

#[derive(Clone, Debug)]
pub(super) struct VoronoiStack<K> {
    pub cache: Arc<DistanceCache>,
    /// All the work on the group at hand.
    pub work: Work,
    /// The maps that this sweep has used, so that finding one again takes no lock.
    maps: Vec<Arc<SiteMap<K>>>,
    map_indices: FxHashMap<Site, usize>,
    /// For each level: its site, and that site's position in the group.
    pub sites: Vec<Site>,
    pub positions: Vec<usize>,
    /// Levels above the top are kept for their memory.
    levels: Vec<VoronoiLevel<K>>,
}

impl<K: Key> VoronoiStack<K> {
    pub fn new(cache: &Arc<DistanceCache>) -> Self {
        Self {
            cache: Arc::clone(cache),
            work: Work::default(),
            maps: Vec::new(),
            map_indices: FxHashMap::default(),
            sites: Vec::new(),
            positions: Vec::new(),
            levels: Vec::new(),
        }
    }

    /// The most memory that so many sites can take.
    pub fn bytes(sites: usize, blocks: usize) -> usize {
        (sites * 64 * size_of::<K>()).saturating_mul(blocks + 1)
    }

    /// Keeps the bottom levels whose sites are among the new `sites`, and pushes the others.
    /// Returns false if one of them can have no map.
    pub fn set_sites(&mut self, sites: &[Site], search: &mut SearchState) -> bool {
        let mut stacked = 0_u64;
        self.positions.clear();
        for (level, site) in self.sites.iter().enumerate() {
            let is_at = |&position: &usize| {
                sites.get(position) == Some(site) && stacked >> position & 1 == 0
            };
            let found = Some(level).filter(is_at).or_else(|| (0..sites.len()).find(is_at));
            let Some(position) = found else { break };
            stacked |= 1 << position;
            self.positions.push(position);
        }
        self.sites.truncate(self.positions.len());
        for (position, &site) in sites.iter().enumerate() {
            if stacked >> position & 1 == 0 {
                let Some(map) = self.map_index(site, search) else { return false };
                self.push_level(map);
                self.sites.push(site);
                self.positions.push(position);
            }
        }
        true
    }

    /// The index of the site's map in `maps`, unless it can have none.
    fn map_index(&mut self, site: Site, search: &mut SearchState) -> Option<usize> {
        self.map_indices.get(&site).copied().or_else(|| {
            self.maps.push(self.cache.map(site, search, &mut self.work)?);
            self.map_indices.insert(site, self.maps.len() - 1);
            Some(self.maps.len() - 1)
        })
    }

    fn push_level(&mut self, map: usize) {
        let (depth, own) = (self.sites.len(), self.maps[map].as_slice());
        self.levels.resize_with(self.levels.len().max(depth + 1), VoronoiLevel::default);
        let (below, [top, ..]) = self.levels.split_at_mut(depth) else { return };
        top.map = map;
        self.work.running += prices::KEY_BLOCK * to_f64(own.len() / 64);
        let Some(below) = below.last() else { return own.clone_into(&mut top.keys) };
        top.keys.resize(own.len(), K::UNREACHED);
        let slots = top.keys.iter_mut().zip(&below.keys).zip(own);
        let level = K::from(depth.to_le_bytes()[0]);
        self.cache.instructions.vectorize(
            #[inline(always)]
            move || {
                for ((key, &below), &own) in slots {
                    *key = below.earlier(own | level);
                }
            },
        );
    }

    /// The least key of each cell.
    #[inline]
    pub fn keys(&self) -> &[K] {
        &self.levels[self.sites.len() - 1].keys
    }

    /// The positions of the sites that are nearest to `slot`, as a bit set.
    #[inline]
    pub fn nearest_to(&self, slot: usize) -> u64 {
        let least = self.keys()[slot].time();
        let is_nearest = |level: &VoronoiLevel<K>| self.maps[level.map][slot].time() == least;
        let levels = self.levels.iter().zip(&self.positions);
        levels.fold(0, |nearest, (level, position)| {
            nearest | u64::from(is_nearest(level)) << position
        })
    }

    /// Lists the cells that have several nearest sites, whether or not a summary counts them.
    pub fn list_equidistant(&self, slots: &mut Vec<u32>) {
        slots.clear();
        self.cache.instructions.vectorize(
            #[inline(always)]
            || {
                for (block, first) in self.keys().as_chunks::<64>().0.iter().zip((0..).step_by(64))
                {
                    let mut flags = [0; 64];
                    for (flag, key) in flags.iter_mut().zip(block) {
                        *flag = key.is_equidistant().into();
                    }
                    for bit in set_bits(pack_flags(&flags, 0)) {
                        slots.push(to_u32(first + bit));
                    }
                }
            },
        );
    }

    /// The totals of the counted cells, without those whose tag has the bit `left_out`.
    pub fn totals(&self, left_out: u8) -> BaseTotals {
        let (keys, cache) = (self.keys(), &*self.cache);
        let (packing, left_out) = (cache.packing, K::from(left_out | UNCOUNTED));
        let counts = move |key: K| key & left_out == K::default();
        let counted = move |key: K| if counts(key) { key } else { K::default() };
        let tick = move |key: K| packing.tick(counted(key));
        let weighed = keys.iter().zip(cache.settings.scope.weights.as_deref().unwrap_or_default());
        cache.instructions.vectorize(
            #[inline(always)]
            move || {
                let (mut cells, mut last) = (0_u32, K::default());
                for &key in keys {
                    cells += u32::from(counts(key));
                    last = last.max(counted(key));
                }
                let last: u64 = packing.tick(last).into();
                let (mut weight, mut short_sum) = (0_u64, 0_u64);
                for (&key, &own) in weighed.clone() {
                    weight += u64::from(if counts(key) { own } else { 0 });
                    short_sum = short_sum.wrapping_add(tick(key).into().wrapping_mul(own.into()));
                }
                // Sums of 128 bits cannot be vectorised, so they are used only where they are
                // needed.
                let product =
                    |(&key, &own): (&K, &u32)| u128::from(tick(key).into()) * u128::from(own);
                let fits = last.checked_mul(weight).is_some();
                BaseTotals {
                    settled: Area { cells: cells as usize, weight },
                    last_tick: (cells > 0).then_some(last),
                    weighted_time: if fits { short_sum.into() } else { weighed.map(product).sum() },
                }
            },
        )
    }

    /// Adds to each level's area the counted cells that are strictly nearest to its site.
    pub fn add_regions(&self, areas: &mut [Area]) {
        /// The tags of so many keys stay in the first cache. They are counted in 16 bits, twice as
        /// many at a time as keys.
        const CHUNK: usize = 4096;
        let cache = &*self.cache;
        let weights = cache.settings.scope.weights.as_deref().unwrap_or_default();
        let mut buffer = [0; CHUNK];
        cache.instructions.vectorize(
            #[inline(always)]
            || {
                for (keys, first) in self.keys().chunks(CHUNK).zip((0..).step_by(CHUNK)) {
                    let tags = &mut buffer[..keys.len()];
                    for (tag, key) in tags.iter_mut().zip(keys) {
                        *tag = key.tag().into();
                    }
                    for (area, level) in areas.iter_mut().zip(0..) {
                        let count =
                            tags.iter().fold(0, |count, &tag| count + u16::from(tag == level));
                        area.cells += usize::from(count);
                        area.weight +=
                            weight_of(level, tags, weights.get(first..).unwrap_or_default());
                    }
                }
            },
        );
    }
}

/// The sum of the `weights` whose tags are `wanted`. A region is compact, so most blocks have none.
#[inline(always)]
fn weight_of(wanted: u16, tags: &[u16], weights: &[u32]) -> u64 {
    let mut sum = 0;
    for (tags, weights) in tags.as_chunks::<64>().0.iter().zip(weights.chunks(64)) {
        if tags.iter().fold(0, |any, &tag| any | u16::from(tag == wanted)) != 0 {
            for (&tag, &weight) in tags.iter().zip(weights) {
                sum += u64::from(if tag == wanted { weight } else { 0 });
            }
        }
    }
    sum
}
