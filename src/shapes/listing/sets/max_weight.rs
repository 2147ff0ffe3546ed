//! The heaviest set, by branch and bound. A node is skipped if its weight, plus that of the heaviest cells of the
//! whole space that it still has room for, cannot beat the best set so far.

use itertools::Itertools;

use super::dfs::{Dfs, with_dfs};
use super::engine::SetListing;
use super::shard::Shard;
use super::tables::SearchTables;
use super::untried::UntriedSet;
use crate::limits::{Abort, MeterScope};
use crate::shapes::problem::WeightedSet;
use crate::util::to_u32;

struct Best {
    set: WeightedSet,
    /// The number of its node. Among equal weights the earliest wins, however threads split the search.
    node: u64,
}

struct UpperBounds {
    /// At index k, the most that k cells can weigh.
    by_count: Vec<i64>,
    /// The count at which that is greatest.
    peak: usize,
}

impl SetListing {
    /// The heaviest set of `shard`, which threads may split into `sub_shards`.
    pub fn heaviest(
        &self,
        weights: &[i32],
        shard: Shard,
        sub_shards: usize,
        scope: &MeterScope<'_>,
    ) -> Result<Option<WeightedSet>, Abort> {
        self.memory_beyond_search(shard, scope)?;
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
            a.into_iter().chain(b).min_by_key(|best| (-best.set.weight, best.node))
        };
        Ok(shard.map_reduce(sub_shards, search, better)?.map(|best| best.set))
    }
}

fn search<U: UntriedSet>(
    dfs: &mut Dfs<U>,
    tables: &SearchTables,
    weights: &[i32],
    bounds: &UpperBounds,
    scope: &MeterScope<'_>,
) -> Result<Option<Best>, Abort> {
    let sizes = tables.problem.sizes;
    let mut best = None;
    let mut most = i64::MIN;
    let mut work = 0;
    // The weight of each prefix of the set.
    let mut sums = vec![0_i64];
    while dfs.advance(tables) {
        let depth = dfs.set.len();
        sums.truncate(dfs.take_unchanged() + 1);
        for index in sums.len() - 1..depth {
            sums.push(sums[index] + i64::from(weights[dfs.set[index]]));
        }
        let added = bounds.peak.clamp(sizes.least.saturating_sub(depth).max(1), sizes.most - depth);
        if sums[depth] + bounds.by_count[added] <= most {
            // Above the split level, all shards must walk the same nodes, or their numbers would differ.
            dfs.visits_children &= !dfs.owns_subtree();
        } else if dfs.has_leaf_batch(tables) {
            let node = dfs.assigned;
            let (set, last_cells) = dfs.last_cells(tables);
            last_cells.for_each(|last| {
                let weight = sums[depth] + i64::from(weights[last]);
                if weight > most {
                    let cells = set.iter().copied().chain([last]).map(to_u32).collect();
                    most = weight;
                    best = Some(Best { set: WeightedSet { weight, cells }, node });
                    work += depth as u64 / 4;
                }
            });
        }
        work += tables.node_work + dfs.take_work();
        scope.spend_if_due(&mut work)?;
    }
    scope.spend(work)?;
    Ok(best)
}
