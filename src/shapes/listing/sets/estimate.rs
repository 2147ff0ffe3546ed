//! Estimating the work in the tree from random descents, after Knuth ("Estimating the efficiency of
//! backtrack programs", 1975): a node met with probability p stands for 1/p nodes.
//!
//! Each untried cell is kept or given up by the toss of a coin. No one bias finds the bulk of every
//! tree: small sets give up most cells, the more the higher the degree, and sets that nearly fill the
//! space hardly any. So the probes take turns with several, and p is the average over all of them.

use super::any_dfs::{AnyDfs, with_dfs};
use super::dfs::Dfs;
use super::root_distribution::RootDistribution;
use super::shard::Shard;
use super::tables::SearchTables;
use super::untried::UntriedSet;
use crate::limits::{Abort, MeterScope};
use crate::util::{splitmix64, to_f64, u64_to_f64};

const BIASES: usize = 10;
const ROUNDS: usize = 64;
const STEPS_PER_TOSS: u64 = 8;
/// No new round starts after this many steps.
const ENOUGH_STEPS: u64 = 1 << 21;
/// Past any work limit, so there is no need to know more.
const HOPELESS: f64 = 1e45;
/// Likewise, for the sum of a whole round or more.
const FAR_ENOUGH: f64 = 1e22;

/// The chance that each coin keeps one of the `untried` cells, with `room` for more in the set.
fn biases(untried: usize, room: usize) -> [f64; BIASES] {
    let by_degree = |kept| (to_f64(kept) / to_f64(untried + 1)).min(0.5);
    [by_degree(1), by_degree(room), 0.1, 0.3, 0.45, 0.6, 0.75, 0.9, 0.99, 0.999]
}

pub(super) fn estimate_steps(tables: &SearchTables, scope: &MeterScope<'_>) -> Result<f64, Abort> {
    if tables.roots.is_empty() {
        return Ok(0.0);
    }
    let odds = RootDistribution::new(tables, scope)?;
    let mut dfs = AnyDfs::new(tables, Shard::WHOLE, None);
    let mut estimator = KnuthEstimator { tables, scope, tosses: 0, unbooked: 0, spent: 0 };
    let mut steps = 0.0;
    let mut samples = 0;
    while samples < ROUNDS * BIASES && estimator.spent < ENOUGH_STEPS && steps < FAR_ENOUGH {
        for coin in 0..BIASES {
            let (root, chance) = odds.pick(estimator.toss());
            steps += with_dfs!(&mut dfs, dfs => estimator.probe(dfs, root, coin))? / chance;
            samples += 1;
            if steps >= HOPELESS {
                break;
            }
        }
    }
    Ok(steps / to_f64(samples))
}

struct KnuthEstimator<'a> {
    tables: &'a SearchTables,
    scope: &'a MeterScope<'a>,
    tosses: u64,
    unbooked: u64,
    spent: u64,
}

impl KnuthEstimator<'_> {
    fn toss(&mut self) -> u64 {
        self.tosses += 1;
        splitmix64(self.tosses)
    }

    fn probe<G: UntriedSet>(
        &mut self,
        dfs: &mut Dfs<G>,
        root: usize,
        coin: usize,
    ) -> Result<f64, Abort> {
        let tables = self.tables;
        let sizes = self.tables.problem.sizes;
        dfs.start_root(tables, root);
        let deepest = sizes.most.saturating_sub(if tables.problem.is_plain() { 2 } else { 1 });
        let mut steps = u64_to_f64(tables.node_steps);
        let mut odds = [1.0; BIASES];
        while dfs.set.len() < deepest
            && steps < HOPELESS
            && let Some(cell) = dfs.take(tables)
        {
            let admitted = dfs.admits(tables, cell);
            let size = dfs.set.len() + 1;
            if admitted {
                let own = u64_to_f64(tables.node_steps)
                    + dfs.untried_set.likely_steps(tables, cell, size, size == deepest);
                steps += own * to_f64(BIASES) / odds.iter().sum::<f64>();
            }
            // No toss is spent where one side has nothing below it.
            let untried = dfs.untried_set.untried();
            let mut keeps = admitted && size < deepest;
            if keeps && dfs.can_give_up() && untried > 0 {
                let biases = biases(untried, deepest - size + 1);
                keeps = u64_to_f64(self.toss()) < biases[coin] * u64_to_f64(u64::MAX);
                for (odds, bias) in odds.iter_mut().zip(biases) {
                    *odds *= if keeps { bias } else { 1.0 - bias };
                }
            }
            if keeps {
                dfs.descend(tables, cell);
            } else {
                dfs.give_up(tables, cell);
            }
            self.book(STEPS_PER_TOSS + dfs.take_steps())?;
        }
        Ok(steps)
    }

    fn book(&mut self, steps: u64) -> Result<(), Abort> {
        self.spent += steps;
        self.unbooked += steps;
        self.scope.spend_if_due(&mut self.unbooked)
    }
}
