//! Estimates the work in the search tree from random descents, by Knuth's method ("Estimating the efficiency of
//! backtrack programs", 1975): a node that a descent meets with probability p stands for 1/p nodes.
//!
//! A descent keeps or excludes each untried cell by a biased coin. No single bias finds the bulk of every tree.
//! Small sets exclude most cells, more so at a high degree, while sets that nearly fill the space exclude hardly
//! any. So the descents take turns among several biases, and p is the mean over all of them (multiple importance
//! sampling).

use super::dfs::{AnyDfs, Dfs, with_dfs};
use super::root_distribution::RootDistribution;
use super::shard::Shard;
use super::tables::SearchTables;
use super::untried::UntriedSet;
use crate::limits::{Abort, MeterScope};
use crate::util::{splitmix64, to_f64, u64_to_f64};

const BIASES: usize = 10;
const ROUNDS: usize = 64;
const WORK_PER_DECISION: u64 = 8;
/// No new round starts after this much work.
const ENOUGH_WORK: u64 = 1 << 21;
/// A descent stops at this estimate, which is far past any work limit.
const MAX_PROBE_ESTIMATE: f64 = 1e45;
/// No new round starts once the estimates add up to this, which is past any work limit too.
const MAX_TOTAL_ESTIMATE: f64 = 1e22;

/// For each bias, the chance to keep one of the `untried` cells, with `cells_left` for more in the set.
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
    let mut dfs = AnyDfs::new(tables, Shard::WHOLE, None);
    let mut estimator = KnuthEstimator { tables, scope, draws: 0, pending_work: 0, spent: 0 };
    let mut work = 0.0;
    let mut samples = 0;
    while samples < ROUNDS * BIASES && estimator.spent < ENOUGH_WORK && work < MAX_TOTAL_ESTIMATE {
        for bias_index in 0..BIASES {
            let (root, chance) = odds.pick(estimator.random());
            work += with_dfs!(&mut dfs, dfs => estimator.probe(dfs, root, bias_index))? / chance;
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
    draws: u64,
    pending_work: u64,
    spent: u64,
}

impl KnuthEstimator<'_> {
    fn random(&mut self) -> u64 {
        self.draws += 1;
        splitmix64(self.draws)
    }

    fn probe<U: UntriedSet>(
        &mut self,
        dfs: &mut Dfs<U>,
        root: usize,
        bias_index: usize,
    ) -> Result<f64, Abort> {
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
            let untried = dfs.untried.cells(dfs.node).count();
            if admitted {
                let own = u64_to_f64(tables.node_work)
                    + U::likely_work(tables, cell, untried, size, size == deepest);
                work += own * to_f64(BIASES) / odds.iter().sum::<f64>();
            }
            // Toss the coin only if both outcomes lead somewhere.
            let mut keeps = admitted && size < deepest;
            if keeps && dfs.exclusions_left > 0 && untried > 0 {
                let biases = biases(untried, deepest - size + 1);
                keeps = u64_to_f64(self.random()) < biases[bias_index] * u64_to_f64(u64::MAX);
                for (odds, bias) in odds.iter_mut().zip(biases) {
                    *odds *= if keeps { bias } else { 1.0 - bias };
                }
            }
            if keeps {
                dfs.descend(tables, cell);
            } else {
                dfs.exclude(tables, cell);
            }
            self.report_work(WORK_PER_DECISION + dfs.take_work())?;
        }
        Ok(work)
    }

    fn report_work(&mut self, work: u64) -> Result<(), Abort> {
        self.spent += work;
        self.pending_work += work;
        self.scope.spend_if_due(&mut self.pending_work)
    }
}
