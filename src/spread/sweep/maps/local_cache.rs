//! One sweep's own index into the shared cache, so that a look-up takes no lock.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cache::{DistanceCache, SpaceTables};
use super::key::Key;
use super::prices;
use super::range_bit_set::RangeBitSet;
use super::site_map::{DominanceRegions, Site, SiteMap};
use crate::spread::single::SearchState;
use crate::spread::sweep::work::Work;
use crate::util::to_f64;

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

#[derive(Clone, Debug)]
pub(crate) struct LocalCache<K> {
    /// All the work on the group at hand.
    pub work: Work,
    cache: Arc<DistanceCache<K>>,
    /// By id.
    maps: Vec<(Site, Arc<SiteMap<K>>)>,
    map_ids: FxHashMap<Site, MapId>,
    pairs: Vec<Arc<DominanceRegions>>,
    /// Indices into `pairs`.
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

    /// `None` if the site can have no map.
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

    /// Drops the pairs that the shared cache had no room for. No earlier [`DominanceId`] may be used after this.
    #[inline]
    pub fn drop_temporary_pairs(&mut self) {
        self.pairs.truncate(self.first_temporary.unwrap_or(usize::MAX));
    }
}
