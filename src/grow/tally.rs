//! Counting by a walk that leaves the last levels to the ground where it can.

use super::any_walker::{AnyWalker, with_walker};
use super::ground::Ground;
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
    let (mut totals, mut steps) = (vec![0_u64; sizes.most + 1], 0);
    while walker.advance(tree) {
        let depth = walker.set.len();
        if walker.has_family(tree) {
            totals[depth + 1] += walker.ground.count_tips(tree, &walker.set, &walker.quotas);
        }
        if walker.can_count_below(tree) {
            steps += tree.node_steps * walker.ground.count_below(tree, &mut totals[depth + 2..]);
            walker.open = false;
        }
        steps += tree.node_steps + walker.take_steps();
        stage.spend_if_due(&mut steps)?;
    }
    stage.spend(steps)?;
    totals.iter_mut().take(sizes.least).filter(|total| **total > 0).for_each(|total| *total = 0);
    Ok(totals)
}
