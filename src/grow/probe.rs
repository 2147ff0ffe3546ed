//! Estimating the work in the tree from random descents, after Knuth ("Estimating the efficiency of
//! backtrack programs", 1975): a node met with probability p stands for 1/p nodes.
//!
//! Each untried cell is kept or given up by the toss of a coin. No one bias finds the bulk of every
//! tree: small sets give up most cells, the more the higher the degree, and sets that nearly fill the
//! space hardly any. So the probes take turns with several, and p is the average over all of them.

use super::any_walker::{AnyWalker, with_walker};
use super::ground::Ground;
use super::root_odds::RootOdds;
use super::shard::Shard;
use super::tree::Tree;
use super::walker::Walker;
use crate::limits::{Halt, Stage, float, float64, scramble};

const COINS: usize = 10;
const ROUNDS: usize = 64;
const STEPS_PER_TOSS: u64 = 8;
/// No new round starts after this many steps.
const ENOUGH_STEPS: u64 = 1 << 21;
/// Past any work limit, so there is no need to know more.
const HOPELESS: f64 = 1e45;
/// Likewise, for the sum of a whole round or more.
const FAR_ENOUGH: f64 = 1e22;

/// The chance that each coin keeps one of the `untried` cells, with `room` for more in the set.
fn biases(untried: usize, room: usize) -> [f64; COINS] {
    let by_degree = |kept| (float(kept) / float(untried + 1)).min(0.5);
    [by_degree(1), by_degree(room), 0.1, 0.3, 0.45, 0.6, 0.75, 0.9, 0.99, 0.999]
}

pub(super) fn estimate_steps(tree: &Tree, stage: &Stage<'_>) -> Result<f64, Halt> {
    if tree.roots.is_empty() {
        return Ok(0.0);
    }
    let (odds, mut walker) =
        (RootOdds::new(tree, stage)?, AnyWalker::new(tree, Shard::WHOLE, None));
    let mut prober = Prober { tree, stage, tosses: 0, unbooked: 0, spent: 0 };
    let (mut steps, mut samples) = (0.0, 0);
    while samples < ROUNDS * COINS && prober.spent < ENOUGH_STEPS && steps < FAR_ENOUGH {
        for coin in 0..COINS {
            let (root, chance) = odds.pick(prober.toss());
            steps +=
                with_walker!(&mut walker, walker => prober.probe(walker, root, coin))? / chance;
            samples += 1;
            if steps >= HOPELESS {
                break;
            }
        }
    }
    Ok(steps / float(samples))
}

struct Prober<'a> {
    tree: &'a Tree,
    stage: &'a Stage<'a>,
    tosses: u64,
    unbooked: u64,
    spent: u64,
}

impl Prober<'_> {
    fn toss(&mut self) -> u64 {
        self.tosses += 1;
        scramble(self.tosses)
    }

    fn probe<G: Ground>(
        &mut self,
        walker: &mut Walker<G>,
        root: usize,
        coin: usize,
    ) -> Result<f64, Halt> {
        let (tree, sizes) = (self.tree, self.tree.problem.sizes);
        walker.plant(tree, root);
        let deepest = sizes.most.saturating_sub(if tree.problem.is_plain() { 2 } else { 1 });
        let (mut steps, mut odds) = (float64(tree.node_steps), [1.0; COINS]);
        while walker.set.len() < deepest
            && steps < HOPELESS
            && let Some(cell) = walker.take(tree)
        {
            let (admitted, size) = (walker.admits(tree, cell), walker.set.len() + 1);
            if admitted {
                let own = float64(tree.node_steps)
                    + walker.ground.likely_steps(tree, cell, size, size == deepest);
                steps += own * float(COINS) / odds.iter().sum::<f64>();
            }
            // No toss is spent where one side has nothing below it.
            let untried = walker.ground.untried();
            let mut keeps = admitted && size < deepest;
            if keeps && walker.can_give_up() && untried > 0 {
                let biases = biases(untried, deepest - size + 1);
                keeps = float64(self.toss()) < biases[coin] * float64(u64::MAX);
                for (odds, bias) in odds.iter_mut().zip(biases) {
                    *odds *= if keeps { bias } else { 1.0 - bias };
                }
            }
            if keeps {
                walker.descend(tree, cell);
            } else {
                walker.give_up(tree, cell);
            }
            self.book(STEPS_PER_TOSS + walker.take_steps())?;
        }
        Ok(steps)
    }

    fn book(&mut self, steps: u64) -> Result<(), Halt> {
        (self.spent, self.unbooked) = (self.spent + steps, self.unbooked + steps);
        self.stage.spend_if_due(&mut self.unbooked)
    }
}
