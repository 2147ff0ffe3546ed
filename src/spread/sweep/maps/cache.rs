//! The maps and the dominance regions that all sweeps of one spread share. They are added until
//! their share of the memory limit is full, and are never changed or dropped.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::any::Any;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::key::{self, Key, KeyBlock};
use super::prices;
use super::tables::SpaceTables;
use crate::spread::single::{SearchState, Settings};
use crate::spread::sweep::backend::Instructions;
use crate::spread::sweep::batch::Site;
use crate::spread::sweep::work::{FRESH_BYTE, MemoryShares, RunSample, Work};
use crate::util::to_f64;

/// The bytes that a map or a pair takes beside its tables.
const ENTRY_BYTES: usize = 256;

/// The cells that are strictly nearer to the first of two sites, and those that are strictly nearer
/// to the second.
type DominanceRegions = [Vec<u64>; 2];
/// It is filled when it is first needed, with `None` if there is no room then.
type Kept<T> = OnceLock<Option<Box<T>>>;

/// The distances from one site.
#[derive(Debug)]
pub(super) struct SiteMap<K> {
    pub keys: Vec<KeyBlock<K>>,
    /// The cells that the site reaches, by block and by tile.
    pub reach: Vec<u64>,
    pub reach_by_tile: Vec<u64>,
    /// For each tile, the [`max_plus_one`](key::max_plus_one) of its counted cells.
    pub ends: Vec<K>,
    /// How many maps were made before it.
    number: usize,
    /// Its regions against each map up to itself, by that map's number. Reading them takes no lock.
    pairs: Kept<[Kept<DominanceRegions>]>,
}

/// What a map takes from the cache's memory.
pub(super) fn map_bytes<K: Key>(blocks: usize) -> usize {
    blocks * (65 * size_of::<K>() + 2 * size_of::<u64>()) + ENTRY_BYTES
}

/// Each is a [`SiteMap`] with the spread's type of key, or `None` if its times do not fit that.
type MapsBySite = FxHashMap<Site, Option<Arc<dyn Any + Send + Sync>>>;

#[derive(Debug)]
pub(crate) struct DistanceCache {
    pub(super) tables: SpaceTables,
    maps: Mutex<MapsBySite>,
    bytes: AtomicUsize,
    pub(super) pair_count: AtomicUsize,
}

impl DistanceCache {
    pub fn new(settings: &Settings, instructions: Instructions) -> Self {
        let tables = SpaceTables::new(settings, instructions);
        Self { tables, maps: Mutex::default(), bytes: 0.into(), pair_count: 0.into() }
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
        let room = MemoryShares::of(&self.tables.settings).maps_cache;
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
        let tables = &self.tables;
        let bytes = map_bytes::<K>(tables.blocks());
        if !self.reserve(bytes) {
            return None;
        }
        // Other threads go on while the map is made, and one of them may make it too.
        tables.run_from(site, search);
        work.setup +=
            RunSample::of_run(search, &tables.settings).work + prices::of_new_map(to_f64(bytes));
        let keys = search.label_slots(|time| tables.packing.pack(time), K::UNREACHED);
        let map = keys.map(|keys| SiteMap::new(keys, tables));

        let mut maps = self.maps();
        if maps.contains_key(&site) {
            self.bytes.fetch_sub(bytes, Relaxed);
        }
        let map = map.map(|map| Arc::new(SiteMap { number: maps.len(), ..map }) as _);
        maps.entry(site).or_insert(map).clone()?.downcast().ok()
    }

    /// Calls `visit` with the cells that are strictly nearer to the `first` site, and with those
    /// that are strictly nearer to the `second`.
    #[inline(always)]
    pub(super) fn with_dominance<K: Key>(
        &self,
        [first, second]: [&SiteMap<K>; 2],
        work: &mut Work,
        visit: impl FnOnce(&[u64], &[u64]),
    ) {
        let side = usize::from(first.number < second.number);
        let [later, earlier] = if side == 0 { [first, second] } else { [second, first] };
        let row = later.pairs.get().and_then(Option::as_deref);
        let temporary;
        let kept = row.and_then(|row| row[earlier.number].get()?.as_deref());
        let pair = if let Some(pair) = kept.or_else(|| self.keep_pair(later, earlier, work)) {
            pair
        } else {
            work.running += prices::of_new_pair(to_f64(later.keys.len()));
            temporary = later.dominance_regions(earlier, self.tables.instructions);
            &temporary
        };
        visit(&pair[side], &pair[1 - side]);
    }

    /// Makes the regions of two maps, if there is room to keep them.
    #[cold]
    fn keep_pair<'a, K: Key>(
        &self,
        later: &'a SiteMap<K>,
        earlier: &SiteMap<K>,
        work: &mut Work,
    ) -> Option<&'a DominanceRegions> {
        let row = later.pairs.get_or_init(|| {
            let bytes = (later.number + 1) * size_of::<Kept<DominanceRegions>>();
            work.setup += FRESH_BYTE * to_f64(bytes);
            self.reserve(bytes).then(|| vec![Kept::new(); later.number + 1].into())
        });
        let pair = row.as_ref()?[earlier.number].get_or_init(|| {
            self.reserve(2 * size_of_val(&later.reach[..]) + ENTRY_BYTES).then(|| {
                self.pair_count.fetch_add(1, Relaxed);
                work.setup += prices::of_new_pair(to_f64(later.keys.len()));
                Box::new(later.dominance_regions(earlier, self.tables.instructions))
            })
        });
        pair.as_deref()
    }
}

impl<K: Key> SiteMap<K> {
    fn new(keys: Vec<KeyBlock<K>>, tables: &SpaceTables) -> Self {
        let mut reach = vec![0; keys.len()];
        let mut reach_by_tile = reach.clone();
        let mut ends = vec![K::default(); keys.len()];
        K::vectorize(
            tables.instructions,
            #[inline(always)]
            || {
                for (index, block) in keys.iter().enumerate() {
                    let tile = tables.tile(&keys, index);
                    reach[index] = key::less_than_mask(block, &[K::UNREACHED; 64]);
                    reach_by_tile[index] = key::less_than_mask(&tile, &[K::UNREACHED; 64]);
                    ends[index] = key::max_plus_one(&tile, tables.counted_by_tile[index]);
                }
            },
        );
        Self { keys, reach, reach_by_tile, ends, number: 0, pairs: Kept::new() }
    }

    #[inline(never)]
    fn dominance_regions(&self, other: &Self, instructions: Instructions) -> DominanceRegions {
        let mut nearer = vec![0; self.keys.len()];
        let mut farther = vec![0; self.keys.len()];
        K::vectorize(
            instructions,
            #[inline(always)]
            || {
                for (block, (own, others)) in self.keys.iter().zip(&other.keys).enumerate() {
                    nearer[block] = key::less_than_mask(own, others);
                    farther[block] = key::less_than_mask(others, own);
                }
            },
        );
        [nearer, farther]
    }
}
