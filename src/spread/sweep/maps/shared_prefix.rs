//! Lists of one colour, with weights, that share all their sites but the last.
//!
//! Weights make every cell matter, so no bound can skip any. Each list takes a pass over two maps: the merged one of
//! the shared sites, and that of its last site.

use super::key::{self, Key};
use super::local_cache::LocalCache;
use super::prices;
use super::site_map::Site;
use super::totals::GroupTotals;
use super::voronoi::VoronoiStack;
use crate::spread::single::SearchState;
use crate::util::{to_f64, to_u32};

/// The `stack` holds the shared sites. Returns false if one of the `last_sites` can have no map.
pub(super) fn solve<K: Key>(
    last_sites: &[Site],
    stack: &mut VoronoiStack<K>,
    local: &mut LocalCache<K>,
    search: &mut SearchState,
    totals: &mut GroupTotals,
) -> bool {
    stack.merge_keys(local);
    for (list, &last_site) in last_sites.iter().enumerate() {
        let Some(id) = local.map_id(last_site, search) else { return false };
        let map = local.map(id);
        let tables = local.tables();
        let end = K::vectorize(
            tables.instructions,
            #[inline(always)]
            || {
                let mut end = K::default();
                for ((shared, own), &counted) in
                    stack.keys().iter().zip(&map.keys).zip(&tables.planes.counted)
                {
                    end = end.max(key::max_plus_one(&key::elementwise_min(shared, own), counted));
                }
                end
            },
        );
        let area = if stack.reaches_like(map, local) {
            map.area
        } else {
            let either =
                stack.reach(local).iter().zip(&map.reach).map(|(shared, own)| shared | own);
            tables.planes.area(0, &either.collect::<Vec<_>>())
        };
        totals.add(list, 0, area);
        totals.settled.push(to_u32(area.cells));
        totals.weighted_times.push(tables.weighted_time(stack.keys(), &map.keys));
        totals.last_ticks.push(tables.packing.last_tick(end));
    }
    local.work.running += 2.0 * prices::KEY_BLOCK * to_f64(last_sites.len() * stack.keys().len());
    true
}
