//! Counting by a walk that leaves the last levels to the ground where it can.

use super::any_walker::{AnyWalker, with_walker};
use super::ground::Ground;
use super::harvest::Harvest;
use super::tree::Tree;
use super::walker::Walker;
use crate::limits::{Halt, Stage};

/// The walker's remaining sets by size. No walk lives to count 2^64 of them.
pub(crate) fn tally(
    walker: &mut AnyWalker,
    tree: &Tree,
    stage: &Stage<'_>,
) -> Result<Vec<u64>, Halt> {
    with_walker!(walker, walker => tally_with(walker, tree, stage))
}

fn tally_with<G: Ground>(
    walker: &mut Walker<G>,
    tree: &Tree,
    stage: &Stage<'_>,
) -> Result<Vec<u64>, Halt> {
    let sizes = tree.problem.sizes;
    let mut tally =
        Tally { totals: vec![0; sizes.most + 1], steps: 0, node_steps: tree.node_steps, stage };
    while walker.advance(tree) {
        let depth = walker.set.len();
        if !tree.problem.is_plain() {
            walker.gather(tree, &mut tally)?;
        } else if walker.has_family(tree) {
            tally.totals[depth + 1] += walker.ground.untried() as u64;
        }
        if walker.can_count_below(tree) {
            let nodes = walker.ground.count_below(tree, &mut tally.totals[depth + 2..]);
            tally.steps += tree.node_steps * nodes;
            walker.open = false;
        }
        tally.steps += tree.node_steps + walker.take_steps();
        stage.spend_if_due(&mut tally.steps)?;
    }
    let Tally { mut totals, steps, .. } = tally;
    stage.spend(steps)?;
    totals.iter_mut().take(sizes.least).filter(|total| **total > 0).for_each(|total| *total = 0);
    Ok(totals)
}

struct Tally<'a> {
    totals: Vec<u64>,
    steps: u64,
    node_steps: u64,
    stage: &'a Stage<'a>,
}

impl Harvest for Tally<'_> {
    type Stop = Halt;

    #[inline]
    fn hold(&mut self, _: usize, _: usize) {}

    #[inline]
    fn family(&mut self, depth: usize, tips: impl Iterator<Item = usize>) {
        self.totals[depth + 1] += tips.count() as u64;
    }

    #[inline]
    fn book(&mut self, ground: &mut impl Ground) -> Result<(), Halt> {
        self.steps += self.node_steps + ground.take_steps();
        self.stage.spend_if_due(&mut self.steps)
    }
}
