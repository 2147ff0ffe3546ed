//! A tree with what is worked out about it on demand: the way in to this engine.

use std::sync::OnceLock;

use super::any_dfs::AnyDfs;
use super::count::tally;
use super::estimate::estimate_steps;
use super::shard::{Granularity, Shard, SplitDepth};
use super::tables::SearchTables;
use crate::limits::{Abort, Engine, Meter, MeterScope};
use crate::shapes::problem::SetProblem;
use crate::util::{saturating_u64, u64_to_f64};

#[derive(Debug)]
pub(crate) struct Listing {
    pub tables: SearchTables,
    steps: OnceLock<f64>,
    /// One for each grain.
    split_depths: [OnceLock<SplitDepth>; 2],
}

impl Listing {
    pub fn new(problem: SetProblem, allow_masks: bool) -> Self {
        Self {
            tables: SearchTables::new(problem, allow_masks),
            steps: OnceLock::new(),
            split_depths: Default::default(),
        }
    }

    pub fn problem(&self) -> &SetProblem {
        &self.tables.problem
    }

    #[cfg(feature = "_switches")]
    pub fn assume_steps(&self, steps: f64) {
        self.steps.get_or_init(|| steps);
    }

    /// The steps that counting all sets by listing is likely to take.
    pub fn steps(&self, meter: &Meter) -> Result<f64, Abort> {
        if let Some(&steps) = self.steps.get() {
            return Ok(steps);
        }
        let steps = estimate_steps(&self.tables, &meter.estimating(Engine::Listing))?;
        Ok(*self.steps.get_or_init(|| steps))
    }

    /// The same, where no limit applies.
    pub fn unmetered_steps(&self) -> f64 {
        self.steps(&Meter::unlimited()).unwrap_or(f64::INFINITY)
    }

    pub fn dfs(&self, shard: Shard) -> AnyDfs {
        AnyDfs::new(
            &self.tables,
            shard,
            shard.granularity.map(|granularity| self.split_depth(granularity).level),
        )
    }

    /// The sets of `shard` by size, from so many parts of it.
    pub fn tally(
        &self,
        (shard, parts): (Shard, usize),
        scope: &MeterScope<'_>,
    ) -> Result<Vec<u64>, Abort> {
        let add = |left: Vec<u64>, right| left.iter().zip(right).map(|(a, b)| a + b).collect();
        shard.in_parts(parts, |shard| tally(&mut self.dfs(shard), &self.tables, scope), add)
    }

    /// The first level with enough nodes down to it. Corridors and lone cells make for nodes with little
    /// below them, so where the work is worth it, there must be more nodes than they can account for.
    pub fn split_depth(&self, granularity: Granularity) -> SplitDepth {
        *self.split_depths[granularity as usize].get_or_init(|| {
            let problem = self.problem();
            let steps = self.unmetered_steps();
            let light = saturating_u64(steps / 256.0).min(8 * problem.allowed_total as u64);
            let enough = granularity.nodes(steps).max(light);
            let is_deep = |level| AnyDfs::nodes_down_to(&self.tables, level, enough) >= enough;
            let deepest = 2 * problem.allowed_total;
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
            SplitDepth {
                level: high,
                nodes: AnyDfs::nodes_down_to(&self.tables, high, 16 * enough),
            }
        })
    }
}

#[cfg(feature = "rayon")]
impl Listing {
    /// A shard has this many steps for each node at the top of the tree, which every shard must walk.
    const WORK_PER_OVERHEAD: f64 = 150.0;
    const LEAST_SHARD_STEPS: f64 = 1e5;
    const MOST_SHARDS: u64 = 1024;

    /// How many parts of `shard` are worthwhile for this much work, whatever the number of threads.
    pub fn shard_count(&self, shard: Shard, steps: f64) -> usize {
        if steps < 2.0 * Self::LEAST_SHARD_STEPS {
            return 1;
        }
        let overhead =
            u64_to_f64(self.split_depth(shard.granularity.unwrap_or(Granularity::Coarse)).nodes);
        let each = (Self::WORK_PER_OVERHEAD * overhead).max(Self::LEAST_SHARD_STEPS);
        1 << saturating_u64(steps / each).clamp(2, Self::MOST_SHARDS).ilog2()
    }
}
