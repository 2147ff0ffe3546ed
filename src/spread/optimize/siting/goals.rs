//! The three goals. When the work runs out, each returns the best that it has, which is at least a
//! whole greedy choice. It fails only if no choice so far reaches all the demand that it must.

use super::branch::BranchAndBound;
use super::covers::{Covers, Verdict};
use super::greedy;
use super::instance::{Instance, Objective};
use super::table::DistanceTable;
use crate::limits::{Abort, MeterScope};
use crate::util::to_u32;

pub(super) struct Solution {
    /// There are exactly k, and they are sorted.
    pub sites: Vec<u32>,
    pub value: u128,
    pub bound: u128,
}

pub(super) fn least_total_time(
    table: &DistanceTable,
    k: usize,
    scope: &MeterScope<'_>,
) -> Result<Option<Solution>, Abort> {
    least_cost(Instance::new(table, k, Objective::TotalTime), 0, scope)
}

pub(super) fn most_weight(
    table: &DistanceTable,
    k: usize,
    scope: &MeterScope<'_>,
) -> Result<Option<Solution>, Abort> {
    let all: u128 = table.demands.iter().map(|demand| u128::from(demand.weight)).sum();
    let instance = Instance::new(table, k, Objective::MissedWeight);
    let missed = least_cost(instance, missed_without_overlap(instance), scope)?;
    Ok(missed.map(|Solution { sites, value, bound }| Solution {
        sites,
        value: all - value,
        bound: all - bound,
    }))
}

/// The weight that the k sites of most reach would miss if they shared no demand. No choice misses
/// less, and where sites are sparse, the greedy choice misses no more.
fn missed_without_overlap(instance: Instance<'_>) -> u128 {
    let mut reached = vec![0; instance.table.site_count];
    let mut missed = 0_u128;
    for options in (0..instance.demand_count()).map(|demand| instance.options(demand)) {
        let weight = u128::from(options.weight) * u128::from(options.fallback.unwrap_or(0));
        options.links.iter().for_each(|link| reached[link.site as usize] += weight);
        missed += weight;
    }
    reached.sort_unstable();
    missed.saturating_sub(reached.iter().rev().take(instance.k).sum())
}

/// No choice may cost less than `known_bound`.
fn least_cost(
    instance: Instance<'_>,
    known_bound: u128,
    scope: &MeterScope<'_>,
) -> Result<Option<Solution>, Abort> {
    let cost_of = |sites: &[u32]| instance.serving_cost(sites, &mut 0);
    let mut sites = greedy::complete(instance, Vec::new(), scope);
    if cost_of(&sites).is_none() {
        let Some(cover) = Covers::new(instance.table, sites, scope).first()? else {
            return Ok(None);
        };
        sites = cover;
    }
    let Some(start_cost) = cost_of(&sites) else { return Ok(None) };
    let mut search = BranchAndBound::new(instance, start_cost, scope);
    search.bound = known_bound;
    let _ = search.run();

    let sites = greedy::complete(instance, search.best.take().unwrap_or(sites), scope);
    Ok(cost_of(&sites).map(|value| Solution {
        sites,
        value,
        bound: search.lower_bound().min(value),
    }))
}

/// Bisects on the radius within which k sites can reach all demand. Some radii are much harder to
/// decide than others, so each gets a share of work, and the share grows until the two ends meet.
/// Once the work has run out, the bisection is finished with greedy choices.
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
            if covers.double_effort().is_err() {
                break;
            }
            lowest_to_try = bound;
        }
        let radius = lowest_to_try.midpoint(value - 1);
        match covers.decide(radius) {
            Verdict::Covered => {
                sites.clone_from(&covers.sites);
                value = last_tick(table, &sites);
            }
            Verdict::Impossible => {
                bound = next_radius(table, radius);
                lowest_to_try = bound;
            }
            Verdict::Unknown => lowest_to_try = next_radius(table, radius),
        }
    }
    Ok(Some(Solution { sites, value: value.into(), bound: bound.into() }))
}

/// The tick at which `sites` reach the last demand. They must reach all of it.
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
