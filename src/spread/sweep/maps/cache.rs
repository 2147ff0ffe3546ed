//! The maps that all sweeps of one spread share. They are added until their share of the memory
//! limit is full, and are never changed or dropped.

use std::any::Any;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::key::{Key, Packing, UNCOUNTED};
use super::prices;
use crate::spread::seed::{Seed, SeedKind};
use crate::spread::single::{SearchState, Settings};
use crate::spread::sweep::backend::Instructions;
use crate::spread::sweep::batch::Site;
use crate::spread::sweep::work::{MemoryShares, RunSample, Work};
use crate::util::to_f64;

/// The key of each slot in a run from one site.
pub(super) type SiteMap<K> = Vec<K>;

/// What a map takes from the cache's memory, with its entries in hash tables.
pub(super) fn map_bytes<K: Key>(blocks: usize) -> usize {
    64 * blocks * size_of::<K>() + 256
}

/// Each is a [`SiteMap`] with the spread's type of key, or `None` if its times do not fit that.
type MapsBySite = FxHashMap<Site, Option<Arc<dyn Any + Send + Sync>>>;

/// The maps, with all that follows from the settings alone.
#[derive(Debug)]
pub(crate) struct DistanceCache {
    pub settings: Settings,
    pub instructions: Instructions,
    pub packing: Packing,
    /// The colours of the common sources, sorted.
    pub common_colors: Vec<usize>,
    /// The counted cells that are not common walls.
    pub open_cells: usize,
    maps: Mutex<MapsBySite>,
    bytes: AtomicUsize,
}

impl DistanceCache {
    pub fn new(settings: &Settings, instructions: Instructions) -> Self {
        let walls = settings.common.iter().filter(|seed| seed.kind == SeedKind::Wall);
        let mut walls: Vec<u32> = walls.map(|seed| seed.cell).collect();
        walls.sort_unstable();
        walls.dedup();
        let mut common_colors: Vec<usize> =
            settings.common.iter().filter_map(Seed::color).collect();
        common_colors.sort_unstable();
        common_colors.dedup();
        Self {
            settings: settings.clone(),
            instructions,
            packing: Packing::new(settings),
            common_colors,
            open_cells: settings.scope.cells - settings.scope.counted_among(&walls).count(),
            maps: Mutex::default(),
            bytes: 0.into(),
        }
    }

    /// A map has a key for each slot, and is filled up to whole blocks of 64.
    #[inline]
    pub fn blocks(&self) -> usize {
        self.settings.layout.slots().div_ceil(64)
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

    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    pub fn has_map(&self, site: Site) -> bool {
        self.maps().contains_key(&site)
    }

    fn maps(&self) -> MutexGuard<'_, MapsBySite> {
        self.maps.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes so many `bytes` if there is room, and tells whether there was.
    fn reserve(&self, bytes: usize) -> bool {
        let room = MemoryShares::of(&self.settings).maps_cache;
        let add = |used: usize| used.checked_add(bytes).filter(|&sum| sum <= room);
        self.bytes.fetch_update(Relaxed, Relaxed, add).is_ok()
    }

    /// The map of `site`, unless there is no room for it or its times do not fit the keys.
    pub(super) fn map<K: Key>(
        &self,
        site: Site,
        search: &mut SearchState,
        work: &mut Work,
    ) -> Option<Arc<SiteMap<K>>> {
        if let Some(map) = self.maps().get(&site) {
            return map.clone()?.downcast().ok();
        }
        let bytes = map_bytes::<K>(self.blocks());
        if !self.reserve(bytes) {
            return None;
        }
        // Other threads go on while the map is made, and one of them may make it too.
        self.run_from(site, search);
        work.setup +=
            RunSample::of_run(search, &self.settings).work + prices::of_new_map(to_f64(bytes));
        let keys = search.label_slots(|time| self.packing.pack(time), K::UNREACHED);
        let map = keys.map(|mut keys: SiteMap<K>| {
            let is_counted = self.settings.scope.counted.as_deref().unwrap_or_default();
            for (key, _) in keys.iter_mut().zip(is_counted).filter(|(_, counts)| !**counts) {
                *key = *key | UNCOUNTED.into();
            }
            Arc::new(keys) as _
        });

        let mut maps = self.maps();
        if maps.contains_key(&site) {
            self.bytes.fetch_sub(bytes, Relaxed);
        }
        maps.entry(site).or_insert(map).clone()?.downcast().ok()
    }
}
