//! The Voronoi diagram of a group's sites, built one site at a time.
//!
//! The sites form a stack, and each level holds the diagram of the sites up to it. Consecutive
//! groups mostly share their leading sites, so the next group pays only for the levels above those.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::slice::ChunksExact;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cache::{DistanceCache, SiteMap};
use super::key::{self, Key, KeyBlock};
use super::prices;
use crate::spread::single::SearchState;
use crate::spread::sweep::batch::Site;
use crate::spread::sweep::work::Work;
use crate::util::to_f64;

#[derive(Clone, Debug, Default)]
struct VoronoiLevel<K> {
    /// The index of its site's map.
    map: usize,
    /// The cells that any of the sites so far reaches, by block and by tile.
    reach: Vec<u64>,
    reach_by_tile: Vec<u64>,
    /// For each tile, an upper bound on the [`max_plus_one`](key::max_plus_one) of its counted
    /// cells.
    bounds: Vec<K>,
    /// The least key of each cell, with the level of the site that has it.
    keys: Vec<KeyBlock<K>>,
    /// For each site so far in turn, the cells that are strictly nearest to it.
    regions: Vec<u64>,
}

impl<K: Key> VoronoiLevel<K> {
    /// Adds the sites `below` to a reach and to bounds that are those of the level's own site.
    #[inline(always)]
    fn add(&mut self, below: &Self) {
        self.reach.iter_mut().zip(&below.reach).for_each(|(reach, before)| *reach |= before);
        let own = self.reach_by_tile.iter_mut().zip(&mut self.bounds);
        for ((reach, bound), (&reached, &before)) in
            own.zip(below.reach_by_tile.iter().zip(&below.bounds))
        {
            // A bound holds for the whole tile only if its sites reach all that is reached there.
            let (all, either) = (*reach | reached, before.max(*bound));
            let for_tile = |bound, part| if part == all { bound } else { either };
            *bound = for_tile(before, reached).min(for_tile(*bound, *reach));
            *reach = all;
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct VoronoiStack<K> {
    pub cache: Arc<DistanceCache>,
    /// All the work on the group at hand.
    pub work: Work,
    /// The maps that this sweep has used, so that finding one again takes no lock.
    pub maps: Vec<Arc<SiteMap<K>>>,
    map_indices: FxHashMap<Site, usize>,
    /// For each level: its site, and that site's position in the group.
    pub sites: Vec<Site>,
    pub positions: Vec<usize>,
    /// Levels above the top are kept for their memory.
    levels: Vec<VoronoiLevel<K>>,
    /// How many levels have their regions, and how many their keys, up to date. Many groups need
    /// neither.
    with_regions: usize,
    with_keys: usize,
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
            with_regions: 0,
            with_keys: 0,
        }
    }

    /// The most memory that so many sites can take.
    pub fn bytes(sites: usize, blocks: usize, needs_keys: bool) -> usize {
        let keys = if needs_keys { 65 } else { 1 } * size_of::<K>();
        (sites * (blocks + 8)).saturating_mul((sites + 5) * size_of::<u64>() + keys)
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
        let kept = self.positions.len();
        self.sites.truncate(kept);
        self.with_regions = self.with_regions.min(kept);
        self.with_keys = self.with_keys.min(kept);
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
    #[inline]
    pub fn map_index(&mut self, site: Site, search: &mut SearchState) -> Option<usize> {
        self.map_indices.get(&site).copied().or_else(|| {
            self.maps.push(self.cache.map(site, search, &mut self.work)?);
            self.map_indices.insert(site, self.maps.len() - 1);
            Some(self.maps.len() - 1)
        })
    }

    fn push_level(&mut self, index: usize) {
        let (depth, map) = (self.sites.len(), &self.maps[index]);
        if self.levels.len() == depth {
            self.levels.push(VoronoiLevel::default());
        }
        let (below, above) = self.levels.split_at_mut(depth);
        let level = &mut above[0];
        level.map = index;
        level.reach.clone_from(&map.reach);
        level.reach_by_tile.clone_from(&map.reach_by_tile);
        level.bounds.clone_from(&map.ends);
        if let Some(below) = below.last() {
            K::vectorize(
                self.cache.tables.instructions,
                #[inline(always)]
                || level.add(below),
            );
        }
        self.work.running += prices::SET_WORD * to_f64(map.reach.len());
    }

    /// Brings the keys up to date.
    pub fn merge_keys(&mut self) {
        for depth in self.with_keys..self.sites.len() {
            let (below, above) = self.levels.split_at_mut(depth);
            let own = &self.maps[above[0].map].keys;
            let keys = &mut above[0].keys;
            keys.resize(own.len(), [K::UNREACHED; 64]);
            let below = below.last().map_or(own, |below| &below.keys).as_flattened();
            let slots = keys.as_flattened_mut().iter_mut().zip(below).zip(own.as_flattened());
            let level = K::from(depth.to_le_bytes()[0]);
            K::vectorize(
                self.cache.tables.instructions,
                #[inline(always)]
                move || {
                    for ((key, &below), &own) in slots {
                        *key = below.min(own | level);
                    }
                },
            );
            self.work.running += prices::KEY_BLOCK * to_f64(own.len());
        }
        self.with_keys = self.sites.len();
    }

    /// Brings the regions up to date.
    pub fn find_regions(&mut self) {
        for depth in self.with_regions..self.sites.len() {
            let (below, above) = self.levels.split_at_mut(depth);
            let map = &*self.maps[above[0].map];
            let blocks = map.reach.len();
            above[0].regions.resize((depth + 1) * blocks, 0);
            let (others, own) = above[0].regions.split_at_mut(depth * blocks);
            own.copy_from_slice(&map.reach);
            let Some(last) = below.last() else { continue };
            let others = others.chunks_exact_mut(blocks).zip(last.regions.chunks_exact(blocks));
            K::vectorize(
                self.cache.tables.instructions,
                #[inline(always)]
                || {
                    for ((region, before), lower) in others.zip(&*below) {
                        self.cache.with_dominance(
                            [map, &self.maps[lower.map]],
                            &mut self.work,
                            #[inline(always)]
                            |won, lost| split_region(before, [won, lost], own, region),
                        );
                    }
                },
            );
            self.work.running +=
                to_f64(depth) * (prices::LOOK_UP_PAIR + prices::SET_WORD * to_f64(blocks));
        }
        self.with_regions = self.sites.len();
    }

    /// For each level's site in turn, writes the cells to which some other site is nearer.
    pub fn find_beaten(&mut self, beaten: &mut Vec<u64>) {
        let blocks = self.cache.tables.blocks();
        beaten.clear();
        beaten.resize(self.sites.len() * blocks, 0);
        for depth in 1..self.sites.len() {
            let (below, own) = beaten.split_at_mut(depth * blocks);
            for (other, lower) in below.chunks_exact_mut(blocks).zip(&self.levels) {
                let maps = [&self.levels[depth], lower].map(|level| &*self.maps[level.map]);
                self.cache.with_dominance(maps, &mut self.work, |won, lost| {
                    other.iter_mut().zip(won).for_each(|(word, won)| *word |= won);
                    own.iter_mut().zip(lost).for_each(|(word, lost)| *word |= lost);
                });
            }
            self.work.running += 2.0 * prices::SET_WORD * to_f64(depth * blocks);
        }
    }

    /// Marks `slots` as unreached in the top level's keys, which are then merged anew for the next
    /// group.
    pub fn erase_keys(&mut self, slots: &[u32]) {
        self.with_keys = self.sites.len() - 1;
        let keys = self.levels[self.with_keys].keys.as_flattened_mut();
        for &slot in slots {
            keys[slot as usize] = K::UNREACHED;
        }
    }

    #[inline]
    fn top(&self) -> &VoronoiLevel<K> {
        &self.levels[self.sites.len() - 1]
    }

    /// The region of each level's site. [`find_regions`](Self::find_regions) must come first.
    #[inline]
    pub fn regions(&self) -> ChunksExact<'_, u64> {
        self.top().regions.chunks_exact(self.reach().len())
    }

    /// The least key of each cell. [`merge_keys`](Self::merge_keys) must come first.
    #[inline]
    pub fn keys(&self) -> &[KeyBlock<K>] {
        &self.top().keys
    }

    /// The cells that any of the sites reaches.
    #[inline]
    pub fn reach(&self) -> &[u64] {
        &self.top().reach
    }

    /// The last tick of a counted cell, without merging all the keys.
    ///
    /// The tile with the highest bound is searched first. It mostly holds the answer, which then
    /// exceeds the bounds of nearly all other tiles.
    pub fn last_tick(&mut self) -> Option<u64> {
        const CHUNK: usize = 32;
        let (bounds, tables) = (self.top().bounds.as_slice(), &self.cache.tables);
        let mut searched = 0;
        let end = K::vectorize(
            tables.instructions,
            #[inline(always)]
            || {
                let highest = greatest(bounds);
                let chunks = || bounds.chunks(CHUNK).zip((0..).step_by(CHUNK));
                let start =
                    chunks().find(|(bounds, _)| greatest(bounds) == highest).map_or(0, |it| it.1);
                let first =
                    start + bounds[start..].iter().position(|&it| it == highest).unwrap_or(0);
                let mut end = self.tile_end(first);
                for (bounds, start) in chunks() {
                    if end < highest && greatest(bounds) > end {
                        for (tile, &bound) in (start..).zip(bounds) {
                            if bound > end && tile != first {
                                end = end.max(self.tile_end(tile));
                                searched += 1;
                            }
                        }
                    }
                }
                end
            },
        );
        self.work.running += prices::KEY_BLOCK * to_f64(searched * self.sites.len());
        tables.packing.last_tick(end)
    }

    /// The [`max_plus_one`](key::max_plus_one) of a tile's counted cells, each at its least key.
    #[inline(always)]
    fn tile_end(&self, tile: usize) -> K {
        let tables = &self.cache.tables;
        let mut least = [K::UNREACHED; 64];
        for level in &self.levels[..self.sites.len()] {
            least = key::elementwise_min(&least, &tables.tile(&self.maps[level.map].keys, tile));
        }
        key::max_plus_one(&least, tables.counted_by_tile[tile])
    }
}

#[inline(always)]
fn greatest<K: Key>(keys: &[K]) -> K {
    keys.iter().fold(K::default(), |greatest, &key| greatest.max(key))
}

/// A new site has `won` some cells from an old one, and `lost` others to it. This narrows the `own`
/// region of the new one, and writes what is `left` of the region that the old one had `before`.
#[inline(always)]
fn split_region(before: &[u64], [won, lost]: [&[u64]; 2], own: &mut [u64], left: &mut [u64]) {
    for (word, won) in own.iter_mut().zip(won) {
        *word &= won;
    }
    for ((word, before), lost) in left.iter_mut().zip(before).zip(lost) {
        *word = before & lost;
    }
}
