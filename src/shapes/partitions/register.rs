//! The partitions of a query, counted by either engine, and numbered from 0.

use std::sync::Arc;

use crate::limits::{Abort, CountError, Engine, ProgressRange};
use crate::shapes::context::{CountContext, LAST_RESORT_STEPS, TRIAL_STEPS};
use crate::shapes::frontier::{Diagram, FrontierPass, Goal, Plan, Spec};
use crate::shapes::listing::PartitionUnranker;
use crate::shapes::problem::PartitionProblem;
use crate::space::{Adjacency, Board};
use crate::util::{Natural, UnionFind, saturating_u64, u64_to_f64};

/// A frontier of fewer steps is over before listing could be estimated.
const SHORT_SWEEP: f64 = 3e7;

pub(crate) enum Register {
    Listed(PartitionUnranker),
    Swept(Diagram, Arc<PartitionProblem>),
}

/// The choice of an engine, and the count.
pub(super) struct Registrar<'a> {
    pub problem: Arc<PartitionProblem>,
    pub board: Option<&'a Board>,
    pub goal: Goal,
    pub context: CountContext<'a>,
}

impl Registrar<'_> {
    pub fn run(&self) -> Result<Register, CountError> {
        let Self { problem, context, .. } = self;
        let engine = self.context.options.engine;
        let may_list = engine != Some(Engine::Frontier) || problem.rules.total.size() == 0;
        let trial = if engine.is_some() { u64::MAX } else { TRIAL_STEPS };
        if may_list && let Some(register) = self.list(trial, 0.0)? {
            return Ok(register);
        }

        let spec = Spec::partitions(&problem.problem, &problem.rules, self.goal);
        let plan = context.plan_or_error(&spec, self.board);
        let rival = plan.as_ref().map_or(f64::INFINITY, |plan| plan.steps);
        let listing = if may_list && rival > SHORT_SWEEP { self.listing_steps()? } else { None };
        let in_time = listing.filter(|&steps| steps <= u64_to_f64(context.meter.left()));
        if let Some(steps) = in_time.filter(|&steps| steps < rival)
            && let Some(register) = self.list(saturating_u64(2.0 * rival), steps)?
        {
            return Ok(register);
        }

        match plan.and_then(|plan| self.sweep(&spec, &plan)) {
            Err(limit_error)
                if may_list
                    && !matches!(limit_error, CountError::Canceled | CountError::Overflow) =>
            {
                let most = match (in_time, listing) {
                    (Some(_), _) => u64::MAX,
                    // A tree that is too deep to estimate may still be slim.
                    (None, None) => 4 * LAST_RESORT_STEPS,
                    (None, Some(_)) => LAST_RESORT_STEPS,
                };
                let limit_error = match (limit_error, listing) {
                    (CountError::TooWide { .. }, Some(steps)) => context.too_wide(steps, None),
                    (limit_error, _) => limit_error,
                };
                self.list(most, in_time.unwrap_or(0.0))?.ok_or(limit_error)
            }
            result => result,
        }
    }

    fn listing_steps(&self) -> Result<Option<f64>, CountError> {
        let meter = &self.context.meter;
        let steps = PartitionUnranker::steps(
            &self.problem,
            u64_to_f64(meter.left()),
            &meter.estimating(Engine::Listing),
        );
        Ok(self.unless_out_of_steps(steps)?.flatten())
    }

    /// `None` if the `most` steps are not enough; it is `likely` to take so many.
    fn list(&self, most: u64, likely: f64) -> Result<Option<Register>, CountError> {
        let progress = ProgressRange { before: 0.0, own: likely, whole: likely };
        let scope = &self.context.meter.counting(Engine::Listing, most, progress);
        self.unless_out_of_steps(PartitionUnranker::new(&self.problem, scope).map(Register::Listed))
    }

    fn sweep(&self, spec: &Spec<'_>, plan: &Plan) -> Result<Register, CountError> {
        let diagram = self.context.sweep_or_refuse((spec, plan), diagram_of)?;
        Ok(Register::Swept(diagram, Arc::clone(&self.problem)))
    }

    fn unless_out_of_steps<T>(&self, result: Result<T, Abort>) -> Result<Option<T>, CountError> {
        match result {
            Err(Abort::Work(_)) => Ok(None),
            result => result.map(Some).map_err(|abort| self.context.error(abort, None)),
        }
    }
}

fn diagram_of(pass: &FrontierPass<'_>) -> Result<Diagram, Abort> {
    pass.diagram()
}

impl Register {
    pub fn total(&self) -> Natural {
        match self {
            Self::Listed(carvings) => Natural::new(&[carvings.total]),
            Self::Swept(diagram, _) => diagram.total.clone(),
        }
    }

    /// For [`Goal::SAMPLES`] and each of `ranks` below the total: a number for each cell that its part alone has.
    pub fn unrank(&self, ranks: Vec<Natural>) -> Vec<Vec<u32>> {
        match self {
            Self::Listed(carvings) => {
                ranks.iter().map(|rank| carvings.unrank(rank.low())).collect()
            }
            Self::Swept(diagram, problem) => diagram
                .unrank(ranks)
                .iter()
                .map(|arcs| owners(&problem.problem.table, arcs))
                .collect(),
        }
    }
}

/// The first cell of each cell's part, where `arcs` join the parts up.
fn owners(table: &Adjacency, arcs: &[u32]) -> Vec<u32> {
    let mut groups = UnionFind::new(table.cell_count());
    for &arc in arcs {
        groups.union(table.ends_of(arc as usize));
    }
    groups.into_roots()
}
