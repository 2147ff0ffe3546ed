//! Importance sampling of the roots at which the estimator's descents start.
//!
//! A few roots can hold nearly all the sets, such as those in one room among corridors, and a uniform choice would
//! miss them. So the distribution is the mean of three: a uniform one, one that favours roots from which the space
//! branches quickly, and one that favours early roots of large components.

use super::tables::{Root, SearchTables};
use crate::limits::{Abort, MeterScope};
use crate::util::{to_f64, u64_to_f64};

/// Up to this many roots, uniform draws meet them all.
const FEW_ROOTS: usize = 64;
const MOST_ROUNDS: usize = 6;

pub(crate) struct RootDistribution {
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

    /// The root for a random number, and its chance.
    pub fn pick(&self, random: u64) -> (usize, f64) {
        let point = u64_to_f64(random) / u64_to_f64(u64::MAX);
        let root = self.running.partition_point(|&sum| sum < point).min(self.running.len() - 1);
        (root, self.running[root] - root.checked_sub(1).map_or(0.0, |before| self.running[before]))
    }
}

/// For each cell, a rough count of the small sets that start there: the short non-backtracking walks from it, each
/// weighted by a power of the degree of the cell where it ends.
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
