//! The partitions of a query, counted by either engine, and numbered from 0.

use std::sync::Arc;

use crate::connect::allowance::{Allowance, LAST_RESORT_STEPS, TRIAL_STEPS};
use crate::frontier::{Diagram, Goal, Pass, Plan, Subject};
use crate::grow::{Carvings, Quarry};
use crate::limits::{CountError, Engine, Halt, Share, float64, whole64};
use crate::natural::Natural;
use crate::space::{Adjacency, Board, Groups};

/// A frontier of fewer steps is over before listing could be estimated.
const SHORT_SWEEP: f64 = 3e7;

pub(super) enum Register {
    Listed(Carvings),
    Swept(Diagram, Arc<Quarry>),
}

/// The choice of an engine, and the count.
pub(super) struct Registrar<'a> {
    pub quarry: Arc<Quarry>,
    pub board: Option<&'a Board>,
    pub goal: Goal,
    pub allowance: Allowance<'a>,
}

impl Registrar<'_> {
    pub fn run(&self) -> Result<Register, CountError> {
        let (Self { quarry, allowance, .. }, engine) = (self, self.allowance.options.engine);
        let may_list = engine != Some(Engine::Frontier) || quarry.rules.total.size() == 0;
        let trial = if engine.is_some() { u64::MAX } else { TRIAL_STEPS };
        if may_list && let Some(register) = self.list(trial, 0.0)? {
            return Ok(register);
        }

        let subject = Subject::partitions(&quarry.problem, &quarry.rules, self.goal);
        let plan = allowance.sole_plan(&subject, self.board);
        let rival = plan.as_ref().map_or(f64::INFINITY, |plan| plan.steps);
        let listing = if may_list && rival > SHORT_SWEEP { self.listing_steps()? } else { None };
        let in_time = listing.filter(|&steps| steps <= float64(allowance.meter.left()));
        if let Some(steps) = in_time.filter(|&steps| steps < rival)
            && let Some(register) = self.list(whole64(2.0 * rival), steps)?
        {
            return Ok(register);
        }

        match plan.and_then(|plan| self.sweep(&subject, &plan)) {
            Err(refusal)
                if may_list && !matches!(refusal, CountError::Canceled | CountError::Overflow) =>
            {
                let most = match (in_time, listing) {
                    (Some(_), _) => u64::MAX,
                    // A tree that is too deep to estimate may still be slim.
                    (None, None) => 4 * LAST_RESORT_STEPS,
                    (None, Some(_)) => LAST_RESORT_STEPS,
                };
                let refusal = match (refusal, listing) {
                    (CountError::TooWide { .. }, Some(steps)) => allowance.too_wide(steps, None),
                    (refusal, _) => refusal,
                };
                self.list(most, in_time.unwrap_or(0.0))?.ok_or(refusal)
            }
            result => result,
        }
    }

    fn listing_steps(&self) -> Result<Option<f64>, CountError> {
        let meter = &self.allowance.meter;
        let steps = Carvings::steps(
            &self.quarry,
            float64(meter.left()),
            &meter.estimating(Engine::Listing),
        );
        Ok(self.unless_out_of_steps(steps)?.flatten())
    }

    /// `None` if the `most` steps are not enough; it is `likely` to take so many.
    fn list(&self, most: u64, likely: f64) -> Result<Option<Register>, CountError> {
        let share = Share { before: 0.0, own: likely, whole: likely };
        let stage = &self.allowance.meter.counting(Engine::Listing, most, share);
        self.unless_out_of_steps(Carvings::new(&self.quarry, stage).map(Register::Listed))
    }

    fn sweep(&self, subject: &Subject<'_>, plan: &Plan) -> Result<Register, CountError> {
        let diagram = self.allowance.sweep_or_refuse((subject, plan), diagram_of)?;
        Ok(Register::Swept(diagram, Arc::clone(&self.quarry)))
    }

    fn unless_out_of_steps<T>(&self, result: Result<T, Halt>) -> Result<Option<T>, CountError> {
        match result {
            Err(Halt::Work(_)) => Ok(None),
            result => result.map(Some).map_err(|halt| self.allowance.error(halt, None)),
        }
    }
}

fn diagram_of(pass: &Pass<'_>) -> Result<Diagram, Halt> {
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
            Self::Swept(diagram, quarry) => diagram
                .unrank(ranks)
                .iter()
                .map(|arcs| owners(&quarry.problem.table, arcs))
                .collect(),
        }
    }
}

/// The first cell of each cell's part, where `arcs` join the parts up.
fn owners(table: &Adjacency, arcs: &[u32]) -> Vec<u32> {
    let mut groups = Groups::new(table.cell_count());
    for &arc in arcs {
        groups.join(table.ends_of(arc as usize));
    }
    groups.into_firsts()
}
