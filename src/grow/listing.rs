//! A tree with what is worked out about it on demand: the way in to this engine.

use std::sync::OnceLock;

use super::any_walker::AnyWalker;
use super::probe::estimate_steps;
use super::shard::{Cut, Grain, Shard};
use super::tally::tally;
use super::tree::Tree;
use crate::limits::{Engine, Halt, Meter, Stage, whole64};
use crate::problem::Problem;

#[derive(Debug)]
pub(crate) struct Listing {
    pub tree: Tree,
    steps: OnceLock<f64>,
    /// One for each grain.
    cuts: [OnceLock<Cut>; 2],
}

impl Listing {
    pub fn new(problem: Problem, allow_masks: bool) -> Self {
        Self {
            tree: Tree::new(problem, allow_masks),
            steps: OnceLock::new(),
            cuts: Default::default(),
        }
    }

    pub fn problem(&self) -> &Problem {
        &self.tree.problem
    }

    #[cfg(feature = "_switches")]
    pub fn assume_steps(&self, steps: f64) {
        self.steps.get_or_init(|| steps);
    }

    /// The steps that counting all sets by listing is likely to take.
    pub fn steps(&self, meter: &Meter) -> Result<f64, Halt> {
        if let Some(&steps) = self.steps.get() {
            return Ok(steps);
        }
        let steps = estimate_steps(&self.tree, &meter.estimating(Engine::Listing))?;
        Ok(*self.steps.get_or_init(|| steps))
    }

    /// The same, where no limit applies.
    pub fn unmetered_steps(&self) -> f64 {
        self.steps(&Meter::unlimited()).unwrap_or(f64::INFINITY)
    }

    pub fn walker(&self, shard: Shard) -> AnyWalker {
        AnyWalker::new(&self.tree, shard, shard.grain.map(|grain| self.cut(grain).level))
    }

    /// The sets of `shard` by size, from so many parts of it.
    pub fn tally(
        &self,
        (shard, parts): (Shard, usize),
        stage: &Stage<'_>,
    ) -> Result<Vec<u64>, Halt> {
        let add = |left: Vec<u64>, right| left.iter().zip(right).map(|(a, b)| a + b).collect();
        shard.in_parts(parts, |shard| tally(&mut self.walker(shard), &self.tree, stage), add)
    }

    /// The first level with enough nodes down to it. Corridors and lone cells make for nodes with little
    /// below them, so where the work is worth it, there must be more nodes than they can account for.
    pub fn cut(&self, grain: Grain) -> Cut {
        *self.cuts[grain as usize].get_or_init(|| {
            let (problem, steps) = (self.problem(), self.unmetered_steps());
            let light = whole64(steps / 256.0).min(8 * problem.allowed_total as u64);
            let enough = grain.nodes(steps).max(light);
            let is_deep = |level| AnyWalker::nodes_down_to(&self.tree, level, enough) >= enough;
            let deepest = 2 * problem.allowed_total;
            let (mut low, mut high) = (0, 0);
            while high < deepest && !is_deep(high) {
                (low, high) = (high + 1, deepest.min(2 * high + 1));
            }
            while low < high {
                let middle = low.midpoint(high);
                if is_deep(middle) { high = middle } else { low = middle + 1 }
            }
            Cut { level: high, nodes: AnyWalker::nodes_down_to(&self.tree, high, 16 * enough) }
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
        let overhead = crate::limits::float64(self.cut(shard.grain.unwrap_or(Grain::Coarse)).nodes);
        let each = (Self::WORK_PER_OVERHEAD * overhead).max(Self::LEAST_SHARD_STEPS);
        1 << whole64(steps / each).clamp(2, Self::MOST_SHARDS).ilog2()
    }
}
