//! The three goals. Each returns the best that it has when the work runs out, and fails only if it has nothing.

use super::branch::BranchAndBound;
use super::cover_search::find_cover;
use super::dominance::undominated;
use super::instance::{Instance, Objective, WORK_PER_DEMAND};
use super::swaps;
use super::table::DistanceTable;
use crate::limits::{Abort, MeterScope};
use crate::util::{Random, to_u32};

pub(super) struct Solution {
    /// Exactly k, sorted.
    pub sites: Vec<u32>,
    pub value: u128,
    pub bound: u128,
}

pub(super) fn least_total_time(
    table: &DistanceTable,
    k: usize,
    scope: &MeterScope<'_>,
) -> Result<Option<Solution>, Abort> {
    least_cost(Instance::new(table, k, Objective::TotalTime), scope)
}

pub(super) fn most_weight(
    table: &DistanceTable,
    k: usize,
    scope: &MeterScope<'_>,
) -> Result<Option<Solution>, Abort> {
    let all: u128 = table.demands.iter().map(|demand| u128::from(demand.weight)).sum();
    let missed = least_cost(Instance::new(table, k, Objective::MissedWeight), scope)?;
    Ok(missed.map(|Solution { sites, value, bound }| Solution {
        sites,
        value: all - value,
        bound: all - bound,
    }))
}

fn least_cost(instance: Instance<'_>, scope: &MeterScope<'_>) -> Result<Option<Solution>, Abort> {
    let cost_of = |sites: &[u32]| instance.serving_cost(sites, &mut 0);
    let mut sites = Vec::new();
    // If the work runs out, the steps below notice that too.
    let _ = swaps::improve(instance, &mut sites, scope);
    sites = completed(instance, &sites);
    if cost_of(&sites).is_none() {
        let Some(cover) = Covers::new(instance.table, sites, scope).first()? else {
            return Ok(None);
        };
        sites = cover;
    }
    let Some(start_cost) = cost_of(&sites) else { return Ok(None) };
    let mut search = BranchAndBound::new(instance, start_cost, scope);
    let _ = search.run();

    let sites = completed(instance, search.best.as_ref().unwrap_or(&sites));
    Ok(cost_of(&sites).map(|value| Solution {
        sites,
        value,
        bound: search.lower_bound().min(value),
    }))
}

/// `sites` with others up to k, sorted. More sites never do harm.
fn completed(instance: Instance<'_>, sites: &[u32]) -> Vec<u32> {
    let is_open = instance.open_flags(sites);
    let others = (0..to_u32(is_open.len())).filter(|&site| !is_open[site as usize]);
    let mut all: Vec<_> = sites.iter().copied().chain(others).take(instance.k).collect();
    all.sort_unstable();
    all
}

/// Bisects on the radius within which k sites can reach all demand. Some radii are much harder to decide than others,
/// so each gets a share of work, and the share grows until the two ends meet.
pub(super) fn least_last_tick(
    table: &DistanceTable,
    k: usize,
    scope: &MeterScope<'_>,
) -> Result<Option<Solution>, Abort> {
    let mut covers = Covers::new(table, (0..to_u32(k)).collect(), scope);
    let Some(mut sites) = covers.first()? else { return Ok(None) };
    let mut value = last_tick(table, &sites);
    let mut bound = last_tick(table, &(0..to_u32(table.site_count)).collect::<Vec<_>>());
    let mut lowest_to_try = bound;
    while bound < value {
        if lowest_to_try >= value {
            lowest_to_try = bound;
            covers.double_effort();
        }
        let radius = lowest_to_try.midpoint(value - 1);
        match covers.decide(radius) {
            Ok(Verdict::Covered) => {
                sites.clone_from(&covers.sites);
                value = last_tick(table, &sites);
            }
            Ok(Verdict::Impossible) => {
                bound = next_radius(table, radius);
                lowest_to_try = bound;
            }
            Ok(Verdict::Unknown) => lowest_to_try = next_radius(table, radius),
            Err(_) => break,
        }
    }
    Ok(Some(Solution { sites, value: value.into(), bound: bound.into() }))
}

/// Only for `sites` that reach all demand.
fn last_tick(table: &DistanceTable, sites: &[u32]) -> u64 {
    let is_open = Instance::new(table, sites.len(), Objective::TotalTime).open_flags(sites);
    let ticks = table.demands.iter().enumerate().filter_map(|(demand, own)| {
        let nearest = table.links(demand).iter().find(|link| is_open[link.site as usize]);
        nearest.map(|link| link.ticks).or(own.standing_tick)
    });
    ticks.max().unwrap_or(0)
}

/// The least radius above this one at which anything more is reached.
fn next_radius(table: &DistanceTable, radius: u64) -> u64 {
    let ticks = table.demands.iter().enumerate().filter_map(|(demand, own)| {
        let links = table.links(demand);
        let next = links.get(links.partition_point(|link| link.ticks <= radius));
        next.map(|link| link.ticks).or(own.standing_tick.filter(|&ticks| ticks > radius))
    });
    ticks.min().unwrap_or(u64::MAX)
}

enum Verdict {
    Covered,
    Impossible,
    Unknown,
}

/// Decides whether k sites can reach all demand within a radius.
struct Covers<'a> {
    table: &'a DistanceTable,
    scope: &'a MeterScope<'a>,
    /// The last cover that was found, or at first any k sites. They are sorted.
    sites: Vec<u32>,
    /// The work for the local search. Branch and bound gets twice as much.
    effort: u64,
    random: Random,
}

impl<'a> Covers<'a> {
    fn new(table: &'a DistanceTable, sites: Vec<u32>, scope: &'a MeterScope<'a>) -> Self {
        let effort =
            16 * (table.link_count() as u64 + WORK_PER_DEMAND * table.demands.len() as u64 + 1);
        Self { table, scope, sites, effort, random: Random::new(0) }
    }

    fn double_effort(&mut self) {
        self.effort = self.effort.saturating_mul(2);
    }

    /// Any sites that reach all demand.
    fn first(&mut self) -> Result<Option<Vec<u32>>, Abort> {
        loop {
            match self.decide(u64::MAX)? {
                Verdict::Covered => return Ok(Some(self.sites.clone())),
                Verdict::Impossible => return Ok(None),
                Verdict::Unknown => self.double_effort(),
            }
        }
    }

    /// The local search finds most covers, and only branch and bound can show that there is none.
    fn decide(&mut self, radius: u64) -> Result<Verdict, Abort> {
        let k = self.sites.len();
        let instance = Instance::new(self.table, k, Objective::SitesToCover { radius });
        let essential = undominated(instance, self.scope)?;
        let instance = Instance { only: Some(&essential), ..instance };
        let mut sites = self.sites.clone();
        if find_cover(instance, &mut sites, &mut self.random, &self.scope.part(self.effort))
            != Ok(true)
        {
            let part = self.scope.part(self.effort.saturating_mul(2));
            let mut search = BranchAndBound::new(instance, k as u128 + 1, &part);
            match (search.run(), search.best) {
                (_, Some(found)) => sites = found,
                (Ok(()), None) => return Ok(Verdict::Impossible),
                // Only the part's own work has run out, unless this fails too.
                (Err(_), None) => return self.scope.spend(0).map(|()| Verdict::Unknown),
            }
        }
        self.sites = completed(instance, &sites);
        Ok(Verdict::Covered)
    }
}
