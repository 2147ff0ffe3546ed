//! The maps and the dominance regions that all sweeps of one spread share. They are added until their share of the
//! memory limit is full, and are never changed or dropped.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::key::{Key, KeyBlock, Packing};
use super::prices;
use super::site_map::{DominanceRegions, Site, SiteMap};
use super::tiles::Tiling;
use super::weight_planes::WeightPlanes;
use crate::spread::seed::{Seed, SeedKind};
use crate::spread::single::{SearchState, Settings};
use crate::spread::sweep::backend::Instructions;
use crate::spread::sweep::work::{MemoryShares, RunSample, Work};
use crate::util::to_f64;

/// For the table entries of a map or a pair: those here, and those in a sweep's local cache.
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

/// What follows from the settings alone.
#[derive(Debug)]
pub(crate) struct SpaceTables {
    pub settings: Settings,
    pub instructions: Instructions,
    pub packing: Packing,
    pub planes: WeightPlanes,
    pub tiling: Tiling,
    /// Sorted.
    pub common_colors: Vec<usize>,
    /// The counted cells that are not common walls.
    pub open_cells: usize,
}

#[derive(Debug, Default)]
struct CacheInner<K> {
    /// `None` for a site whose times do not fit the keys.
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

impl SpaceTables {
    fn new(settings: &Settings, instructions: Instructions) -> Self {
        let walls = settings.common.iter().filter(|seed| seed.kind == SeedKind::Wall);
        let mut walls: Vec<u32> = walls.map(|seed| seed.cell).collect();
        walls.sort_unstable();
        walls.dedup();
        let mut common_colors: Vec<usize> =
            settings.common.iter().filter_map(Seed::color).collect();
        common_colors.sort_unstable();
        common_colors.dedup();
        let has_free_steps = settings.costs.as_ref().is_some_and(|costs| costs.has_free_steps);
        let zero_cost_bits =
            if has_free_steps { usize::BITS - settings.cells.leading_zeros() } else { 0 };
        let planes = WeightPlanes::new(settings, instructions);
        Self {
            settings: settings.clone(),
            instructions,
            packing: Packing { zero_cost_bits },
            tiling: Tiling::new(&settings.layout, &planes.counted),
            planes,
            common_colors,
            open_cells: settings.scope.cells - settings.scope.counted_among(&walls).count(),
        }
    }

    #[inline]
    pub fn blocks(&self) -> usize {
        self.planes.counted.len()
    }

    /// Spreads from the `site` alone, among the common walls.
    fn run_from(&self, site: Site, search: &mut SearchState) {
        let settings = &self.settings;
        if let Some(color) = site.common_index().map(|index| self.common_colors[index]) {
            let sources = settings.common.iter().filter(|seed| seed.color() == Some(color));
            search.run_among_walls(settings, sources);
        } else {
            search.run_among_walls(settings, &[Seed::source_at(site.slot, 0, site.start)]);
        }
    }

    /// Weight × tick, summed over all cells, each at the lower of its two keys.
    pub fn weighted_time<K: Key>(&self, first: &[KeyBlock<K>], second: &[KeyBlock<K>]) -> u128 {
        let weights = self.planes.weights.as_flattened();
        let shift = self.packing.zero_cost_bits;
        let cells = first.as_flattened().iter().zip(second.as_flattened()).zip(weights);
        let tick = move |key: K| {
            if key == K::UNREACHED { K::default() } else { key.shifted(shift) }.into()
        };
        let may_overflow = K::UNREACHED.into().checked_mul(self.planes.total_weight).is_none();
        if may_overflow {
            return cells
                .map(|((&a, &b), &weight)| u128::from(tick(a.min(b))) * u128::from(weight))
                .sum();
        }
        K::vectorize(
            self.instructions,
            #[inline(always)]
            move || {
                let mut sum = 0;
                for ((&a, &b), &weight) in cells {
                    sum += tick(a.min(b)) * u64::from(weight);
                }
                sum.into()
            },
        )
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

    /// Keeps `pair` if there is room, and tells whether there was. If another thread has kept the same pair
    /// meanwhile, `pair` becomes that one.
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
