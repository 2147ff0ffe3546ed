//! Estimates the work in the search tree from random descents, by Knuth's method ("Estimating the
//! efficiency of backtrack programs", 1975): a node that a descent meets with probability p stands
//! for 1/p nodes.
//!
//! A descent keeps or excludes each untried cell by a biased coin. No single bias finds the bulk of
//! every tree. Small sets exclude most cells, more so at a high degree, while sets that nearly fill
//! the space exclude hardly any. So the descents take turns among several biases, and p is the mean
//! over all of them (multiple importance sampling).

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::dfs::{Dfs, LOOKS_PER_WORK};
use super::shard::Shard;
use super::tables::{Root, SearchTables};
use super::untried::WINDOW_CELLS;
use crate::limits::{Abort, MeterScope};
use crate::util::{to_f64, u64_to_f64};

const BIASES: usize = 10;
const ROUNDS: usize = 64;
const WORK_PER_DECISION: u64 = 8;
/// No new round starts after this much work.
const ENOUGH_WORK: u64 = 1 << 21;
/// A descent stops at this estimate, which is far past any work limit.
const MAX_PROBE_ESTIMATE: f64 = 1e45;
/// No new round starts once the estimates add up to this, which is past any work limit too.
const MAX_TOTAL_ESTIMATE: f64 = 1e22;

/// The chance, under each bias, to keep one of the `untried` cells while the set has room for
/// `cells_left` more.
fn biases(untried: usize, cells_left: usize) -> [f64; BIASES] {
    let by_degree = |kept| (to_f64(kept) / to_f64(untried + 1)).min(0.5);
    [by_degree(1), by_degree(cells_left), 0.1, 0.3, 0.45, 0.6, 0.75, 0.9, 0.99, 0.999]
}

pub(super) fn estimate_set_work(
    tables: &SearchTables,
    scope: &MeterScope<'_>,
) -> Result<f64, Abort> {
    if tables.roots.is_empty() {
        return Ok(0.0);
    }
    let odds = RootDistribution::new(tables, scope)?;
    let mut dfs = Dfs::new(tables, Shard::WHOLE, None);
    let random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut estimator = KnuthEstimator { tables, scope, random, pending_work: 0, spent: 0 };
    let mut work = 0.0;
    let mut samples = 0;
    while samples < ROUNDS * BIASES && estimator.spent < ENOUGH_WORK && work < MAX_TOTAL_ESTIMATE {
        for bias_index in 0..BIASES {
            let (root, chance) = odds.pick(estimator.random.random());
            work += estimator.probe(&mut dfs, root, bias_index)? / chance;
            samples += 1;
            if work >= MAX_PROBE_ESTIMATE {
                break;
            }
        }
    }
    Ok(work / to_f64(samples))
}

struct KnuthEstimator<'a> {
    tables: &'a SearchTables,
    scope: &'a MeterScope<'a>,
    random: Xoshiro256PlusPlus,
    pending_work: u64,
    spent: u64,
}

impl KnuthEstimator<'_> {
    fn probe(&mut self, dfs: &mut Dfs, root: usize, bias_index: usize) -> Result<f64, Abort> {
        let tables = self.tables;
        let sizes = self.tables.problem.sizes;
        dfs.start_root(tables, root);
        let deepest = sizes.most.saturating_sub(if tables.problem.is_plain() { 2 } else { 1 });
        let mut work = u64_to_f64(tables.node_work);
        let mut odds = [1.0; BIASES];
        let deepest_in_memory = self.scope.memory() / tables.bytes_per_level();
        while dfs.set.len() < deepest.min(deepest_in_memory)
            && work < MAX_PROBE_ESTIMATE
            && let Some(cell) = dfs.pop_untried(tables)
        {
            let admitted = dfs.admits(tables, cell);
            let size = dfs.set.len() + 1;
            let untried = dfs.node.len();
            if admitted {
                let own = likely_work(tables, dfs, cell, size == deepest);
                work += own * to_f64(BIASES) / odds.iter().sum::<f64>();
            }
            // Toss the coin only if both outcomes lead somewhere.
            let mut keeps = admitted && size < deepest;
            if keeps && dfs.exclusions_left > 0 && untried > 0 {
                let biases = biases(untried, deepest - size + 1);
                keeps = self.random.random_bool(biases[bias_index]);
                for (odds, bias) in odds.iter_mut().zip(biases) {
                    *odds *= if keeps { bias } else { 1.0 - bias };
                }
            }
            if keeps {
                dfs.descend(tables, cell);
            } else {
                dfs.exclude(tables, cell);
            }
            let spent = WORK_PER_DECISION + std::mem::take(&mut dfs.work);
            self.spent += spent;
            self.pending_work += spent;
            self.scope.spend_if_due(&mut self.pending_work)?;
        }
        Ok(work)
    }
}

/// The work of the child that holds `cell`. `is_deepest` says that a count goes no further down.
fn likely_work(tables: &SearchTables, dfs: &Dfs, cell: usize, is_deepest: bool) -> f64 {
    let problem = &tables.problem;
    let (size, untried) = (dfs.set.len() + 1, dfs.node.len());
    let degree = problem.adjacency.arcs(cell).len();
    let in_reach = (problem.sizes.least + usize::try_from(dfs.exclusions_left).unwrap_or(0))
        .saturating_sub(size);
    let has_window = problem.sizes.most - size <= WINDOW_CELLS
        && in_reach.min(2 * untried.max(degree)) <= WINDOW_CELLS;
    if has_window && problem.complement.is_none() {
        return u64_to_f64(tables.node_work);
    }
    let looks = match problem.is_plain() {
        // Take this cell's degree for that of the untried cells, unless it is far above the mean.
        true if is_deepest => 2 * LOOKS_PER_WORK + degree.min(2 * tables.mean_degree),
        false if size + 1 >= problem.sizes.least => {
            // A check of the complement meets about a dozen cells for each last cell.
            let met = if problem.complement.is_some() { problem.allowed.len().min(12) } else { 0 };
            2 * problem.quotas.len() + met * tables.mean_degree * LOOKS_PER_WORK
        }
        _ => 0,
    };
    u64_to_f64(tables.node_work)
        + (to_f64(degree) + to_f64(untried + degree / 2) * to_f64(looks)) / to_f64(LOOKS_PER_WORK)
}

/// Up to this many roots, uniform draws meet them all.
const FEW_ROOTS: usize = 64;
const MOST_ROUNDS: usize = 6;

/// Importance sampling of the roots at which the estimator's descents start.
///
/// A few roots can hold nearly all the sets, such as those in one room among corridors, and a
/// uniform choice would miss them. So the distribution is the mean of three: a uniform one, one
/// that favours roots from which the space branches quickly, and one that favours early roots of
/// large components.
struct RootDistribution {
    /// The cumulative probabilities of the roots.
    running: Vec<f64>,
}

impl RootDistribution {
    pub fn new(tables: &SearchTables, scope: &MeterScope<'_>) -> Result<Self, Abort> {
        let roots = &tables.roots;
        let sizes = tables.problem.sizes;
        let branching =
            if roots.len() > FEW_ROOTS { branching(tables, scope)? } else { Vec::new() };
        let by_branching =
            |root: &Root| branching.get(root.cell as usize).map_or(1.0, |&ways| f64::from(ways));
        let by_reach = |root: &Root| {
            let reach = to_f64(sizes.most.min(root.exclusions_left as usize + sizes.least))
                / f64::from(root.earlier + 1);
            reach * reach
        };
        let all_branching: f64 = roots.iter().map(by_branching).sum();
        let all_reach: f64 = roots.iter().map(by_reach).sum();
        let uniform = 1.0 / to_f64(roots.len());
        let mut so_far = 0.0;
        let add = |root| {
            so_far +=
                (uniform + by_branching(root) / all_branching + by_reach(root) / all_reach) / 3.0;
            so_far
        };
        Ok(Self { running: roots.iter().map(add).collect() })
    }

    /// The root at a random `point` from 0 to 1, and its chance.
    pub fn pick(&self, point: f64) -> (usize, f64) {
        let root = self.running.partition_point(|&sum| sum < point).min(self.running.len() - 1);
        (root, self.running[root] - root.checked_sub(1).map_or(0.0, |before| self.running[before]))
    }
}

/// Roughly counts the small sets that start at each cell, as the short non-backtracking walks from
/// it, each weighted by a power of the degree of the cell where it ends.
fn branching(tables: &SearchTables, scope: &MeterScope<'_>) -> Result<Vec<f32>, Abort> {
    let problem = &tables.problem;
    let size = tables.problem.sizes.most;
    let degree = |cell| {
        f32::from(u16::try_from(problem.adjacency.arcs(cell).len().max(1)).unwrap_or(u16::MAX))
    };
    let forks = |cell| {
        if problem.allowed[cell] { (1..size.min(5)).map(|_| degree(cell)).product() } else { 0.0 }
    };
    let mut ways: Vec<f32> = (0..problem.allowed.len()).map(forks).collect();
    for _ in 0..MOST_ROUNDS.min(size.saturating_sub(3) / 2) {
        let onward: Vec<f32> =
            ways.iter().enumerate().map(|(cell, ways)| ways - ways / degree(cell)).collect();
        for cell in problem.allowed_cells() {
            let around: f32 =
                problem.adjacency.indices_around(cell).map(|other| onward[other]).sum();
            ways[cell] = ways[cell].max(around).min(1e28);
        }
        scope.spend((problem.allowed.len() + problem.adjacency.arc_count() / 4) as u64)?;
    }
    Ok(ways)
}
