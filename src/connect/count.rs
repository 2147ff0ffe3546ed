//! Choosing between the engines, and falling back to the other when an estimate was wrong.

use crate::frontier::{self, Answer, Plan};
use crate::grow::{self, AnyWalker, Meter, Shard, Tree};
use crate::limits::Reporter;
use crate::limits::{CountError, Engine};
use crate::limits::{float, float64, whole, whole64};
use crate::space::Board;

/// A count this short is over before both engines could be estimated.
const TRIAL_STEPS: u64 = 1 << 14;
/// The estimate of memory is rough, so a sweep is tried unless it is this far past the limit.
const MEMORY_DOUBT: f64 = 2.0;

#[derive(Clone)]
pub(super) struct Options {
    pub engine: Option<Engine>,
    pub work_limit: u64,
    pub memory_limit: usize,
    pub reporter: Reporter,
    #[cfg(feature = "rayon")]
    pub parallel: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            engine: None,
            work_limit: 1_000_000_000_000,
            memory_limit: crate::limits::DEFAULT_MEMORY_LIMIT,
            reporter: Reporter::default(),
            #[cfg(feature = "rayon")]
            parallel: false,
        }
    }
}

pub(super) enum Counted {
    /// Indexed by size.
    Listed(Vec<u128>),
    /// `(size, limbs)`
    Swept(Vec<(usize, Vec<u64>)>),
}

pub(super) struct Count<'a> {
    pub tree: &'a Tree,
    pub shard: Shard,
    pub options: &'a Options,
    pub board: Option<&'a Board>,
}

/// The engines that are within the limits: at least one.
enum Choice {
    List { steps: f64, fallback: Option<Plan> },
    Sweep { plan: Plan, fallback: Option<f64> },
}

impl Count<'_> {
    pub fn engine(&self) -> Result<Engine, CountError> {
        if self.trial().is_some() {
            return Ok(Engine::Listing);
        }
        Ok(match self.choose(Answer::Total)? {
            Choice::List { .. } => Engine::Listing,
            Choice::Sweep { .. } => Engine::Frontier,
        })
    }

    pub fn run(&self, answer: Answer) -> Result<Counted, CountError> {
        if let Some(totals) = self.trial() {
            return Ok(Counted::Listed(totals));
        }
        let limit = self.options.work_limit;
        match self.choose(answer)? {
            Choice::List { steps, fallback: None } => self.list(steps, limit),
            Choice::List { steps, fallback: Some(plan) } => {
                match self.list(steps, whole64(2.0 * plan.steps).min(limit)) {
                    Err(CountError::WorkLimit { .. }) => self.sweep(&plan),
                    result => result,
                }
            }
            Choice::Sweep { plan, fallback } => match (self.sweep(&plan), fallback) {
                (Err(CountError::MemoryLimit { .. }), Some(steps)) => self.list(steps, limit),
                (result, _) => result,
            },
        }
    }

    fn trial(&self) -> Option<Vec<u128>> {
        if self.options.engine == Some(Engine::Frontier) && !self.tree.problem.sizes.is_empty() {
            return None;
        }
        let meter = Meter::new(
            Reporter::default(),
            f64::INFINITY,
            TRIAL_STEPS.min(self.options.work_limit),
        );
        grow::tally(&mut AnyWalker::new(self.tree, self.shard), self.tree, &meter)
    }

    fn choose(&self, answer: Answer) -> Result<Choice, CountError> {
        let Options { engine, work_limit, memory_limit, .. } = *self.options;
        let may_sweep = engine != Some(Engine::Listing)
            && self.shard == Shard::WHOLE
            && !self.tree.problem.rest_connected;
        let plan = may_sweep.then(|| Plan::new(&self.tree.problem, self.board, answer)).flatten();
        let listing =
            (engine != Some(Engine::Frontier)).then(|| self.tree.steps() * self.shard.share());

        let in_time = |steps: &f64| *steps <= float64(work_limit);
        let in_memory = |plan: &Plan| plan.bytes <= MEMORY_DOUBT * float(memory_limit);
        let too_slow = |steps, too_wide| CountError::WorkLimit {
            needed: whole(steps),
            limit: work_limit,
            too_wide,
        };
        match (plan, listing.filter(in_time)) {
            (Some(plan), fallback) if in_time(&plan.steps) && in_memory(&plan) => {
                Ok(match fallback {
                    Some(steps) if steps < plan.steps => {
                        Choice::List { steps, fallback: Some(plan) }
                    }
                    _ => Choice::Sweep { plan, fallback },
                })
            }
            (_, Some(steps)) => Ok(Choice::List { steps, fallback: None }),
            (Some(plan), None) => Err(match listing {
                Some(steps) if steps < plan.steps => too_slow(steps, false),
                _ if in_memory(&plan) => too_slow(plan.steps, false),
                _ => CountError::MemoryLimit { needed: whole(plan.bytes), limit: memory_limit },
            }),
            (None, None) => {
                Err(listing.map_or(CountError::FrontierUnfit, |steps| too_slow(steps, may_sweep)))
            }
        }
    }

    fn sweep(&self, plan: &Plan) -> Result<Counted, CountError> {
        frontier::sweep(&self.tree.problem, plan, self.options.memory_limit, &self.options.reporter)
            .map(Counted::Swept)
    }

    fn list(&self, expected: f64, limit: u64) -> Result<Counted, CountError> {
        let meter = Meter::new(self.options.reporter.clone(), expected, limit);
        match self.tally(expected, &meter) {
            _ if meter.was_canceled() => Err(CountError::Canceled),
            Some(totals) => Ok(Counted::Listed(totals)),
            None => {
                Err(CountError::WorkLimit { needed: u128::from(limit) + 1, limit, too_wide: false })
            }
        }
    }

    #[cfg_attr(
        not(feature = "rayon"),
        expect(unused_variables, reason = "it only decides on threads")
    )]
    fn tally(&self, expected: f64, meter: &Meter) -> Option<Vec<u128>> {
        #[cfg(feature = "rayon")]
        if self.options.parallel {
            return super::parallel::tally(self.tree, self.shard, expected, meter);
        }
        grow::tally(&mut AnyWalker::new(self.tree, self.shard), self.tree, meter)
    }
}
