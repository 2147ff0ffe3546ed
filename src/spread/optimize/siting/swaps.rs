//! Improves a choice: swap an open site for a closed one while that lowers the cost.
//!
//! All swaps are priced in one pass, as in Resende and Werneck, "A fast swap-based local search
//! procedure for location problems" (2007). A demand matters only to the sites that are nearer than
//! its second nearest open one:
//!
//! ```text
//!   profit of a swap = gain of the new site − loss of the old one + extra, for the demands that move between the two
//! ```
//!
//! Costs are floats here, since the result is only a proposal.

use super::greedy;
use super::instance::{Instance, WORK_PER_DEMAND};
use super::table::SiteLink;
use crate::limits::{Abort, MeterScope};
use crate::util::{Groups, to_u32, u64_to_f64};

/// How one demand is served.
struct Service<'a> {
    weight: f64,
    /// The nearest open site, if there is one.
    site: Option<u32>,
    /// The costs from the nearest open site, and from the second nearest.
    first: f64,
    second: f64,
    /// The links before the second open site.
    nearer: &'a [SiteLink],
}

struct Swap {
    profit: f64,
    /// The position among the open sites, and the site to put there.
    position: usize,
    site: u32,
}

struct SwapSearch<'a> {
    instance: Instance<'a>,
    penalty: f64,
    is_open: Vec<bool>,
    services: Vec<Service<'a>>,
    gains: Vec<f64>,
    work: u64,
}

/// Fills `sites` up to k greedily, and improves them for as long as the work lasts.
pub(super) fn improve(
    instance: Instance<'_>,
    sites: &mut Vec<u32>,
    scope: &MeterScope<'_>,
) -> Result<(), Abort> {
    *sites = greedy::complete(instance, std::mem::take(sites), scope);
    scope.spend(0)?;
    let mut search = SwapSearch {
        instance,
        penalty: u64_to_f64(instance.penalty()),
        is_open: instance.open_flags(sites),
        services: Vec::with_capacity(instance.demand_count()),
        gains: vec![0.0; instance.table.site_count],
        work: 0,
    };
    let mut last_total = f64::INFINITY;
    loop {
        let total = search.serve_all();
        scope.spend(std::mem::take(&mut search.work))?;
        let Some(best_gain) = search.closed_site_of_most_gain() else { return Ok(()) };
        // Rounding could make a swap and its reverse both look good, so the total must fall too.
        let swap = search
            .best_swap(sites, best_gain)
            .filter(|swap| swap.profit > 0.0 && total < last_total);
        let Some(Swap { position, site, .. }) = swap else { return scope.spend(search.work) };
        search.is_open[sites[position] as usize] = false;
        search.is_open[site as usize] = true;
        sites[position] = site;
        last_total = total;
    }
}

impl SwapSearch<'_> {
    /// Finds the services and the gains, and returns the total cost.
    fn serve_all(&mut self) -> f64 {
        let instance = self.instance;
        let cost = |link: &SiteLink| u64_to_f64(instance.cost(*link));
        self.services.clear();
        self.gains.fill(0.0);
        let mut total = 0.0;
        for demand in 0..instance.demand_count() {
            let options = instance.options(demand);
            let links = options.links;
            let weight = f64::from(options.weight);
            let fallback = options.fallback.map_or(self.penalty, u64_to_f64);
            let next_open = |from: usize| {
                let found =
                    links.iter().skip(from).position(|link| self.is_open[link.site as usize]);
                found.map_or(links.len(), |offset| from + offset)
            };
            let nearest = next_open(0);
            let second = next_open(nearest + 1);
            let first = links.get(nearest).map_or(fallback, cost);
            for link in &links[..nearest] {
                self.gains[link.site as usize] += weight * (first - cost(link));
            }
            total += weight * first;
            self.services.push(Service {
                weight,
                site: links.get(nearest).map(|link| link.site),
                first,
                second: links.get(second).map_or(fallback, cost),
                nearer: &links[..second],
            });
            self.work += 3 * WORK_PER_DEMAND + (nearest + second) as u64;
        }
        self.work += 2 * self.gains.len() as u64;
        total
    }

    fn closed_site_of_most_gain(&self) -> Option<u32> {
        let closed = (0..self.gains.len()).rev().filter(|&site| !self.is_open[site]);
        closed.max_by(|&a, &b| self.gains[a].total_cmp(&self.gains[b])).map(to_u32)
    }

    /// The best replacement for an open site either shares demand with it, or is `best_gain`, the
    /// closed site that gains most.
    fn best_swap(&mut self, sites: &[u32], best_gain: u32) -> Option<Swap> {
        let services = &self.services;
        let served = (services.iter().zip(0_u32..))
            .filter(|(service, _)| service.first < service.second)
            .filter_map(|(service, demand)| Some((service.site? as usize, demand)));
        let by_site = Groups::new(self.gains.len(), served);
        let mut extras = vec![0.0; self.gains.len()];
        let mut with_extra = Vec::new();
        let mut best: Option<Swap> = None;
        for (position, &open) in sites.iter().enumerate() {
            let mut loss = 0.0;
            for service in
                by_site.get(open as usize).iter().map(|&demand| &services[demand as usize])
            {
                loss += service.weight * (service.second - service.first);
                for &link in service.nearer {
                    let cost = u64_to_f64(self.instance.cost(link)).max(service.first);
                    let extra = &mut extras[link.site as usize];
                    if *extra == 0.0 && cost < service.second {
                        with_extra.push(link.site);
                    }
                    *extra += service.weight * (service.second - cost);
                }
                self.work += 2 * WORK_PER_DEMAND + 2 * service.nearer.len() as u64;
            }
            for site in with_extra.drain(..).chain([best_gain]) {
                let profit =
                    self.gains[site as usize] + std::mem::take(&mut extras[site as usize]) - loss;
                if !self.is_open[site as usize]
                    && best.as_ref().is_none_or(|best| profit > best.profit)
                {
                    best = Some(Swap { profit, position, site });
                }
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::super::instance::Objective;
    use super::super::table::DistanceTable;
    use super::*;
    use crate::limits::{Engine, Meter};

    const SITES: u32 = 14;

    /// Opens the best site k times, and then makes the best swap while that helps. `None` if some
    /// choice on the way is a tie, which the fast search may break otherwise.
    fn plain_search(instance: Instance<'_>) -> Option<Vec<u32>> {
        let cost = |sites: &Vec<u32>| instance.serving_cost(sites, &mut 0);
        let mut sites = Vec::new();
        loop {
            let closed = (0..SITES).filter(|site| !sites.contains(site));
            let is_full = sites.len() == instance.k;
            let positions = if is_full { 0..sites.len() } else { sites.len()..sites.len() + 1 };
            let moves = closed.cartesian_product(positions).map(|(site, position)| {
                let mut moved = sites.clone();
                moved.resize(sites.len().max(position + 1), site);
                moved[position] = site;
                moved
            });
            let best = moves.min_set_by_key(cost);
            if is_full && cost(&best[0]) >= cost(&sites) {
                return Some(sites);
            }
            sites = best.into_iter().exactly_one().ok()?;
        }
    }

    /// The proof mends any poor choice, so no answer shows a fault here.
    #[test]
    fn it_makes_the_moves_of_a_plain_search() {
        let meter = Meter::unlimited();
        let mut compared = 0;
        for (seed, k) in (0..40).cartesian_product(1..=5) {
            let table = DistanceTable::random(SITES as usize, 40, seed);
            let instance = Instance::new(&table, k, Objective::TotalTime);
            let Some(expected) = plain_search(instance) else { continue };
            let mut sites = Vec::new();
            improve(instance, &mut sites, &meter.estimating(Engine::Other)).unwrap();
            assert!(sites.iter().sorted().eq(expected.iter().sorted()), "seed {seed}");
            compared += 1;
        }
        assert!(compared > 150, "{compared}");
    }
}
