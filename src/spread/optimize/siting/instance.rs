//! Each goal as the same problem: open at most k sites, and serve each demand at the least cost.

use super::table::{DistanceTable, SiteLink};

#[derive(Clone, Copy)]
pub(super) enum Objective {
    /// The sum of weight × ticks. All demand must be reached.
    TotalTime,
    /// The weight that is not reached.
    MissedWeight,
    /// The number of sites that reach all demand within so many ticks: set cover.
    SitesToCover { radius: u64 },
}

#[derive(Clone, Copy)]
pub(super) struct Instance<'a> {
    pub table: &'a DistanceTable,
    pub k: usize,
    pub objective: Objective,
    /// The demands that must be served, if not all of the table's.
    pub only: Option<&'a [u32]>,
}

/// The ways to serve one demand. Each cost is for one unit of its weight.
pub(super) struct ServiceOptions<'a> {
    pub weight: u32,
    /// These are sorted by cost, and each is cheaper than the fallback.
    pub links: &'a [SiteLink],
    /// The cost if none of those sites is open, unless that is not allowed.
    pub fallback: Option<u64>,
}

impl<'a> Instance<'a> {
    pub fn new(table: &'a DistanceTable, k: usize, objective: Objective) -> Self {
        Self { table, k, objective, only: None }
    }

    pub fn demand_count(self) -> usize {
        self.only.map_or(self.table.demands.len(), <[u32]>::len)
    }

    #[inline]
    pub fn options(self, demand: usize) -> ServiceOptions<'a> {
        let demand = self.only.map_or(demand, |only| only[demand] as usize);
        let own = self.table.demands[demand];
        let links = self.table.links(demand);
        let served = ServiceOptions { weight: own.weight, links: &[], fallback: Some(0) };
        match self.objective {
            Objective::TotalTime => ServiceOptions { links, fallback: own.standing_tick, ..served },
            Objective::MissedWeight if own.standing_tick.is_some() => served,
            Objective::MissedWeight => ServiceOptions { links, fallback: Some(1), ..served },
            Objective::SitesToCover { radius }
                if own.standing_tick.is_some_and(|ticks| ticks <= radius) =>
            {
                served
            }
            Objective::SitesToCover { radius } => {
                let near = links.partition_point(|link| link.ticks <= radius);
                ServiceOptions { weight: 1, links: &links[..near], fallback: None }
            }
        }
    }

    #[inline]
    pub fn cost(self, link: SiteLink) -> u64 {
        if matches!(self.objective, Objective::TotalTime) { link.ticks } else { 0 }
    }

    /// The cost of opening a site.
    pub fn opening_cost(self) -> u32 {
        matches!(self.objective, Objective::SitesToCover { .. }).into()
    }

    /// The cost of a demand that must be reached and is not. It outweighs all other costs together,
    /// unless that would take more than 64 bits.
    pub fn penalty(self) -> u64 {
        let dearest = (0..self.demand_count()).map(|demand| {
            let ServiceOptions { weight, links, fallback } = self.options(demand);
            let cost = fallback.or(links.last().map(|&link| self.cost(link)));
            cost.unwrap_or(0).saturating_mul(weight.into())
        });
        dearest.fold(1, u64::saturating_add)
    }

    pub fn open_flags(self, sites: &[u32]) -> Vec<bool> {
        let mut is_open = vec![false; self.table.site_count];
        for &site in sites {
            is_open[site as usize] = true;
        }
        is_open
    }

    /// The exact cost of serving all demand from `sites`, if they can. It fits, since there are
    /// fewer than 2^31 demands, weights are below 2^32 and ticks below 2^64.
    pub fn serving_cost(self, sites: &[u32], work: &mut u64) -> Option<u128> {
        let is_open = self.open_flags(sites);
        let mut total = 0;
        for demand in 0..self.demand_count() {
            let ServiceOptions { weight, links, fallback } = self.options(demand);
            let nearest = links.iter().position(|link| is_open[link.site as usize]);
            *work += WORK_PER_DEMAND + nearest.unwrap_or(links.len()) as u64;
            let cost = nearest.map(|at| self.cost(links[at])).or(fallback)?;
            total += u128::from(weight) * u128::from(cost);
        }
        Some(total)
    }
}

/// The work of finding a demand's links, where following one link is one unit.
pub(super) const WORK_PER_DEMAND: u64 = 12;
