//! The maps and the dominance regions that all sweeps of one spread share. They are added until
//! their share of the memory limit is full, and are never changed or dropped.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::key::Key;
use super::prices;
use super::site_map::{DominanceRegions, RangeBitSet, SiteMap};
use super::tables::SpaceTables;
use crate::spread::single::{SearchState, Settings};
use crate::spread::sweep::backend::Instructions;
use crate::spread::sweep::batch::Site;
use crate::spread::sweep::work::{MemoryShares, RunSample, Work};
use crate::util::to_f64;

/// The bytes for the table entries of a map or a pair: those in the shared cache, and those in a
/// sweep's local cache.
const ENTRY_BYTES: usize = 512;
/// Keys have 32 bits if that leaves room for starts up to this tick.
const LIKELY_STARTS: u64 = 1 << 12;

/// A cache with keys of either width.
#[derive(Debug)]
pub(crate) enum AnyDistanceCache {
    Short(Arc<DistanceCache<u32>>),
    Long(Arc<DistanceCache<u64>>),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CacheUsage {
    pub bytes: usize,
    pub pairs: usize,
}

#[derive(Debug)]
pub(crate) struct DistanceCache<K> {
    pub tables: SpaceTables,
    inner: Mutex<CacheInner<K>>,
}

#[derive(Debug, Default)]
struct CacheInner<K> {
    /// A site whose times do not fit the keys has `None`.
    maps: FxHashMap<Site, Option<Arc<SiteMap<K>>>>,
    pairs: FxHashMap<[Site; 2], Arc<DominanceRegions>>,
    reach_ids: FxHashMap<Vec<u64>, usize>,
    bytes: usize,
}

impl AnyDistanceCache {
    pub fn new(settings: &Settings, instructions: Instructions) -> Self {
        let tables = SpaceTables::new(settings, instructions);
        let longest_step = settings.costs.as_ref().map_or(1, |costs| costs.most);
        let last_tick = settings.until.min(longest_step * settings.cells as u64 + LIKELY_STARTS);
        if last_tick < u64::from(u32::MAX) >> tables.packing.zero_cost_bits {
            Self::Short(Arc::new(DistanceCache { tables, inner: Mutex::default() }))
        } else {
            Self::Long(Arc::new(DistanceCache { tables, inner: Mutex::default() }))
        }
    }

    pub fn usage(&self) -> CacheUsage {
        match self {
            Self::Short(cache) => cache.usage(),
            Self::Long(cache) => cache.usage(),
        }
    }

    pub fn has_map(&self, site: Site) -> bool {
        match self {
            Self::Short(cache) => cache.inner().maps.contains_key(&site),
            Self::Long(cache) => cache.inner().maps.contains_key(&site),
        }
    }

    pub(super) fn tables(&self) -> &SpaceTables {
        match self {
            Self::Short(cache) => &cache.tables,
            Self::Long(cache) => &cache.tables,
        }
    }
}

/// What a map takes from the cache's memory.
pub(super) fn map_bytes<K: Key>(blocks: usize) -> usize {
    SiteMap::<K>::bytes(blocks) + ENTRY_BYTES
}

impl<K: Key> DistanceCache<K> {
    fn inner(&self) -> MutexGuard<'_, CacheInner<K>> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn usage(&self) -> CacheUsage {
        let inner = self.inner();
        CacheUsage { bytes: inner.bytes, pairs: inner.pairs.len() }
    }

    fn room(&self) -> usize {
        MemoryShares::of(&self.tables.settings).maps_cache
    }

    /// The map of `site`, unless there is no room for it or its times do not fit the keys.
    pub fn map(
        &self,
        site: Site,
        search: &mut SearchState,
        work: &mut Work,
    ) -> Option<Arc<SiteMap<K>>> {
        let tables = &self.tables;
        let bytes = map_bytes::<K>(tables.blocks());
        let mut inner = self.inner();
        if let Some(map) = inner.maps.get(&site) {
            return map.clone();
        }
        if inner.bytes + bytes > self.room() {
            return None;
        }
        // Reserve the memory, and let other threads go on while the map is made.
        inner.bytes += bytes;
        drop(inner);
        tables.run_from(site, search);
        work.setup +=
            RunSample::of_run(search, &tables.settings).work + prices::of_new_map(to_f64(bytes));
        let keys = search.label_slots(|time| tables.packing.pack(time), K::UNREACHED);
        let mut map = keys
            .map(|keys| SiteMap::new(keys, &tables.planes, &tables.tiling, tables.instructions));

        let mut inner = self.inner();
        if let Some(made_meanwhile) = inner.maps.get(&site).cloned() {
            inner.bytes -= bytes;
            return made_meanwhile;
        }
        if let Some(map) = &mut map {
            let unused_id = inner.reach_ids.len();
            map.reach_id = *inner.reach_ids.entry(map.reach.clone()).or_insert(unused_id);
        }
        inner.maps.entry(site).or_insert(map.map(Arc::new)).clone()
    }

    pub fn kept_pair(&self, sites: [Site; 2]) -> Option<Arc<DominanceRegions>> {
        self.inner().pairs.get(&sites).cloned()
    }

    /// Keeps `pair` if there is room, and tells whether there was. If another thread has kept the
    /// same pair meanwhile, `pair` becomes that one.
    pub fn keep_pair(&self, sites: [Site; 2], pair: &mut Arc<DominanceRegions>) -> bool {
        let bytes =
            pair.iter().map(|side| size_of_val(&side.words[..])).sum::<usize>() + ENTRY_BYTES;
        let mut inner = self.inner();
        if let Some(kept) = inner.pairs.get(&sites) {
            *pair = Arc::clone(kept);
        } else if inner.bytes + bytes <= self.room() {
            inner.pairs.insert(sites, Arc::clone(pair));
            inner.bytes += bytes;
        } else {
            return false;
        }
        true
    }
}

/// Numbers the maps in the order in which this sweep met their sites.
pub(super) type MapId = usize;

/// Refers to the cells that are strictly nearer to one site than to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DominanceId {
    pair: usize,
    side: usize,
}

impl DominanceId {
    #[inline]
    pub fn reversed(self) -> Self {
        Self { side: 1 - self.side, ..self }
    }
}

/// One sweep's own index into the shared cache, so that a look-up takes no lock.
#[derive(Clone, Debug)]
pub(crate) struct LocalCache<K> {
    /// All the work on the group at hand.
    pub work: Work,
    cache: Arc<DistanceCache<K>>,
    /// The maps that this sweep has used, by id.
    maps: Vec<(Site, Arc<SiteMap<K>>)>,
    map_ids: FxHashMap<Site, MapId>,
    pairs: Vec<Arc<DominanceRegions>>,
    /// The index in `pairs` for each two maps.
    pair_ids: FxHashMap<(MapId, MapId), usize>,
    /// Once the shared cache is full, the pairs from this index on are temporary.
    first_temporary: Option<usize>,
}

impl<K: Key> LocalCache<K> {
    pub fn new(cache: Arc<DistanceCache<K>>) -> Self {
        Self {
            work: Work::default(),
            cache,
            maps: Vec::new(),
            map_ids: FxHashMap::default(),
            pairs: Vec::new(),
            pair_ids: FxHashMap::default(),
            first_temporary: None,
        }
    }

    #[inline]
    pub fn tables(&self) -> &SpaceTables {
        &self.cache.tables
    }

    /// The id of the site's map, or `None` if it can have no map.
    #[inline]
    pub fn map_id(&mut self, site: Site, search: &mut SearchState) -> Option<MapId> {
        self.map_ids.get(&site).copied().or_else(|| self.add_map(site, search))
    }

    #[cold]
    fn add_map(&mut self, site: Site, search: &mut SearchState) -> Option<MapId> {
        let id = self.maps.len();
        self.maps.push((site, self.cache.map(site, search, &mut self.work)?));
        self.map_ids.insert(site, id);
        Some(id)
    }

    #[inline]
    pub fn map(&self, id: MapId) -> &SiteMap<K> {
        &self.maps[id].1
    }

    #[inline]
    pub fn nearer(&mut self, to: MapId, than: MapId) -> DominanceId {
        // A pair is stored with its sites in order, on which all sweeps agree.
        let side = usize::from(self.maps[to].0 > self.maps[than].0);
        let (first, second) = if side == 0 { (to, than) } else { (than, to) };
        let known = self.pair_ids.get(&(first, second)).copied();
        DominanceId { pair: known.unwrap_or_else(|| self.add_pair(first, second)), side }
    }

    #[cold]
    fn add_pair(&mut self, first: MapId, second: MapId) -> usize {
        let sites = [self.maps[first].0, self.maps[second].0];
        let is_full = self.first_temporary.is_some();
        let mut pair = self.cache.kept_pair(sites).unwrap_or_else(|| {
            let work = if is_full { &mut self.work.running } else { &mut self.work.setup };
            *work += prices::of_new_pair(to_f64(self.cache.tables.blocks()));
            Arc::new(
                self.map(first).dominance_regions(self.map(second), self.tables().instructions),
            )
        });
        let id = self.pairs.len();
        if !is_full && self.cache.keep_pair(sites, &mut pair) {
            self.pair_ids.insert((first, second), id);
        } else {
            self.first_temporary.get_or_insert(id);
        }
        self.pairs.push(pair);
        id
    }

    #[inline]
    pub fn cells(&self, nearer: DominanceId) -> &RangeBitSet {
        &self.pairs[nearer.pair][nearer.side]
    }

    /// Drops the pairs that the shared cache had no room for. No earlier [`DominanceId`] may be
    /// used after this.
    #[inline]
    pub fn drop_temporary_pairs(&mut self) {
        self.pairs.truncate(self.first_temporary.unwrap_or(usize::MAX));
    }
}
