//! Starts searches for the sets of one problem. It holds their tables, and caches the estimate of the tree's size and
//! the level at which shards split it.

use std::sync::OnceLock;

use super::count::count_by_size;
use super::dfs::AnyDfs;
use super::estimate::estimate_set_work;
use super::shard::{Granularity, Shard, SplitLevel};
use super::tables::SearchTables;
use crate::limits::{Abort, Engine, Meter, MeterScope};
use crate::shapes::problem::SetProblem;
use crate::util::saturating_u64;

#[derive(Debug)]
pub(crate) struct SetListing {
    pub tables: SearchTables,
    /// For tests: whether a small space may use bit masks.
    pub allows_masks: bool,
    work: OnceLock<f64>,
    /// One for each granularity.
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

    /// The same, where no limit applies.
    pub fn unmetered_work(&self) -> f64 {
        self.work(&Meter::unlimited().estimating(Engine::Listing)).unwrap_or(f64::INFINITY)
    }

    /// The memory that is left beside a search of `shard`. It fails if the search does not fit.
    pub(super) fn memory_beyond_search(
        &self,
        shard: Shard,
        scope: &MeterScope<'_>,
    ) -> Result<usize, Abort> {
        // Each level takes some work, so a short search stays shallow. But finding the split level is not metered.
        let work = if shard == Shard::WHOLE { scope.left() } else { u64::MAX };
        scope.memory_beyond(self.tables.search_bytes(usize::try_from(work).unwrap_or(usize::MAX)))
    }

    pub fn dfs(&self, shard: Shard) -> AnyDfs {
        AnyDfs::new(
            &self.tables,
            shard,
            shard.granularity.map(|granularity| self.split_level(granularity).level),
        )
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
        shard.map_reduce(
            sub_shards,
            |shard| count_by_size(&mut self.dfs(shard), &self.tables, scope),
            add,
        )
    }

    /// The first level that has enough nodes at or above it to make even shards, found by bisection. Corridors and
    /// lone cells add a few nodes each with almost nothing below them, so a large job needs more
    /// nodes than that.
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
            SplitLevel {
                level: high,
                nodes: AnyDfs::nodes_down_to(&self.tables, high, 16 * enough),
            }
        })
    }
}

#[cfg(feature = "rayon")]
impl SetListing {
    /// Every shard walks the top of the tree. For each node there, it gets at least this much work of its own.
    const WORK_PER_OVERHEAD: f64 = 150.0;
    const MIN_SHARD_WORK: f64 = 1e5;
    const MOST_SHARDS: u64 = 1024;

    /// How many parts of `shard` are worthwhile for this much work, whatever the number of threads.
    pub fn shard_count(&self, shard: Shard, work: f64) -> usize {
        if work < 2.0 * Self::MIN_SHARD_WORK {
            return 1;
        }
        let overhead = crate::util::u64_to_f64(
            self.split_level(shard.granularity.unwrap_or(Granularity::Coarse)).nodes,
        );
        let each = (Self::WORK_PER_OVERHEAD * overhead).max(Self::MIN_SHARD_WORK);
        1 << saturating_u64(work / each).clamp(2, Self::MOST_SHARDS).ilog2()
    }
}
