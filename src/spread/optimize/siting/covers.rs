//! Decides whether k sites can reach all demand within a radius, which is the set cover problem.

use super::branch::BranchAndBound;
use super::greedy;
use super::instance::{Instance, Objective, WORK_PER_DEMAND};
use super::table::{DistanceTable, SiteLink};
use crate::limits::{Abort, MeterScope};
use crate::util::{sort_indices_by, to_u32};

pub(super) enum Verdict {
    Covered,
    Impossible,
    Unknown,
}

pub(super) struct Covers<'a> {
    table: &'a DistanceTable,
    scope: &'a MeterScope<'a>,
    /// The last cover that was found, or at first any k sites.
    pub sites: Vec<u32>,
    /// The work that one radius gets.
    effort: u64,
}

impl<'a> Covers<'a> {
    pub fn new(table: &'a DistanceTable, sites: Vec<u32>, scope: &'a MeterScope<'a>) -> Self {
        let effort =
            48 * (table.link_count() as u64 + WORK_PER_DEMAND * table.demands.len() as u64 + 1);
        Self { table, scope, sites, effort }
    }

    /// Fails if the work has run out.
    pub fn double_effort(&mut self) -> Result<(), Abort> {
        self.effort = self.effort.saturating_mul(2);
        self.scope.spend(0)
    }

    /// Any sites that reach all demand.
    pub fn first(&mut self) -> Result<Option<Vec<u32>>, Abort> {
        loop {
            match self.decide(u64::MAX) {
                Verdict::Covered => return Ok(Some(self.sites.clone())),
                Verdict::Impossible => return Ok(None),
                Verdict::Unknown => self.double_effort()?,
            }
        }
    }

    /// Searches with the present effort. If the work has run out, it tries only the greedy choice.
    pub fn decide(&mut self, radius: u64) -> Verdict {
        let k = self.sites.len();
        let instance = Instance::new(self.table, k, Objective::SitesToCover { radius });
        self.search(instance).unwrap_or_else(|_| {
            let sites = greedy::complete(instance, Vec::new(), self.scope);
            if instance.serving_cost(&sites, &mut 0).is_none() {
                return Verdict::Unknown;
            }
            self.sites = sites;
            Verdict::Covered
        })
    }

    fn search(&mut self, instance: Instance<'_>) -> Result<Verdict, Abort> {
        self.scope.spend(0)?;
        let essential = undominated(instance, self.scope)?;
        let instance = Instance { only: Some(&essential), ..instance };
        let part = self.scope.part(self.effort);
        let mut search = BranchAndBound::new(instance, instance.k as u128 + 1, &part);
        match (search.run(), search.best) {
            (_, Some(found)) => {
                self.sites = greedy::complete(instance, found, self.scope);
                Ok(Verdict::Covered)
            }
            (Ok(()), None) => Ok(Verdict::Impossible),
            // The share for this radius has run out, and perhaps all the work has.
            (Err(_), None) => self.scope.spend(0).map(|()| Verdict::Unknown),
        }
    }
}

/// The demands of a covering `instance` that need a site, and that no other one dominates.
///
/// If every site that reaches demand A also reaches demand B, then A *dominates* B: whatever covers
/// A covers B. On a map, most demands are dominated.
fn undominated(instance: Instance<'_>, scope: &MeterScope<'_>) -> Result<Vec<u32>, Abort> {
    let links_of = |demand: u32| instance.options(demand as usize).links;
    let needs_site = |&demand: &u32| instance.options(demand as usize).fallback.is_none();
    let mut demands: Vec<_> = (0..to_u32(instance.demand_count())).filter(needs_site).collect();
    // A demand can be dominated only by one with no more sites, and its own sites must hold that
    // one's nearest.
    sort_indices_by(&mut demands, |demand| links_of(demand).len() as u128);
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
                let is_shared = |link: &&SiteLink| reached_last[link.site as usize] == demand;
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
