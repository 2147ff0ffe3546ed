//! Counts the sets of one problem by listing them, or finds the heaviest. A [`SetListing`] holds
//! the tables of those searches, and caches the estimate of the tree's size and the level at which
//! shards split it.

use std::sync::OnceLock;

use itertools::Itertools;

use super::complement::ComplementCheck;
use super::dfs::Dfs;
use super::estimate::estimate_set_work;
use super::recursive::Visitor;
use super::shard::{Shard, SplitLevel};
use super::tables::SearchTables;
use super::untried::Untried;
use crate::limits::{Abort, Engine, Meter, MeterScope};
use crate::shapes::problem::{SetProblem, WeightedSet};
use crate::util::{VEC_GROWTH, add_counts, saturating_u64, share_jobs, u64_to_f64};

#[derive(Debug)]
pub(crate) struct SetListing {
    pub tables: SearchTables,
    work: OnceLock<f64>,
    split_level: OnceLock<SplitLevel>,
}

impl SetListing {
    pub fn new(problem: SetProblem) -> Self {
        Self {
            tables: SearchTables::new(problem),
            work: OnceLock::new(),
            split_level: OnceLock::new(),
        }
    }

    pub fn problem(&self) -> &SetProblem {
        &self.tables.problem
    }

    #[cfg(feature = "_switches")]
    pub fn assume_work(&self, work: f64) {
        self.work.get_or_init(|| work);
    }

    /// The likely work of counting all sets by listing.
    pub fn work(&self, scope: &MeterScope<'_>) -> Result<f64, Abort> {
        if let Some(&work) = self.work.get() {
            return Ok(work);
        }
        let work = estimate_set_work(&self.tables, scope)?;
        Ok(*self.work.get_or_init(|| work))
    }

    /// The likely work, where no limit applies to the estimate.
    pub fn unmetered_work(&self) -> f64 {
        self.work(&Meter::unlimited().estimating(Engine::Listing)).unwrap_or(f64::INFINITY)
    }

    /// An upper bound on the memory of one search, with its results, that goes down to this
    /// `depth`.
    fn search_bytes(&self, depth: usize) -> usize {
        /// A search keeps a total, or a bound on the weight, for each size.
        const BYTES_PER_SIZE: usize = 32;
        let sizes = self.problem().sizes.most;
        let stack = depth.min(sizes).saturating_mul(self.tables.bytes_per_level());
        // The untried cells are in one list, and may be copied to that of the last cells.
        let untried =
            sizes.saturating_mul(self.tables.max_degree).min(self.problem().allowed_count);
        let lists = 2 * VEC_GROWTH * size_of::<u32>() * (untried + 1);
        let complement =
            self.tables.complement.as_ref().map_or(0, |_| ComplementCheck::BYTES_PER_CELL);
        let by_cell = (Untried::BYTES_PER_CELL + complement) * self.tables.root_order.len();
        stack.saturating_add(BYTES_PER_SIZE * sizes + lists + by_cell)
    }

    pub fn dfs(&self, shard: Shard) -> Dfs {
        let level = (shard != Shard::WHOLE).then(|| self.split_level().level);
        Dfs::new(&self.tables, shard, level)
    }

    /// The sets of `shard` by size.
    pub fn count(&self, shard: Shard, scope: &MeterScope<'_>) -> Result<Vec<u64>, Abort> {
        let mut totals = Vec::new();
        let count = |mut dfs| count_by_size(&mut dfs, &self.tables, scope);
        self.search(shard, scope, count, |more| add_counts(&mut totals, more))?;
        Ok(totals)
    }

    /// Does `work` on the search of `shard`, or on its parts if threads would gain, and hands the
    /// results to `merge` in any order.
    fn search<T>(
        &self,
        shard: Shard,
        scope: &MeterScope<'_>,
        work: impl Fn(Dfs) -> Result<T, Abort> + Sync,
        merge: impl FnMut(T) + Send,
    ) -> Result<(), Abort> {
        // Each level takes some work, so a short search stays shallow. But finding the split level
        // is not metered.
        let steps = if shard == Shard::WHOLE { scope.left() } else { u64::MAX };
        scope.memory_beyond(self.search_bytes(usize::try_from(steps).unwrap_or(usize::MAX)))?;
        let threads = scope.threads().min(scope.memory() / self.search_bytes(usize::MAX));
        let count = if threads > 1 { self.shard_count(scope.likely_work()) } else { 1 };
        let parts = (0..count).map(|index| shard.part(index, count));
        share_jobs(threads.min(count), parts, |part| work(self.dfs(part)), merge)
    }

    /// The first level that has enough nodes at or above it to make even shards, found by
    /// bisection. Corridors and lone cells add a few nodes each with almost nothing below them, so
    /// a large job needs more nodes than that.
    fn split_level(&self) -> SplitLevel {
        *self.split_level.get_or_init(|| {
            let problem = self.problem();
            let work = self.unmetered_work();
            let light = saturating_u64(work / 256.0).min(8 * problem.allowed_count as u64);
            // More nodes make the shards more even, but every shard must walk them all.
            let enough = saturating_u64(4.0 * work.sqrt()).clamp(1 << 14, 1 << 18).max(light);
            let is_deep = |level| Dfs::nodes_down_to(&self.tables, level, enough) >= enough;
            let deepest = 2 * problem.allowed_count;
            let mut low = 0;
            let mut high = 0;
            while high < deepest && !is_deep(high) {
                low = high + 1;
                high = deepest.min(2 * high + 1);
            }
            while low < high {
                let middle = low.midpoint(high);
                if is_deep(middle) { high = middle } else { low = middle + 1 }
            }
            let nodes = Dfs::nodes_down_to(&self.tables, high, 16 * enough);
            SplitLevel { level: high, nodes }
        })
    }

    /// How many shards are worthwhile for this much `work`, whatever the number of threads.
    pub fn shard_count(&self, work: f64) -> usize {
        /// Less work than this does not repay finding the split level.
        const LEAST_WORK: f64 = 2e5;
        /// Every shard walks the top of the tree. For each node there, it gets at least this much
        /// work of its own.
        const WORK_PER_OVERHEAD: f64 = 150.0;
        if work < LEAST_WORK {
            return 1;
        }
        let each = WORK_PER_OVERHEAD * u64_to_f64(self.split_level().nodes);
        1 << saturating_u64(work / each).clamp(2, 1024).ilog2()
    }

    /// The heaviest set of `shard`.
    ///
    /// It searches by branch and bound. A node is skipped if its weight, plus that of the heaviest
    /// cells of the whole space that it still has room for, cannot beat the best set so far.
    pub fn heaviest(
        &self,
        weights: &[i32],
        shard: Shard,
        scope: &MeterScope<'_>,
    ) -> Result<Option<WeightedSet>, Abort> {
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
        let search = |dfs| branch_and_bound(dfs, tables, weights, &bounds, scope);
        let mut best: Option<Best> = None;
        self.search(shard, scope, search, |found| {
            best = best
                .take()
                .into_iter()
                .chain(found)
                .min_by_key(|best| (-best.set.weight, best.node));
        })?;
        Ok(best.map(|best| best.set))
    }
}

struct Best {
    set: WeightedSet,
    /// The number of its node. Among equal weights the earliest wins, however threads split the
    /// search.
    node: u64,
}

struct UpperBounds {
    /// Index k holds the most that k cells can weigh.
    by_count: Vec<i64>,
    /// The count at which that is greatest.
    peak: usize,
}

fn branch_and_bound(
    mut dfs: Dfs,
    tables: &SearchTables,
    weights: &[i32],
    bounds: &UpperBounds,
    scope: &MeterScope<'_>,
) -> Result<Option<Best>, Abort> {
    let sizes = tables.problem.sizes;
    let mut best = None;
    let mut most = i64::MIN;
    // These are the weights of all prefixes of the set.
    let mut sums = vec![0_i64];
    while dfs.advance(tables) {
        let depth = dfs.set.len();
        sums.truncate(dfs.take_unchanged() + 1);
        for index in sums.len() - 1..depth {
            sums.push(sums[index] + i64::from(weights[dfs.set[index] as usize]));
        }
        let added = bounds.peak.clamp(sizes.least.saturating_sub(depth).max(1), sizes.most - depth);
        if sums[depth] + bounds.by_count[added] <= most {
            // Above the split level, all shards must walk the same nodes, or their numbers would
            // differ.
            dfs.visits_children &= !dfs.owns_subtree();
        } else {
            dfs.find_last_cells(tables);
            for &last in dfs.last_cells.iter().rev() {
                let weight = sums[depth] + i64::from(weights[last as usize]);
                if weight > most {
                    let cells = [&dfs.set[..], &[last]].concat();
                    most = weight;
                    best = Some(Best { set: WeightedSet { weight, cells }, node: dfs.assigned });
                    dfs.work += depth as u64 / 4;
                }
            }
        }
        dfs.work += tables.node_work;
        scope.spend_if_due(&mut dfs.work)?;
    }
    scope.spend(dfs.work)?;
    Ok(best)
}

/// Counts the remaining sets of a search by size, without visiting those of a leaf batch. Counting
/// to 2^64 this way would take centuries.
pub(crate) fn count_by_size(
    dfs: &mut Dfs,
    tables: &SearchTables,
    scope: &MeterScope<'_>,
) -> Result<Vec<u64>, Abort> {
    let mut totals = TotalsBySize(vec![0; tables.problem.sizes.most + 1]);
    dfs.visit_rest(tables, &mut totals, scope)?;
    Ok(totals.0)
}

struct TotalsBySize(Vec<u64>);

impl Visitor for TotalsBySize {
    #[inline]
    fn leaf_batch(&mut self, depth: usize, count: usize, _: impl Iterator<Item = u32>) {
        self.0[depth + 1] += count as u64;
    }
}
