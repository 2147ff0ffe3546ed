//! Lists of one colour that share all their sites but the last. Weights make every cell matter, so no
//! bound can help, and the least that a list can take is a pass over two maps.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::cache::Site;
use super::key;
use super::key::Key;
use super::local_cache::LocalCache;
use super::totals::GroupTotals;
use super::voronoi::VoronoiStack;
use crate::spread::single::SearchState;
use crate::spread::sweep::prices::maps;
use crate::spread::sweep::prices::price_f64;
use crate::util::to_u32;

/// `None` if one of the `last_sites` can have no map.
#[inline(always)]
pub(super) fn solve<K: Key>(
    last_sites: &[Site],
    stack: &mut VoronoiStack<K>,
    local: &mut LocalCache<K>,
    search: &mut SearchState,
    totals: &mut GroupTotals,
) -> Option<()> {
    stack.merge_keys(local);
    for (list, &last_site) in last_sites.iter().enumerate() {
        let number = local.number(last_site, search)?;
        let map = local.map(number);
        let cache = &*local.cache;
        let mut latest = K::default();
        for ((&prefix, own), &counted) in
            stack.keys().iter().zip(&map.keys).zip(&cache.planes.counted)
        {
            latest = latest.max(key::latest(&key::least(prefix, own), counted));
        }
        let area = if stack.reaches_like(map, local) {
            map.area
        } else {
            let either =
                stack.reach(local).iter().zip(&map.reach).map(|(prefix, own)| prefix | own);
            cache.planes.weigh(0, &either.collect::<Vec<_>>())
        };
        totals.give(list, 0, area);
        totals.settled.push(to_u32(area.cells));
        totals.weighted_times.push(cache.weighted_time(stack.keys(), &map.keys));
        totals
            .last_ticks
            .push(latest.into().checked_sub(1).map(|key| cache.packing.unpack(key).tick));
    }
    local.work += 2.0 * maps::BLOCK * price_f64(last_sites.len() * stack.keys().len());
    Some(())
}
