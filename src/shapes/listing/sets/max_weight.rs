//! The heaviest set, by a walk that passes over the nodes which cannot beat the best so far.

use itertools::Itertools;

use super::any_dfs::with_dfs;
use super::dfs::Dfs;
use super::engine::Listing;
use super::shard::Shard;
use super::tables::SearchTables;
use super::untried::UntriedSet;
use crate::limits::{Abort, MeterScope};
use crate::space::to_u32;

struct Best {
    weight: i64,
    cells: Vec<u32>,
    /// How early the walk met it. The first of equals wins, however the walk is split.
    node: u64,
}

/// At k, the most that k cells can weigh.
struct UpperBounds {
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
        scope: &MeterScope<'_>,
    ) -> Result<Option<(i64, Vec<u32>)>, Abort> {
        let tables = &self.tables;
        let problem = self.problem();
        let largest = problem
            .allowed_cells()
            .map(|cell| weights[cell])
            .k_largest_relaxed(problem.sizes.most.max(1));
        let mut bounds = UpperBounds { by_count: vec![0], peak: 0 };
        for (count, weight) in largest.enumerate() {
            bounds.by_count.push(bounds.by_count[count] + i64::from(weight));
            bounds.peak += usize::from(weight > 0);
        }
        let search = |shard| with_dfs!(&mut self.dfs(shard), dfs => search(dfs, tables, weights, &bounds, scope));
        let better = |a: Option<Best>, b| {
            a.into_iter().chain(b).min_by_key(|best| (-best.weight, best.node))
        };
        Ok(shard.in_parts(parts, search, better)?.map(|best| (best.weight, best.cells)))
    }
}

fn search<G: UntriedSet>(
    dfs: &mut Dfs<G>,
    tables: &SearchTables,
    weights: &[i32],
    bounds: &UpperBounds,
    scope: &MeterScope<'_>,
) -> Result<Option<Best>, Abort> {
    let sizes = tables.problem.sizes;
    let mut best = None;
    let mut most = i64::MIN;
    let mut steps = 0;
    // The weight of each prefix of the set.
    let mut sums = vec![0_i64];
    while dfs.advance(tables) {
        let depth = dfs.set.len();
        sums.truncate(std::mem::replace(&mut dfs.unchanged, depth) + 1);
        for place in sums.len() - 1..depth {
            sums.push(sums[place] + i64::from(weights[dfs.set[place]]));
        }
        let added = bounds.peak.clamp(sizes.least.saturating_sub(depth).max(1), sizes.most - depth);
        if sums[depth] + bounds.by_count[added] <= most {
            // Above the cut, all shards must walk the same nodes.
            dfs.open &= !dfs.owns_subtree();
        } else if dfs.has_leaf_batch(tables) {
            let set = &dfs.set;
            let node = dfs.dealt;
            dfs.untried_set.each_tip(tables, set, &dfs.quotas).for_each(|last| {
                let weight = sums[depth] + i64::from(weights[last]);
                if weight > most {
                    let cells = set.iter().copied().chain([last]).map(to_u32).collect();
                    most = weight;
                    best = Some(Best { weight, cells, node });
                    steps += depth as u64 / 4;
                }
            });
        }
        steps += tables.node_steps + dfs.take_steps();
        scope.spend_if_due(&mut steps)?;
    }
    scope.spend(steps)?;
    Ok(best)
}
