//! The heaviest set, by a walk that passes over the nodes which cannot beat the best so far.

use itertools::Itertools;

use super::any_walker::with_walker;
use super::ground::Ground;
use super::listing::Listing;
use super::shard::Shard;
use super::tree::Tree;
use super::walker::Walker;
use crate::limits::{Halt, Stage};
use crate::space::narrow;

struct Best {
    weight: i64,
    cells: Vec<u32>,
    /// How early the walk met it. The first of equals wins, however the walk is split.
    node: u64,
}

/// At k, the most that k cells can weigh.
struct Ceilings {
    by_count: Vec<i64>,
    /// Where they stop rising.
    peak: usize,
}

impl Listing {
    /// The greatest weight in `shard`, and the cells of a set that has it.
    pub fn heaviest(
        &self,
        weights: &[i32],
        (shard, parts): (Shard, usize),
        stage: &Stage<'_>,
    ) -> Result<Option<(i64, Vec<u32>)>, Halt> {
        let (tree, problem) = (&self.tree, self.problem());
        let largest = problem
            .allowed_cells()
            .map(|cell| weights[cell])
            .k_largest_relaxed(problem.sizes.most.max(1));
        let mut ceilings = Ceilings { by_count: vec![0], peak: 0 };
        for (count, weight) in largest.enumerate() {
            ceilings.by_count.push(ceilings.by_count[count] + i64::from(weight));
            ceilings.peak += usize::from(weight > 0);
        }
        let search = |shard| with_walker!(&mut self.walker(shard), walker => search(walker, tree, weights, &ceilings, stage));
        let better = |a: Option<Best>, b| {
            a.into_iter().chain(b).min_by_key(|best| (-best.weight, best.node))
        };
        Ok(shard.in_parts(parts, search, better)?.map(|best| (best.weight, best.cells)))
    }
}

fn search<G: Ground>(
    walker: &mut Walker<G>,
    tree: &Tree,
    weights: &[i32],
    ceilings: &Ceilings,
    stage: &Stage<'_>,
) -> Result<Option<Best>, Halt> {
    let (sizes, mut best, mut most, mut steps) = (tree.problem.sizes, None, i64::MIN, 0);
    // The weight of each prefix of the set.
    let mut sums = vec![0_i64];
    while walker.advance(tree) {
        let depth = walker.set.len();
        sums.truncate(std::mem::replace(&mut walker.unchanged, depth) + 1);
        for place in sums.len() - 1..depth {
            sums.push(sums[place] + i64::from(weights[walker.set[place]]));
        }
        let added =
            ceilings.peak.clamp(sizes.least.saturating_sub(depth).max(1), sizes.most - depth);
        if sums[depth] + ceilings.by_count[added] <= most {
            // Above the cut, all shards must walk the same nodes.
            walker.open &= !walker.owns_subtree();
        } else if walker.has_family(tree) {
            let (set, node) = (&walker.set, walker.dealt);
            walker.ground.each_tip(tree, set, &walker.quotas).for_each(|tip| {
                let weight = sums[depth] + i64::from(weights[tip]);
                if weight > most {
                    let cells = set.iter().copied().chain([tip]).map(narrow).collect();
                    (most, best) = (weight, Some(Best { weight, cells, node }));
                    steps += depth as u64 / 4;
                }
            });
        }
        steps += tree.node_steps + walker.take_steps();
        stage.spend_if_due(&mut steps)?;
    }
    stage.spend(steps)?;
    Ok(best)
}
