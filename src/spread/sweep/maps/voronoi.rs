//! A set of sites, as a stack. Each level holds what the sites up to it give together, so the next set
//! only pays for the levels above those that it shares.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use crate::spread::sweep::prices::maps;
use smallvec::SmallVec;

use super::bits::{Area, RangeBitSet, WeightPlanes, overlap};
use super::cache::{Site, SiteMap};
use super::key;
use super::key::{Key, KeyBlock};
use super::local_cache::LocalCache;
use crate::spread::single::SearchState;
use crate::spread::sweep::prices::price_f64;
use crate::util::set_bits;

#[derive(Clone, Debug, Default)]
struct VoronoiLevel<K> {
    /// The number of a map that reaches the same cells as all the sites so far, or else those cells.
    reach_as: Option<usize>,
    reach: Vec<u64>,
    reach_by_tile: Vec<u64>,
    area: Area,
    /// For each tile, a bound on [the latest](key::latest) of its counted cells.
    bounds: Vec<K>,
    /// The least key of each cell.
    keys: Vec<KeyBlock<K>>,
    /// For each site so far, the cells that are strictly nearest to it.
    territories: Vec<RangeBitSet>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct VoronoiStack<K> {
    sites: Vec<Site>,
    /// For each level: the number of its map, and the place of its site in the group.
    pub numbers: Vec<usize>,
    pub places: Vec<usize>,
    /// These outlive their sites, for their memory.
    levels: Vec<VoronoiLevel<K>>,
    /// The levels whose territories, and whose keys, are up to date. Many groups need neither.
    divided: usize,
    keyed: usize,
}

impl<K: Key> VoronoiStack<K> {
    /// The most that so many sites can take, with their pairs that are not kept.
    pub fn bytes(sites: usize, blocks: usize, needs_keys: bool) -> usize {
        let keys = if needs_keys { 65 } else { 1 } * size_of::<K>();
        sites * (blocks + 8) * ((2 * sites + 3) * size_of::<u64>() + keys)
    }

    /// `None` if one of the `sites` can have no map.
    #[inline(always)]
    pub fn set(
        &mut self,
        sites: &[Site],
        local: &mut LocalCache<K>,
        search: &mut SearchState,
    ) -> Option<()> {
        let mut stacked = 0_u64;
        self.places.clear();
        for (level, site) in self.sites.iter().enumerate() {
            let is_here =
                |&place: &usize| sites.get(place) == Some(site) && stacked >> place & 1 == 0;
            let found = Some(level).filter(is_here).or_else(|| (0..sites.len()).find(is_here));
            let Some(place) = found else { break };
            stacked |= 1 << place;
            self.places.push(place);
        }
        let shared = self.places.len();
        self.sites.truncate(shared);
        self.numbers.truncate(shared);
        self.divided = self.divided.min(shared);
        self.keyed = self.keyed.min(shared);
        for (place, &site) in sites.iter().enumerate() {
            if stacked >> place & 1 == 0 {
                let number = local.number(site, search)?;
                self.push(number, local);
                self.sites.push(site);
                self.numbers.push(number);
                self.places.push(place);
            }
        }
        Some(())
    }

    #[inline(always)]
    fn push(&mut self, number: usize, local: &mut LocalCache<K>) {
        let depth = self.sites.len();
        if self.levels.len() == depth {
            self.levels.push(VoronoiLevel::default());
        }
        let map = local.map(number);
        let planes = &local.cache.planes;
        let (below, above) = self.levels.split_at_mut(depth);
        let level = &mut above[0];
        let blocks = map.latest.len();
        level.bounds.resize(blocks, K::default());
        if let Some(below) = below.last() {
            level.extend(below, map, local, planes);
        } else {
            level.reach_as = Some(number);
            level.area = map.area;
            level.bounds.copy_from_slice(&map.latest);
        }
        local.work += maps::WORD * price_f64(blocks);
    }

    /// Brings the keys up to date.
    #[inline(always)]
    pub fn merge_keys(&mut self, local: &mut LocalCache<K>) {
        for depth in self.keyed..self.sites.len() {
            let (below, above) = self.levels.split_at_mut(depth);
            let keys = &mut above[0].keys;
            let own = &local.map(self.numbers[depth]).keys;
            keys.resize(own.len(), [K::UNREACHED; 64]);
            let below = below.last().map_or(own, |below| &below.keys);
            for ((keys, below), own) in keys.iter_mut().zip(below).zip(own) {
                for place in 0..64 {
                    keys[place] = below[place].min(own[place]);
                }
            }
            local.work += maps::BLOCK * price_f64(keys.len());
        }
        self.keyed = self.sites.len();
    }

    /// Brings the territories up to date.
    #[inline(always)]
    pub fn divide(&mut self, local: &mut LocalCache<K>) {
        let mut words = 0;
        for depth in self.divided..self.sites.len() {
            let (below, above) = self.levels.split_at_mut(depth);
            let territories = &mut above[0].territories;
            let number = self.numbers[depth];
            territories.resize_with(depth + 1, RangeBitSet::default);
            let Some(below) = below.last() else {
                territories[0] = RangeBitSet::trimmed(&local.map(number).reach);
                continue;
            };
            let is_top = depth + 1 == self.sites.len();
            let mut range = 0..usize::MAX;
            let mut wins = SmallVec::<[_; 16]>::new();
            for (level, &other) in self.numbers[..depth].iter().enumerate() {
                let nearer = local.nearer(number, other);
                let kept = local.band(nearer.reversed());
                territories[level].set_to_both(&below.territories[level], kept, !is_top);
                range = overlap(&range, &local.band(nearer).range());
                words += territories[level].words.len() + range.len();
                wins.push(nearer);
            }
            let own = &mut territories[depth];
            own.first = range.start;
            own.words.clear();
            own.words.extend_from_slice(local.band(wins[0]).slice(&range));
            for &nearer in &wins[1..] {
                for (word, won) in own.words.iter_mut().zip(local.band(nearer).slice(&range)) {
                    *word &= won;
                }
            }
            if !is_top {
                own.trim();
            }
            local.drop_loose_pairs();
            local.work += maps::BAND * price_f64(depth);
        }
        self.divided = self.sites.len();
        local.work += maps::WORD * price_f64(words);
    }

    /// Makes the keys of `cells` unreached, for this group alone.
    #[inline(always)]
    pub fn leave_out(&mut self, cells: &[u64]) {
        let top = self.sites.len() - 1;
        for (keys, &word) in self.levels[top].keys.iter_mut().zip(cells) {
            set_bits(word).for_each(|place| keys[place] = K::UNREACHED);
        }
        self.keyed = top;
    }

    #[inline(always)]
    fn top(&self) -> &VoronoiLevel<K> {
        &self.levels[self.sites.len() - 1]
    }

    /// By level.
    #[inline(always)]
    pub fn territories(&self) -> &[RangeBitSet] {
        &self.top().territories
    }

    #[inline(always)]
    pub fn reach<'a>(&'a self, local: &'a LocalCache<K>) -> &'a [u64] {
        self.top().reach(local)
    }

    /// Whether `map` is known to reach just what the sites do.
    #[inline(always)]
    pub fn reaches_like(&self, map: &SiteMap<K>, local: &LocalCache<K>) -> bool {
        self.top().reach_as.is_some_and(|number| local.map(number).reach_id == map.reach_id)
    }

    /// What all the sites reach together.
    #[inline(always)]
    pub fn area(&self) -> Area {
        self.top().area
    }

    /// Only after [`merge_keys`](Self::merge_keys).
    #[inline(always)]
    pub fn keys(&self) -> &[KeyBlock<K>] {
        &self.top().keys
    }

    /// The greatest key of a counted cell: `by_keys`, or else by the sites' maps.
    /// The tile with the highest bound
    /// mostly holds it, and then the bounds rule out nearly all the others.
    #[inline(always)]
    pub fn latest(&self, by_keys: bool, local: &mut LocalCache<K>) -> Option<u64> {
        const CHUNK: usize = 32;
        let bounds = &self.top().bounds;
        let mut looked_at = 0;
        let mut highest = K::default();
        let mut first_chunk = 0;
        for (chunk, bounds) in bounds.chunks(CHUNK).enumerate() {
            let bound = greatest(bounds);
            if bound > highest {
                highest = bound;
                first_chunk = chunk;
            }
        }
        let first = CHUNK * first_chunk;
        let first = first + bounds[first..].iter().position(|&bound| bound == highest)?;
        let mut latest = self.latest_in(first, by_keys, local);
        for (chunk, bounds) in bounds.chunks(CHUNK).enumerate() {
            if latest < highest && greatest(bounds) > latest {
                for (tile, &bound) in (CHUNK * chunk..).zip(bounds) {
                    if bound > latest && tile != first {
                        latest = latest.max(self.latest_in(tile, by_keys, local));
                        looked_at += 1;
                    }
                }
            }
        }
        local.work += maps::BLOCK * price_f64(looked_at * self.numbers.len());
        latest.into().checked_sub(1)
    }

    #[inline(always)]
    fn latest_in(&self, place: usize, by_keys: bool, local: &LocalCache<K>) -> K {
        let tile = local.cache.tiles[place];
        let mut least = [K::UNREACHED; 64];
        if by_keys {
            tile.keep_lower(&mut least, self.keys());
        } else {
            for &number in &self.numbers {
                tile.keep_lower(&mut least, &local.map(number).keys);
            }
        }
        key::latest(&least, local.cache.counted_by_tile[place])
    }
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
    #[inline(always)]
    fn reach<'a>(&'a self, local: &'a LocalCache<K>) -> &'a [u64] {
        self.reach_as.map_or(&self.reach, |number| &local.map(number).reach)
    }

    #[inline(always)]
    fn extend(
        &mut self,
        below: &Self,
        map: &SiteMap<K>,
        local: &LocalCache<K>,
        planes: &WeightPlanes,
    ) {
        let bounds = self.bounds.iter_mut().zip(below.bounds.iter().zip(&map.latest));
        self.reach_as = below.reach_as.filter(|&number| local.map(number).reach_id == map.reach_id);
        if self.reach_as.is_some() {
            for (bound, (&before, &own)) in bounds {
                *bound = before.min(own);
            }
            self.area = below.area;
            return;
        }
        self.reach.resize(map.reach.len(), 0);
        for ((reach, before), own) in self.reach.iter_mut().zip(below.reach(local)).zip(&map.reach)
        {
            *reach = before | own;
        }
        // A bound holds for the whole tile only if its sites reach all that is reached there.
        self.reach_by_tile.resize(map.reach.len(), 0);
        let before =
            below.reach_as.map_or(&below.reach_by_tile, |number| &local.map(number).reach_by_tile);
        let reaches = self.reach_by_tile.iter_mut().zip(before.iter().zip(&map.reach_by_tile));
        for ((bound, (&before, &own)), (reach, (&reached, &own_reach))) in bounds.zip(reaches) {
            *reach = reached | own_reach;
            let either = before.max(own);
            let holds = |bound, part| if part == *reach { bound } else { either };
            *bound = holds(before, reached).min(holds(own, own_reach));
        }
        self.area = planes.weigh(0, &self.reach);
    }
}
