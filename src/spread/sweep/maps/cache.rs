//! The maps and the bit sets that all sweeps of one spread share. They are added until their share of
//! the memory limit is full, and never change.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::bits::{Area, RangeBitSet, WeightPlanes};
use super::key::{Key, KeyBlock, Packing};
use super::tiles::Tile;
use super::{key, tiles};
use crate::spread::seed::{Seed, SeedKind};
use crate::spread::single::{SearchState, Settings};
use crate::spread::sweep::prices::memory_shares;

/// For the entries that lead to a map or a pair: here, and in a sweep's own table.
const ENTRY_BYTES: usize = 256;
/// Short keys are taken if they leave room for starts up to this tick.
const LIKELY_STARTS: u64 = 1 << 12;

/// Where sources lie that have one map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    pub slot: u32,
    pub start: u32,
}

impl Site {
    const NO_SLOT: u32 = u32::MAX;

    /// All the common sources whose colour has this place among the common colours. Arrivals of one
    /// colour merge, so they act as one.
    pub fn common(place: u32) -> Self {
        Self { slot: Self::NO_SLOT, start: place }
    }

    pub fn is_common(self) -> bool {
        self.slot == Self::NO_SLOT
    }
}

#[derive(Debug)]
pub(crate) struct SiteMap<K> {
    pub keys: Vec<KeyBlock<K>>,
    pub reach: Vec<u64>,
    /// For each block, its least key and [the latest](key::latest).
    spans: Vec<[K; 2]>,
    /// For each tile, the latest of its counted cells, and what is reached.
    pub latest: Vec<K>,
    pub reach_by_tile: Vec<u64>,
    pub area: Area,
    /// The same for all maps that reach the same cells.
    pub reach_id: usize,
}

/// The cells that are strictly nearer to the first of two sites, and to the second.
pub(crate) type Bisection = [RangeBitSet; 2];

#[derive(Debug)]
pub(crate) struct DistanceCache<K> {
    pub settings: Settings,
    pub packing: Packing,
    pub planes: WeightPlanes,
    pub tiles: Vec<Tile>,
    pub counted_by_tile: Vec<u64>,
    /// Sorted.
    pub common_colors: Vec<usize>,
    /// The counted cells that are not common walls.
    pub open_cells: usize,
    inner: Mutex<CacheInner<K>>,
}

#[derive(Debug, Default)]
struct CacheInner<K> {
    /// `None` for a site whose moments do not fit the keys.
    maps: FxHashMap<Site, Option<Arc<SiteMap<K>>>>,
    pairs: FxHashMap<(Site, Site), Arc<Bisection>>,
    reach_ids: FxHashMap<Vec<u64>, usize>,
    bytes: usize,
}

#[derive(Debug)]
pub(crate) enum AnyDistanceCache {
    Short(Arc<DistanceCache<u32>>),
    Long(Arc<DistanceCache<u64>>),
}

impl AnyDistanceCache {
    pub fn new(settings: &Settings) -> Self {
        let (most, has_free_steps) =
            settings.costs.as_ref().map_or((1, false), |costs| (costs.most, costs.has_free_steps));
        let cells = settings.cells as u64;
        let packing = Packing {
            free_bits: if has_free_steps { u64::BITS - cells.leading_zeros() } else { 0 },
        };
        let last_tick = settings.until.min(most * cells + LIKELY_STARTS);
        if last_tick < u64::from(u32::MAX) >> packing.free_bits {
            Self::Short(Arc::new(DistanceCache::new(settings, packing)))
        } else {
            Self::Long(Arc::new(DistanceCache::new(settings, packing)))
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Short(cache) => cache.inner().bytes,
            Self::Long(cache) => cache.inner().bytes,
        }
    }

    pub fn pair_count(&self) -> usize {
        match self {
            Self::Short(cache) => cache.inner().pairs.len(),
            Self::Long(cache) => cache.inner().pairs.len(),
        }
    }

    pub fn has_map(&self, slot: u32, start: u32) -> bool {
        match self {
            Self::Short(cache) => cache.inner().maps.contains_key(&Site { slot, start }),
            Self::Long(cache) => cache.inner().maps.contains_key(&Site { slot, start }),
        }
    }
}

pub(super) fn map_bytes<K>(blocks: usize) -> usize {
    blocks * (67 * size_of::<K>() + 3 * size_of::<u64>()) + 2 * ENTRY_BYTES
}

impl<K: Key> DistanceCache<K> {
    fn new(settings: &Settings, packing: Packing) -> Self {
        let walls = settings.common.iter().filter(|seed| seed.kind == SeedKind::Wall);
        let walls = walls.map(|seed| seed.cell).unique().collect_vec();
        let planes = WeightPlanes::new(settings);
        let tiles = tiles::cover(&settings.layout, planes.counted.len());
        Self {
            counted_by_tile: tiles.iter().map(|tile| tile.bits(&planes.counted)).collect(),
            tiles,
            settings: settings.clone(),
            packing,
            planes,
            common_colors: settings
                .common
                .iter()
                .filter_map(Seed::color)
                .sorted()
                .dedup()
                .collect(),
            open_cells: settings.scope.cells - settings.scope.counted_among(&walls).count(),
            inner: Mutex::default(),
        }
    }

    pub fn blocks(&self) -> usize {
        self.planes.counted.len()
    }

    fn inner(&self) -> MutexGuard<'_, CacheInner<K>> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn room(&self) -> usize {
        memory_shares(self.settings.memory_limit)[2]
    }

    /// The map of `site`, unless there is no room for it, and whether `search` had to run.
    #[inline(always)]
    pub fn map(&self, site: Site, search: &mut SearchState) -> (Option<Arc<SiteMap<K>>>, bool) {
        let mut inner = self.inner();
        let bytes = map_bytes::<K>(self.blocks());
        if let Some(map) = inner.maps.get(&site) {
            return (map.clone(), false);
        }
        if inner.bytes + bytes > self.room() {
            return (None, false);
        }
        // The room is held while other threads go on. Should one of them be faster, its map stands.
        inner.bytes += bytes;
        drop(inner);
        let mut map = self.draw(site, search);
        let mut inner = self.inner();
        if let Some(faster) = inner.maps.get(&site).cloned() {
            inner.bytes -= bytes;
            return (faster, true);
        }
        if let Some(map) = &mut map {
            let unused = inner.reach_ids.len();
            map.reach_id = *inner.reach_ids.entry(map.reach.clone()).or_insert(unused);
        }
        (inner.maps.entry(site).or_insert(map.map(Arc::new)).clone(), true)
    }

    #[inline(always)]
    fn draw(&self, site: Site, search: &mut SearchState) -> Option<SiteMap<K>> {
        let color = site.is_common().then(|| self.common_colors[site.start as usize]);
        search.reset(&self.settings);
        for seed in self.settings.common.iter().filter(|seed| [None, color].contains(&seed.color()))
        {
            search.seed(seed.cell as usize, seed.kind);
        }
        if !site.is_common() {
            search.seed(site.slot as usize, SeedKind::Source { start: site.start, color: 0 });
        }
        search.run(&self.settings);

        let mut keys = Vec::with_capacity(self.blocks());
        search.label_slots(|time| self.packing.pack(time), K::UNREACHED, &mut keys)?;
        let blocks = keys.len();
        let mut reach = vec![0; blocks];
        let mut spans = vec![[K::UNREACHED; 2]; blocks];
        for ((keys, reach), span) in keys.iter().zip(&mut reach).zip(&mut spans) {
            *reach = key::lower(keys, &[K::UNREACHED; 64]);
            *span = [key::earliest(keys), key::latest(keys, u64::MAX)];
        }
        let mut latest = vec![K::default(); blocks];
        let mut reach_by_tile = vec![0; blocks];
        for (place, tile) in self.tiles.iter().enumerate() {
            let mut own = [K::UNREACHED; 64];
            tile.keep_lower(&mut own, &keys);
            latest[place] = key::latest(&own, self.counted_by_tile[place]);
            reach_by_tile[place] = tile.bits(&reach);
        }
        let area = self.planes.weigh(0, &reach);
        Some(SiteMap { keys, reach, spans, latest, reach_by_tile, area, reach_id: 0 })
    }

    /// Weight × tick over all cells, at the lower of two keys each.
    #[inline(always)]
    pub fn weighted_time(&self, first: &[KeyBlock<K>], second: &[KeyBlock<K>]) -> u128 {
        let weights = self.planes.weights.as_flattened();
        let shift = self.packing.free_bits;
        let cells = first.as_flattened().iter().zip(second.as_flattened()).zip(weights);
        let tick =
            |key: K| if key == K::UNREACHED { K::default() } else { key.shifted(shift) }.into();
        if K::UNREACHED.into().checked_mul(self.planes.total_weight).is_none() {
            return cells
                .map(|((&a, &b), &weight)| u128::from(tick(a.min(b))) * u128::from(weight))
                .sum();
        }
        let mut sum = 0;
        for ((&a, &b), &weight) in cells {
            sum += tick(a.min(b)) * u64::from(weight);
        }
        sum.into()
    }

    pub fn kept_pair(&self, sites: (Site, Site)) -> Option<Arc<Bisection>> {
        self.inner().pairs.get(&sites).cloned()
    }

    /// Keeps `pair` if there is room, and tells whether there was.
    pub fn keep_pair(&self, sites: (Site, Site), pair: &mut Arc<Bisection>) -> bool {
        let words = pair[0].words.len() + pair[1].words.len();
        let mut inner = self.inner();
        let bytes = words * size_of::<u64>() + 2 * ENTRY_BYTES;
        if let Some(faster) = inner.pairs.get(&sites) {
            *pair = Arc::clone(faster);
        } else if inner.bytes + bytes <= self.room() {
            inner.pairs.insert(sites, Arc::clone(pair));
            inner.bytes += bytes;
        } else {
            return false;
        }
        true
    }
}

#[inline(always)]
pub(super) fn compare<K: Key>(first: &SiteMap<K>, second: &SiteMap<K>) -> Bisection {
    let mut words = [(); 2].map(|()| vec![0; first.keys.len()]);
    for (block, (set_bits, others)) in first.keys.iter().zip(&second.keys).enumerate() {
        // Far from where they meet, one site is nearer to the whole block.
        let is_ahead = |a: &SiteMap<K>, b: &SiteMap<K>| {
            a.spans[block][1] <= b.spans[block][0] && b.reach[block] & !a.reach[block] == 0
        };
        if is_ahead(first, second) {
            words[0][block] = first.reach[block];
        } else if is_ahead(second, first) {
            words[1][block] = second.reach[block];
        } else {
            words[0][block] = key::lower(set_bits, others);
            words[1][block] = key::lower(others, set_bits);
        }
    }
    words.map(|words| RangeBitSet::trimmed(&words))
}
