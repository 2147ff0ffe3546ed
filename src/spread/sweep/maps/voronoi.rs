//! The Voronoi diagram of a group's sites, built one site at a time.
//!
//! The sites form a stack, and each level holds the diagram of the sites up to it. Consecutive
//! groups mostly share their leading sites, so the next group pays only for the levels above those.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::cache::{DominanceId, LocalCache, MapId};
use super::key::{self, Key, KeyBlock};
use super::prices;
use super::site_map::{RangeBitSet, SiteMap, overlap};
use super::tables::Area;
use crate::spread::single::SearchState;
use crate::spread::sweep::batch::Site;
use crate::util::{set_bits, to_f64};

#[derive(Clone, Debug, Default)]
struct VoronoiLevel<K> {
    /// A map that reaches the same cells as all the sites so far. If there is none, the next two
    /// fields hold them.
    reach_as: Option<MapId>,
    reach: Vec<u64>,
    reach_by_tile: Vec<u64>,
    area: Area,
    /// For each tile, an upper bound on the [`max_plus_one`](key::max_plus_one) of its counted
    /// cells.
    bounds: Vec<K>,
    /// The least key of each cell.
    keys: Vec<KeyBlock<K>>,
    /// For each site so far, the cells that are strictly nearest to it.
    regions: Vec<RangeBitSet>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct VoronoiStack<K> {
    /// For each level: its site, that site's map, and its position in the group.
    sites: Vec<Site>,
    pub maps: Vec<MapId>,
    pub positions: Vec<usize>,
    /// Levels above the top are kept for their memory.
    levels: Vec<VoronoiLevel<K>>,
    /// How many levels have their regions, and how many their keys, up to date. Many groups need
    /// neither.
    with_regions: usize,
    with_keys: usize,
    /// While a level's regions are found: the cells that are nearer to its site than to each one
    /// below.
    nearer: Vec<DominanceId>,
}

impl<K: Key> VoronoiStack<K> {
    /// The most memory that so many sites can take, with their temporary pairs.
    pub fn bytes(sites: usize, blocks: usize, needs_keys: bool) -> usize {
        let keys = if needs_keys { 65 } else { 1 } * size_of::<K>();
        (sites * (blocks + 8)).saturating_mul((2 * sites + 3) * size_of::<u64>() + keys)
    }

    /// Keeps the bottom levels whose sites are among the new `sites`, and pushes the others.
    /// Returns false if one of them can have no map.
    pub fn set_sites(
        &mut self,
        sites: &[Site],
        local: &mut LocalCache<K>,
        search: &mut SearchState,
    ) -> bool {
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
        self.maps.truncate(kept);
        self.with_regions = self.with_regions.min(kept);
        self.with_keys = self.with_keys.min(kept);
        for (position, &site) in sites.iter().enumerate() {
            if stacked >> position & 1 == 0 {
                let Some(map) = local.map_id(site, search) else { return false };
                self.push_level(map, local);
                self.sites.push(site);
                self.maps.push(map);
                self.positions.push(position);
            }
        }
        true
    }

    fn push_level(&mut self, id: MapId, local: &mut LocalCache<K>) {
        let depth = self.sites.len();
        if self.levels.len() == depth {
            self.levels.push(VoronoiLevel::default());
        }
        let map = local.map(id);
        let blocks = map.keys.len();
        let (below, above) = self.levels.split_at_mut(depth);
        let level = &mut above[0];
        level.bounds.resize(blocks, K::default());
        if let Some(below) = below.last() {
            level.extend(below, map, local);
        } else {
            level.reach_as = Some(id);
            level.area = map.area;
            level.bounds.copy_from_slice(&map.tile_ends);
        }
        local.work.running += prices::SET_WORD * to_f64(blocks);
    }

    /// Brings the keys up to date.
    pub fn merge_keys(&mut self, local: &mut LocalCache<K>) {
        for depth in self.with_keys..self.sites.len() {
            let (below, above) = self.levels.split_at_mut(depth);
            let keys = &mut above[0].keys;
            let own = &local.map(self.maps[depth]).keys;
            keys.resize(own.len(), [K::UNREACHED; 64]);
            let below = below.last().map_or(own, |below| &below.keys);
            K::vectorize(
                local.tables().instructions,
                #[inline(always)]
                || {
                    for ((keys, below), own) in keys.iter_mut().zip(below).zip(own) {
                        *keys = key::elementwise_min(below, own);
                    }
                },
            );
            local.work.running += prices::KEY_BLOCK * to_f64(keys.len());
        }
        self.with_keys = self.sites.len();
    }

    /// Brings the regions up to date.
    pub fn find_regions(&mut self, local: &mut LocalCache<K>) {
        for depth in self.with_regions..self.sites.len() {
            let (below, above) = self.levels.split_at_mut(depth);
            let regions = &mut above[0].regions;
            let map = self.maps[depth];
            regions.resize_with(depth + 1, RangeBitSet::default);
            let Some(below) = below.last() else {
                regions[0] = RangeBitSet::trimmed(&local.map(map).reach);
                continue;
            };
            self.nearer.clear();
            self.nearer.extend(self.maps[..depth].iter().map(|&other| local.nearer(map, other)));
            let words = add_region(&below.regions, &self.nearer, local, regions);
            // Trimming pays only for a level that others are built on.
            if depth + 1 < self.sites.len() {
                regions.iter_mut().for_each(RangeBitSet::trim);
            }
            local.drop_temporary_pairs();
            local.work.running +=
                prices::LOOK_UP_PAIR * to_f64(depth) + prices::SET_WORD * to_f64(words);
        }
        self.with_regions = self.sites.len();
    }

    /// Marks `cells` as unreached in the top level's keys, which are then merged anew for the next
    /// group.
    pub fn erase_keys(&mut self, cells: &[u64]) {
        let top = self.sites.len() - 1;
        for (keys, &word) in self.levels[top].keys.iter_mut().zip(cells) {
            set_bits(word).for_each(|bit| keys[bit] = K::UNREACHED);
        }
        self.with_keys = top;
    }

    #[inline]
    fn top(&self) -> &VoronoiLevel<K> {
        &self.levels[self.sites.len() - 1]
    }

    /// The region of each level's site. [`find_regions`](Self::find_regions) must come first.
    #[inline]
    pub fn regions(&self) -> &[RangeBitSet] {
        &self.top().regions
    }

    /// The least key of each cell. [`merge_keys`](Self::merge_keys) must come first.
    #[inline]
    pub fn keys(&self) -> &[KeyBlock<K>] {
        &self.top().keys
    }

    /// The cells that any of the sites reaches.
    #[inline]
    pub fn reach<'a>(&'a self, local: &'a LocalCache<K>) -> &'a [u64] {
        self.top().reach(local)
    }

    /// The area of the [`reach`](Self::reach).
    #[inline]
    pub fn area(&self) -> Area {
        self.top().area
    }

    /// Whether `map` is known to reach just the cells that the sites do.
    #[inline]
    pub fn reaches_like(&self, map: &SiteMap<K>, local: &LocalCache<K>) -> bool {
        self.top().reach_as.is_some_and(|id| local.map(id).reach_id == map.reach_id)
    }

    /// The last tick of a counted cell, from the merged keys if they are up to date, or else from
    /// the sites' maps.
    ///
    /// The tile with the highest bound is searched first. It mostly holds the answer, which then
    /// exceeds the bounds of nearly all other tiles.
    pub fn last_tick(&self, has_keys: bool, local: &mut LocalCache<K>) -> Option<u64> {
        const CHUNK: usize = 32;
        let bounds = self.top().bounds.as_slice();
        let mut searched = 0;
        let end = K::vectorize(
            local.tables().instructions,
            #[inline(always)]
            || {
                let mut highest = K::default();
                let mut first = 0;
                for (chunk, bounds) in bounds.chunks(CHUNK).enumerate() {
                    let bound = greatest(bounds);
                    if bound > highest {
                        highest = bound;
                        first = CHUNK * chunk;
                    }
                }
                first += bounds[first..].iter().position(|&bound| bound == highest).unwrap_or(0);
                let mut end = self.tile_end(first, has_keys, local);
                for (chunk, bounds) in bounds.chunks(CHUNK).enumerate() {
                    if end < highest && greatest(bounds) > end {
                        for (tile, &bound) in (CHUNK * chunk..).zip(bounds) {
                            if bound > end && tile != first {
                                end = end.max(self.tile_end(tile, has_keys, local));
                                searched += 1;
                            }
                        }
                    }
                }
                end
            },
        );
        local.work.running += prices::KEY_BLOCK * to_f64(searched * self.maps.len());
        local.tables().packing.last_tick(end)
    }

    #[inline(always)]
    fn tile_end(&self, tile: usize, has_keys: bool, local: &LocalCache<K>) -> K {
        let maps = if has_keys { &self.maps[..1] } else { &self.maps };
        let keys = maps.iter().map(|&id| if has_keys { self.keys() } else { &local.map(id).keys });
        local.tables().tiling.end(tile, keys)
    }
}

/// Writes the `regions` that result from adding a site to those `below`. It is `nearer` than each
/// of those sites to some cells. Returns the number of words that it handled.
fn add_region<K: Key>(
    below: &[RangeBitSet],
    nearer: &[DominanceId],
    local: &LocalCache<K>,
    regions: &mut [RangeBitSet],
) -> usize {
    let range =
        nearer.iter().fold(0..usize::MAX, |range, &won| overlap(&range, &local.cells(won).range()));
    let own = &mut regions[below.len()];
    own.first = range.start;
    own.words.clear();
    own.words.extend_from_slice(local.cells(nearer[0]).slice(&range));
    K::vectorize(
        local.tables().instructions,
        #[inline(always)]
        || {
            for &won in &nearer[1..] {
                for (word, won) in
                    regions[below.len()].words.iter_mut().zip(local.cells(won).slice(&range))
                {
                    *word &= won;
                }
            }
            let mut words = range.len() * nearer.len();
            for ((region, before), won) in regions.iter_mut().zip(below).zip(nearer) {
                region.set_to_intersection(before, local.cells(won.reversed()));
                words += region.words.len();
            }
            words
        },
    )
}

#[inline(always)]
fn greatest<K: Key>(keys: &[K]) -> K {
    let mut greatest = K::default();
    for &key in keys {
        greatest = greatest.max(key);
    }
    greatest
}

impl<K: Key> VoronoiLevel<K> {
    #[inline]
    fn reach<'a>(&'a self, local: &'a LocalCache<K>) -> &'a [u64] {
        self.reach_as.map_or(&self.reach, |id| &local.map(id).reach)
    }

    /// Sets the reach and the bounds to those of the level `below` with one more `map`.
    fn extend(&mut self, below: &Self, map: &SiteMap<K>, local: &LocalCache<K>) {
        let tables = local.tables();
        let bounds = self.bounds.iter_mut().zip(below.bounds.iter().zip(&map.tile_ends));
        self.reach_as = below.reach_as.filter(|&id| local.map(id).reach_id == map.reach_id);
        if self.reach_as.is_some() {
            self.area = below.area;
            return K::vectorize(
                tables.instructions,
                #[inline(always)]
                || {
                    for (bound, (&before, &own)) in bounds {
                        *bound = before.min(own);
                    }
                },
            );
        }
        self.reach.clear();
        self.reach
            .extend(below.reach(local).iter().zip(&map.reach).map(|(before, own)| before | own));
        self.area = tables.planes.area(0, &self.reach);
        self.reach_by_tile.resize(map.reach.len(), 0);
        let before = below.reach_as.map_or(&below.reach_by_tile, |id| &local.map(id).reach_by_tile);
        let reaches = self.reach_by_tile.iter_mut().zip(before.iter().zip(&map.reach_by_tile));
        K::vectorize(
            tables.instructions,
            #[inline(always)]
            || {
                for ((bound, (&before, &own)), (reach, (&reached, &own_reach))) in
                    bounds.zip(reaches)
                {
                    *reach = reached | own_reach;
                    // A bound holds for the whole tile only if its sites reach all that is reached
                    // there.
                    let either = before.max(own);
                    let for_tile = |bound, part| if part == *reach { bound } else { either };
                    *bound = for_tile(before, reached).min(for_tile(own, own_reach));
                }
            },
        );
    }
}
