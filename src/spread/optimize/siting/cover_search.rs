//! Looks for k sites that reach all demand within a radius, by local search with weights (Zhang,
//! Lü, Su, Li, Fang and Ma, "Vertex weighting-based tabu search for p-center problem", 2020).
//!
//! Each step picks a demand that is not reached, and makes the best swap that reaches it. If that
//! is no improvement, all the demands that are not reached become heavier, until some swap is.
//!
//! Branch and bound would find the same covers in the end, but on a map with many sites it can take
//! ten times the work or more.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::instance::{Instance, WORK_PER_DEMAND};
use crate::limits::{Abort, MeterScope};
use crate::util::{Groups, to_u32};

#[derive(Clone, Copy)]
struct DemandState {
    weight: i64,
    /// The open sites that reach it, and the XOR of their numbers, which is the site itself if
    /// there is only one.
    count: u32,
    sites: u32,
}

struct CoverSearch<'a> {
    instance: Instance<'a>,
    /// The demands that each site reaches.
    reach: Groups<u32>,
    demands: Vec<DemandState>,
    /// The demands that are not reached, and perhaps some that have been reached since.
    missed: Vec<u32>,
    /// An open site's score is the weight that only it reaches. Any other site's score is the
    /// missed weight that it would reach.
    scores: Vec<i64>,
    work: u64,
}

/// Changes the k `sites` until they cover all demand, and tells whether it got there within the
/// `scope`.
pub(super) fn find_cover(
    instance: Instance<'_>,
    sites: &mut [u32],
    random: &mut Xoshiro256PlusPlus,
    scope: &MeterScope<'_>,
) -> Result<bool, Abort> {
    let mut search = CoverSearch::new(instance);
    for &site in &*sites {
        search.open(site);
    }
    // The sites of the last swap sit out the next, or it could simply be undone.
    let mut tabu = [u32::MAX; 2];
    loop {
        search.missed.retain(|&demand| search.demands[demand as usize].count == 0);
        if search.missed.is_empty() {
            return Ok(true);
        }
        scope.spend(std::mem::take(&mut search.work) + search.missed.len() as u64)?;
        let demand = search.missed[random.random_range(..search.missed.len())] as usize;
        if sites.is_empty() || instance.options(demand).links.is_empty() {
            return Ok(false);
        }
        let Some((profit, position, site)) = search.best_swap(demand, sites, tabu, random) else {
            tabu = [u32::MAX; 2];
            continue;
        };
        tabu = [site, sites[position]];
        search.open(site);
        search.close(std::mem::replace(&mut sites[position], site));
        if profit <= 0 {
            search.raise_missed_weights();
        }
    }
}

impl<'a> CoverSearch<'a> {
    /// Starts with no site open.
    fn new(instance: Instance<'a>) -> Self {
        let needs_site = |&demand: &u32| instance.options(demand as usize).fallback.is_none();
        let missed: Vec<_> = (0..to_u32(instance.demand_count())).filter(needs_site).collect();
        let pairs = missed.iter().flat_map(|&demand| {
            let links = instance.options(demand as usize).links;
            links.iter().map(move |link| (link.site as usize, demand))
        });
        let reach = Groups::new(instance.table.site_count, pairs);
        let count = |site| i64::from(to_u32(reach.get(site).len()));
        Self {
            instance,
            demands: vec![DemandState { weight: 1, count: 0, sites: 0 }; instance.demand_count()],
            missed,
            scores: (0..instance.table.site_count).map(count).collect(),
            work: 4 * reach.item_count() as u64
                + 4 * WORK_PER_DEMAND * instance.demand_count() as u64,
            reach,
        }
    }

    /// Finds the best swap that reaches `demand`. Returns the profit, the position among the `open`
    /// sites, and the site to put there. Ties are broken at random.
    fn best_swap(
        &mut self,
        demand: usize,
        open: &[u32],
        tabu: [u32; 2],
        random: &mut Xoshiro256PlusPlus,
    ) -> Option<(i64, usize, u32)> {
        let mut best = None;
        let mut ties = 0_u32;
        let mut shared = vec![0; self.scores.len()];
        self.work += shared.len() as u64 / 4;
        let new_sites = self.instance.options(demand).links.iter().map(|link| link.site);
        for site in new_sites.filter(|site| !tabu.contains(site)) {
            let reach = self.reach.get(site as usize);
            for state in reach
                .iter()
                .map(|&other| self.demands[other as usize])
                .filter(|state| state.count == 1)
            {
                shared[state.sites as usize] += state.weight;
            }
            for (position, &old) in open.iter().enumerate() {
                let loss = self.scores[old as usize] - std::mem::take(&mut shared[old as usize]);
                let profit = self.scores[site as usize] - loss;
                let most = best.map_or(i64::MIN, |(most, _, _)| most);
                if profit >= most && !tabu.contains(&old) {
                    ties = if profit > most { 1 } else { ties + 1 };
                    if random.random_range(..ties) == 0 {
                        best = Some((profit, position, site));
                    }
                }
            }
            self.work += WORK_PER_DEMAND + (3 * reach.len() + 2 * open.len()) as u64;
        }
        best
    }

    fn open(&mut self, site: u32) {
        let mut alone = 0;
        for at in 0..self.reach.get(site as usize).len() {
            let demand = self.reach.get(site as usize)[at] as usize;
            let before = self.demands[demand];
            match before.count {
                0 => {
                    alone += before.weight;
                    self.add_to_scores(demand, -before.weight);
                }
                1 => self.scores[before.sites as usize] -= before.weight,
                _ => {}
            }
            self.demands[demand] =
                DemandState { count: before.count + 1, sites: before.sites ^ site, ..before };
        }
        self.scores[site as usize] = alone;
        self.work += 4 * self.reach.get(site as usize).len() as u64;
    }

    fn close(&mut self, site: u32) {
        self.missed.retain(|&demand| self.demands[demand as usize].count == 0);
        self.scores[site as usize] = 0;
        for at in 0..self.reach.get(site as usize).len() {
            let demand = self.reach.get(site as usize)[at];
            let state = &mut self.demands[demand as usize];
            state.count -= 1;
            state.sites ^= site;
            let weight = state.weight;
            match state.count {
                0 => {
                    self.missed.push(demand);
                    self.add_to_scores(demand as usize, weight);
                }
                1 => self.scores[state.sites as usize] += weight,
                _ => {}
            }
        }
        self.work += 4 * self.reach.get(site as usize).len() as u64;
    }

    fn raise_missed_weights(&mut self) {
        for at in 0..self.missed.len() {
            let demand = self.missed[at] as usize;
            self.demands[demand].weight += 1;
            self.add_to_scores(demand, 1);
        }
    }

    /// Changes the score of every site that reaches `demand`.
    fn add_to_scores(&mut self, demand: usize, change: i64) {
        let links = self.instance.options(demand).links;
        for link in links {
            self.scores[link.site as usize] += change;
        }
        self.work += 2 * WORK_PER_DEMAND + links.len() as u64;
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rand::SeedableRng;

    use super::super::instance::Objective;
    use super::super::table::DistanceTable;
    use super::*;

    fn missed_weight(search: &CoverSearch<'_>, open: &[u32]) -> i64 {
        let is_missed = |&demand: &usize| {
            let options = search.instance.options(demand);
            options.fallback.is_none()
                && options.links.iter().all(|link| !open.contains(&{ link.site }))
        };
        (0..search.demands.len())
            .filter(is_missed)
            .map(|demand| search.demands[demand].weight)
            .sum()
    }

    /// Branch and bound finds the covers that this search misses, so no answer shows a fault here.
    #[test]
    fn the_kept_scores_give_the_best_swap() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        for seed in 0..10 {
            let table = DistanceTable::random(24, 60, seed);
            let instance = Instance::new(&table, 3, Objective::SitesToCover { radius: 30 });
            let mut search = CoverSearch::new(instance);
            let mut open = [0, 1, 2];
            for site in open {
                search.open(site);
            }
            for _ in 0..30 {
                search.missed.retain(|&demand| search.demands[demand as usize].count == 0);
                let before = missed_weight(&search, &open);
                search.raise_missed_weights();
                let missed = missed_weight(&search, &open);
                assert_eq!(Ok(missed - before), search.missed.len().try_into());

                let demand = search.missed[random.random_range(..search.missed.len())] as usize;
                let (profit, position, site) =
                    search.best_swap(demand, &open, [u32::MAX; 2], &mut random).unwrap();
                let profit_of = |(position, site): (usize, u32)| {
                    let mut swapped = open;
                    swapped[position] = site;
                    missed - missed_weight(&search, &swapped)
                };
                let reaching = instance.options(demand).links.iter().map(|link| link.site);
                assert_eq!((0..3).cartesian_product(reaching).map(profit_of).max(), Some(profit));
                assert_eq!(profit_of((position, site)), profit);
                search.open(site);
                search.close(std::mem::replace(&mut open[position], site));
            }
        }
    }
}
