//! Estimating the size of the tree from random descents, after Knuth ("Estimating the efficiency of
//! backtrack programs", 1975): a node met with probability p stands for 1/p nodes.
//!
//! Each untried cell is kept or given up by the toss of a coin. No one bias finds the bulk of every
//! tree: small sets give up most cells, and sets that nearly fill the space hardly any. So the probes
//! take turns with several, and p is the average over all of them.

use super::any_walker::with_walker;
use super::ground::Ground;
use super::tally::node_steps;
use super::walker::Walker;
use super::{AnyWalker, Shard, Tree};
use crate::limits::{float, float64, scramble};

const BIASES: [f64; 8] = [0.1, 0.3, 0.45, 0.6, 0.75, 0.9, 0.99, 0.999];
const ROUNDS: usize = 64;
/// No new round starts after this many tosses.
const ENOUGH_TOSSES: u64 = 1 << 18;
/// Past any work limit, so there is no need to know more.
const HOPELESS: f64 = 1e45;

impl Tree {
    #[cfg(feature = "_switches")]
    pub fn assume_steps(&self, steps: f64) {
        self.steps.get_or_init(|| steps);
    }

    /// The steps that counting all sets by listing is likely to take.
    pub fn steps(&self) -> f64 {
        *self.steps.get_or_init(|| estimate_steps(self))
    }
}

fn estimate_steps(tree: &Tree) -> f64 {
    if tree.roots.is_empty() {
        return 0.0;
    }
    let mut walker = AnyWalker::new(tree, Shard::WHOLE);
    let (mut nodes, mut probes, mut tosses) = (0.0, 0, 0);
    while probes < ROUNDS * BIASES.len() && tosses < ENOUGH_TOSSES && nodes < HOPELESS {
        for bias in BIASES {
            nodes += with_walker!(&mut walker, walker => probe(walker, tree, bias, &mut tosses));
            probes += 1;
        }
    }
    nodes / float(probes) * float(tree.roots.len()) * float64(node_steps(tree))
}

fn probe<G: Ground>(walker: &mut Walker<G>, tree: &Tree, bias: f64, tosses: &mut u64) -> f64 {
    let mut toss = || {
        *tosses += 1;
        scramble(*tosses)
    };
    walker.plant(tree, usize::try_from(toss() % tree.roots.len() as u64).unwrap_or(0));
    let deepest =
        tree.problem.sizes.most.saturating_sub(if tree.problem.is_plain() { 2 } else { 1 });
    let (mut nodes, mut odds) = (1.0, [1.0; BIASES.len()]);
    while walker.set.len() < deepest
        && nodes < HOPELESS
        && let Some(cell) = walker.take(tree)
    {
        let wanted = float64(toss()) < bias * float64(u64::MAX);
        let admitted = walker.admits(tree, cell);
        if admitted {
            nodes += float(BIASES.len()) / odds.iter().sum::<f64>();
        }
        // No toss is spent where one side has nothing below it.
        let can_keep = admitted && walker.set.len() + 1 < deepest;
        let can_give_up = walker.can_give_up() && walker.ground.has_untried();
        if can_keep && can_give_up {
            for (odds, bias) in odds.iter_mut().zip(BIASES) {
                *odds *= if wanted { bias } else { 1.0 - bias };
            }
        }
        if can_keep && (wanted || !can_give_up) {
            walker.descend(tree, cell);
        } else {
            walker.give_up(tree, cell);
        }
    }
    nodes
}
