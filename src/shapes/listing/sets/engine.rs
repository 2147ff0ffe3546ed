//! Counts the sets of one problem by listing them, or finds the heaviest. A [`SetListing`] holds
//! the tables of those searches, and caches the estimate of the tree's size and the level at which
//! shards split it.

use std::sync::OnceLock;

use itertools::Itertools;

use super::dfs::{AnyDfs, Dfs, with_dfs};
use super::estimate::estimate_set_work;
use super::recursive::Visitor;
use super::shard::{Granularity, Shard, SplitLevel};
use super::tables::SearchTables;
use super::untried::{UntriedSet, VecUntried};
use crate::limits::{Abort, Engine, Meter, MeterScope};
use crate::shapes::problem::{SetProblem, WeightedSet};
use crate::util::{saturating_u64, to_u32};

#[derive(Debug)]
pub(crate) struct SetListing {
    pub tables: SearchTables,
    /// Whether a small space may use bit masks. Only tests forbid that.
    pub allows_masks: bool,
    work: OnceLock<f64>,
    /// There is one level for each granularity.
    split_levels: [OnceLock<SplitLevel>; 2],
}

impl SetListing {
    pub fn new(problem: SetProblem, allow_masks: bool) -> Self {
        Self {
            tables: SearchTables::new(problem, allow_masks),
            allows_masks: allow_masks,
            work: OnceLock::new(),
            split_levels: Default::default(),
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
    pub fn search_bytes(&self, depth: usize) -> usize {
        /// A search keeps a total, or a bound on the weight, for each size.
        const BYTES_PER_SIZE: usize = 32;
        let sizes = self.problem().sizes.most;
        let stack = depth.min(sizes).saturating_mul(self.tables.bytes_per_level());
        stack.saturating_add(BYTES_PER_SIZE * sizes + VecUntried::bytes(&self.tables))
    }

    /// The memory that is left beside a search of `shard`. It fails if the search does not fit.
    pub(super) fn memory_beyond_search(
        &self,
        shard: Shard,
        scope: &MeterScope<'_>,
    ) -> Result<usize, Abort> {
        // Each level takes some work, so a short search stays shallow. But finding the split level
        // is not metered.
        let work = if shard == Shard::WHOLE { scope.left() } else { u64::MAX };
        scope.memory_beyond(self.search_bytes(usize::try_from(work).unwrap_or(usize::MAX)))
    }

    pub fn dfs(&self, shard: Shard) -> AnyDfs {
        let level = shard.granularity.map(|granularity| self.split_level(granularity).level);
        AnyDfs::new(&self.tables, shard, level)
    }

    /// The sets of `shard` by size. Threads may split it into `sub_shards`.
    pub fn count(
        &self,
        shard: Shard,
        sub_shards: usize,
        scope: &MeterScope<'_>,
    ) -> Result<Vec<u64>, Abort> {
        self.memory_beyond_search(shard, scope)?;
        let add = |left: Vec<u64>, right| left.iter().zip(right).map(|(a, b)| a + b).collect();
        let count = |shard| count_by_size(&mut self.dfs(shard), &self.tables, scope);
        shard.map_reduce(sub_shards, count, add)
    }

    /// The first level that has enough nodes at or above it to make even shards, found by
    /// bisection. Corridors and lone cells add a few nodes each with almost nothing below them, so
    /// a large job needs more nodes than that.
    pub fn split_level(&self, granularity: Granularity) -> SplitLevel {
        *self.split_levels[granularity as usize].get_or_init(|| {
            let problem = self.problem();
            let work = self.unmetered_work();
            let light = saturating_u64(work / 256.0).min(8 * problem.allowed_count as u64);
            let enough = granularity.nodes(work).max(light);
            let is_deep = |level| AnyDfs::nodes_down_to(&self.tables, level, enough) >= enough;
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
            let nodes = AnyDfs::nodes_down_to(&self.tables, high, 16 * enough);
            SplitLevel { level: high, nodes }
        })
    }

    /// The heaviest set of `shard`, which threads may split into `sub_shards`.
    ///
    /// It searches by branch and bound. A node is skipped if its weight, plus that of the heaviest
    /// cells of the whole space that it still has room for, cannot beat the best set so far.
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
        let search = |shard| {
            let mut dfs = self.dfs(shard);
            with_dfs!(&mut dfs, dfs => branch_and_bound(dfs, tables, weights, &bounds, scope))
        };
        let better = |a: Option<Best>, b| {
            a.into_iter().chain(b).min_by_key(|best| (-best.set.weight, best.node))
        };
        Ok(shard.map_reduce(sub_shards, search, better)?.map(|best| best.set))
    }
}

#[cfg(feature = "rayon")]
impl SetListing {
    /// Every shard walks the top of the tree. For each node there, it gets at least this much work
    /// of its own.
    const WORK_PER_OVERHEAD: f64 = 150.0;
    const MIN_SHARD_WORK: f64 = 1e5;
    const MOST_SHARDS: u64 = 1024;

    /// How many parts of `shard` are worthwhile for this much work, whatever the number of threads.
    pub fn shard_count(&self, shard: Shard, work: f64) -> usize {
        if work < 2.0 * Self::MIN_SHARD_WORK {
            return 1;
        }
        let top = self.split_level(shard.granularity.unwrap_or(Granularity::Coarse));
        let overhead = crate::util::u64_to_f64(top.nodes);
        let each = (Self::WORK_PER_OVERHEAD * overhead).max(Self::MIN_SHARD_WORK);
        1 << saturating_u64(work / each).clamp(2, Self::MOST_SHARDS).ilog2()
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

fn branch_and_bound<U: UntriedSet>(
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
    // These are the weights of all prefixes of the set.
    let mut sums = vec![0_i64];
    while dfs.advance(tables) {
        let depth = dfs.set.len();
        sums.truncate(dfs.take_unchanged() + 1);
        for index in sums.len() - 1..depth {
            sums.push(sums[index] + i64::from(weights[dfs.set[index]]));
        }
        let added = bounds.peak.clamp(sizes.least.saturating_sub(depth).max(1), sizes.most - depth);
        if sums[depth] + bounds.by_count[added] <= most {
            // Above the split level, all shards must walk the same nodes, or their numbers would
            // differ.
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

/// Counts the remaining sets of a search by size, without visiting those of a leaf batch. Counting
/// to 2^64 this way would take centuries.
pub(crate) fn count_by_size(
    dfs: &mut AnyDfs,
    tables: &SearchTables,
    scope: &MeterScope<'_>,
) -> Result<Vec<u64>, Abort> {
    let totals = vec![0; tables.problem.sizes.most + 1];
    let mut counter = SetCounter { totals, scope, node_work: tables.node_work, pending_work: 0 };
    with_dfs!(dfs, dfs => {
        while dfs.advance(tables) {
            dfs.visit_node(tables, &mut counter)?;
            counter.spend(tables.node_work + dfs.take_work())?;
        }
    });
    scope.spend(counter.pending_work)?;
    Ok(counter.totals)
}

struct SetCounter<'a> {
    totals: Vec<u64>,
    scope: &'a MeterScope<'a>,
    node_work: u64,
    pending_work: u64,
}

impl SetCounter<'_> {
    #[inline]
    fn spend(&mut self, work: u64) -> Result<(), Abort> {
        self.pending_work += work;
        self.scope.spend_if_due(&mut self.pending_work)
    }
}

impl Visitor for SetCounter<'_> {
    type Stop = Abort;

    #[inline]
    fn leaf_batch(&mut self, depth: usize, last_cells: impl Iterator<Item = usize>) {
        // An unoptimised `count` steps through the cells even where their number is known.
        let sets = match last_cells.size_hint() {
            (least, Some(most)) if least == most => least,
            _ => last_cells.count(),
        };
        self.totals[depth + 1] += sets as u64;
    }

    #[inline]
    fn report_work(&mut self, nodes: u64, untried: &mut impl UntriedSet) -> Result<(), Abort> {
        self.spend(nodes * self.node_work + untried.take_work())
    }
}
