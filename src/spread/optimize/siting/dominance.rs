//! Leaves out the demands that any cover reaches anyway. On a map, that is most of them.
//!
//! If every site that reaches demand A also reaches demand B, then A *dominates* B: whatever covers A covers B.

use super::instance::{Instance, WORK_PER_DEMAND};
use crate::limits::{Abort, MeterScope};
use crate::util::{sort_cells_by, to_u32};

/// The demands of a covering `instance` that need a site, and that no other one dominates.
pub(super) fn undominated(
    instance: Instance<'_>,
    scope: &MeterScope<'_>,
) -> Result<Vec<u32>, Abort> {
    let links_of = |demand: u32| instance.options(demand as usize).links;
    let needs_site = |&demand: &u32| instance.options(demand as usize).fallback.is_none();
    let mut demands: Vec<_> = (0..to_u32(instance.demand_count())).filter(needs_site).collect();
    // A demand can be dominated only by one with no more sites, and its own sites must hold that one's nearest.
    sort_cells_by(&mut demands, |demand| links_of(demand).len() as u128);
    let mut kept_by_nearest = vec![Vec::new(); instance.table.site_count];
    let mut reached_last = vec![u32::MAX; instance.table.site_count];
    let mut kept = Vec::new();
    let mut work = 0;
    for demand in demands {
        let links = links_of(demand);
        let Some(nearest) = links.first() else { return Ok(vec![demand]) };
        for link in links {
            reached_last[link.site as usize] = demand;
        }
        let is_dominated = links.iter().flat_map(|link| &kept_by_nearest[link.site as usize]).any(
            |other: &&[_]| {
                let is_shared =
                    |link: &&super::table::Link| reached_last[link.site as usize] == demand;
                let shared = other.iter().rev().take_while(is_shared).count();
                work += 4 + shared as u64;
                shared == other.len()
            },
        );
        if !is_dominated {
            kept_by_nearest[nearest.site as usize].push(links);
            kept.push(demand);
        }
        work += 4 * WORK_PER_DEMAND + 2 * links.len() as u64;
        scope.spend_if_due(&mut work)?;
    }
    scope.spend(work).map(|()| kept)
}
