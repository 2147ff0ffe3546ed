//! Fills a choice up: opens the site that lowers the cost most, until k are open.
//!
//! A site's gain can only fall as others open. So the sites wait in a heap under the gains that
//! they once had, and only the one on top needs checking (Minoux, "Accelerated greedy algorithms
//! for maximizing submodular set functions", 1978). The gains themselves are kept exact: when a
//! demand is served more cheaply, only the sites that were nearer to it lose anything.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::instance::{Instance, WORK_PER_DEMAND};
use crate::limits::MeterScope;
use crate::util::{Groups, to_u32};

/// `sites` with others up to k, sorted. This takes only a few passes over the table, and so it is
/// finished even if the work runs out.
pub(super) fn complete(
    instance: Instance<'_>,
    mut sites: Vec<u32>,
    scope: &MeterScope<'_>,
) -> Vec<u32> {
    if sites.len() < instance.k {
        // If the work has run out, the caller learns of it at its next step.
        let _ = scope.spend(fill(instance, &mut sites));
    }
    sites.sort_unstable();
    sites
}

/// Returns the work that it did.
fn fill(instance: Instance<'_>, sites: &mut Vec<u32>) -> u64 {
    let is_open = instance.open_flags(sites);
    let penalty = instance.penalty();
    let demands = 0..instance.demand_count();
    let cost_of = |demand| {
        let options = instance.options(demand);
        let nearest = options.links.iter().find(|link| is_open[link.site as usize]);
        nearest.map_or(options.fallback.unwrap_or(penalty), |&link| instance.cost(link))
    };
    let mut costs: Vec<u64> = demands.clone().map(cost_of).collect();
    let cheaper = |demand: usize, cost: u64| {
        let options = instance.options(demand);
        let count = options.links.partition_point(|&link| instance.cost(link) < cost);
        (u128::from(options.weight), &options.links[..count])
    };

    let mut gains = vec![0; is_open.len()];
    for (demand, &cost) in costs.iter().enumerate() {
        let (weight, links) = cheaper(demand, cost);
        for &link in links {
            gains[link.site as usize] += weight * u128::from(cost - instance.cost(link));
        }
    }
    let pairs = demands.flat_map(|demand| {
        let (_, links) = cheaper(demand, costs[demand]);
        links.iter().map(move |link| (link.site as usize, to_u32(demand)))
    });
    let demands_by_site = Groups::new(gains.len(), pairs);
    let mut work = 4 * WORK_PER_DEMAND * costs.len() as u64;
    work += 3 * demands_by_site.item_count() as u64;

    let closed = (0..gains.len()).filter(|&site| !is_open[site]);
    let mut heap: BinaryHeap<_> = closed.map(|site| (gains[site], Reverse(site))).collect();
    while sites.len() < instance.k
        && let Some((gain, Reverse(site))) = heap.pop()
    {
        work += 2 * WORK_PER_DEMAND;
        if gain > gains[site] {
            heap.push((gains[site], Reverse(site)));
            continue;
        }
        sites.push(to_u32(site));
        for demand in demands_by_site.get(site).iter().map(|&demand| demand as usize) {
            let (weight, links) = cheaper(demand, costs[demand]);
            work += WORK_PER_DEMAND + links.len() as u64;
            let Some(&own) = links.iter().find(|link| link.site as usize == site) else { continue };
            let before = std::mem::replace(&mut costs[demand], instance.cost(own));
            for &link in links {
                let saved = before - instance.cost(link).max(costs[demand]);
                gains[link.site as usize] -= weight * u128::from(saved);
            }
        }
    }
    work
}
