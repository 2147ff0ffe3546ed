//! Chooses the engine for every query, and holds it to the limits. It tries the cheap ways first:
//!
//! 1. List for a moment. Small problems end here, before anything is estimated.
//! 2. If listing is estimated to finish before a frontier could even be planned, list.
//! 3. Split the problem into components. For each, estimate both engines, and refuse if neither
//!    fits.
//! 4. Run the cheaper engine on each component. If its estimate was wrong, run the other.
//! 5. Before refusing a problem on which listing may beat its estimate, list for a while longer.

use super::aggregator::{Aggregator, EngineRun};
use super::context::CountContext;
use super::enumerator::Subproblem;
use super::frontier::{FrontierPass, OrderPlanner, Plan, least_work};
use crate::limits::{Abort, Burden, CountError, Engine, ProgressRange};
use crate::space::{Board, Space};
use crate::util::{saturating_u64, saturating_usize, to_f64, u64_to_f64};

/// A count this short is over before both engines could be estimated.
const TRIAL_WORK: u64 = 1 << 14;

pub(crate) struct Dispatcher<'a> {
    pub whole: Subproblem,
    pub board: Option<&'a Board>,
    pub context: CountContext<'a>,
    pub aggregator: &'a mut dyn Aggregator,
}

/// A subproblem that a trial did not finish, with the engines that are within the limits for it.
struct Job {
    subproblem: Subproblem,
    listing_work: Option<f64>,
    plan: Option<Plan>,
}

/// The engine to start with, and its likely work.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub engine: Engine,
    pub work: f64,
}

impl Job {
    fn choice(&self) -> Choice {
        match &self.plan {
            Some(plan) if self.listing_work.is_none_or(|work| plan.work <= work) => {
                Choice { engine: Engine::Frontier, work: plan.work }
            }
            _ => Choice { engine: Engine::Listing, work: self.listing_work.unwrap_or(0.0) },
        }
    }
}

impl Dispatcher<'_> {
    /// The engine of the component that takes longest, and the work of all of them.
    pub fn estimate(mut self) -> Result<Choice, CountError> {
        let by_listing = |work| Choice { engine: Engine::Listing, work };
        if self.trial(&self.whole.clone())? {
            return Ok(by_listing(u64_to_f64(self.context.meter.spent())));
        }
        if let Some(work) = self.cheap_listing()? {
            return Ok(by_listing(work));
        }
        let choices: Vec<_> = match self.jobs() {
            Ok(jobs) => jobs.iter().map(Job::choice).collect(),
            Err(_) if self.last_resort(&self.whole.clone())? => Vec::new(),
            Err(error) => return Err(error),
        };
        let longest = choices.iter().max_by(|a, b| a.work.total_cmp(&b.work));
        let trials = u64_to_f64(self.context.meter.spent());
        Ok(Choice {
            engine: longest.map_or(Engine::Listing, |choice| choice.engine),
            work: trials + choices.iter().map(|choice| choice.work).sum::<f64>(),
        })
    }

    /// Fills the aggregator, and returns the work that this took.
    pub fn run(mut self) -> Result<u64, CountError> {
        let whole = self.whole.clone();
        if !self.trial(&whole)? && !self.list_if_cheap(&whole)? {
            match self.run_jobs() {
                Err(error @ (CountError::Canceled | CountError::Overflow)) => return Err(error),
                Err(_) if self.last_resort(&whole)? => {}
                result => result?,
            }
        }
        Ok(self.context.meter.spent())
    }

    /// Lists for a moment, and tells whether that finished.
    fn trial(&mut self, subproblem: &Subproblem) -> Result<bool, CountError> {
        if self.is_forced(Engine::Frontier) && !subproblem.enumerator.is_trivial() {
            return Ok(false);
        }
        self.try_listing(subproblem, TRIAL_WORK, ProgressRange::NONE)
            .map_err(|abort| self.error(abort))
    }

    /// The work of listing the whole problem, if that is less than the least that a frontier takes.
    fn cheap_listing(&self) -> Result<Option<f64>, CountError> {
        if !is_estimate_cheap(&self.whole) {
            return Ok(None);
        }
        let most = least_frontier_work(&self.whole).min(u64_to_f64(self.context.meter.left()));
        Ok(self.listing_work(&self.whole)?.filter(|&work| work <= most))
    }

    fn list_if_cheap(&mut self, whole: &Subproblem) -> Result<bool, CountError> {
        let Some(work) = self.cheap_listing()? else { return Ok(false) };
        let most = saturating_u64(4.0 * least_frontier_work(whole));
        self.try_listing(whole, most, ProgressRange::all_of(work))
            .map_err(|abort| self.error(abort))
    }

    fn last_resort(&mut self, whole: &Subproblem) -> Result<bool, CountError> {
        let most = whole.enumerator.last_resort_work(self.aggregator.goal());
        if most == 0 || self.is_forced(Engine::Frontier) {
            return Ok(false);
        }
        self.try_listing(whole, most, ProgressRange::NONE).map_err(|abort| self.error(abort))
    }

    fn run_jobs(&mut self) -> Result<(), CountError> {
        let jobs = self.jobs()?;
        let goal = self.aggregator.goal();
        if goal.can_overflow() && self.whole.enumerator.is_past_128_bits(goal.by_size) {
            return Err(CountError::Overflow);
        }
        let whole = jobs.iter().map(|job| job.choice().work).sum();
        let mut progress = ProgressRange { whole, ..ProgressRange::NONE };
        for job in &jobs {
            progress.before += progress.own;
            progress.own = job.choice().work;
            self.context.kept = self.aggregator.kept_bytes();
            self.run_job(job, progress).map_err(|abort| match &job.plan {
                Some(plan) => self.context.limit_error(abort, plan),
                None => self.error(abort),
            })?;
        }
        Ok(())
    }

    /// Finishes the components that a trial can, and plans the others.
    fn jobs(&mut self) -> Result<Vec<Job>, CountError> {
        let whole = self.whole.clone();
        // Together, the components are a copy of the problem, and each has some tables of a fixed
        // size besides.
        let problem = whole.enumerator.problem();
        let allowed_share = to_f64(problem.allowed_count) / to_f64(problem.allowed.len().max(1));
        let bytes = saturating_usize(2.0 * allowed_share * to_f64(self.context.problem_bytes));
        let components = (bytes <= self.context.bytes_left).then(|| whole.enumerator.components());
        let Some(components) = components.flatten() else {
            return Ok(vec![self.job(whole.clone())?]);
        };
        self.context.bytes_left -= bytes;
        let mut jobs = Vec::new();
        let mut work = 0.0;
        for component in components {
            if self.trial(&component)? {
                continue;
            }
            let job = self.job(component)?;
            work += job.choice().work;
            if work > u64_to_f64(self.context.meter.left()) && !jobs.is_empty() {
                return Err(self.error(Abort::Work(work)));
            }
            jobs.push(job);
        }
        Ok(jobs)
    }

    fn job(&mut self, subproblem: Subproblem) -> Result<Job, CountError> {
        // The cheaper estimate comes first, since its result can make the other needless.
        let estimates_first = is_estimate_cheap(&subproblem);
        let mut listing_work = if estimates_first { self.listing_work(&subproblem)? } else { None };
        let planned = self.plan(&subproblem, listing_work.unwrap_or(f64::INFINITY));
        let objection =
            |plan: &Plan| plan.check_limits(self.context.memory(), self.context.meter.left()).err();
        let is_short = |plan: &Plan| {
            plan.work <= subproblem.enumerator.work_to_estimate() && objection(plan).is_none()
        };
        match &planned {
            Planned::Failed(Abort::Canceled) => return Err(CountError::Canceled),
            Planned::Found(plan) if is_short(plan) => {}
            _ if !estimates_first => listing_work = self.listing_work(&subproblem)?,
            _ => {}
        }

        let in_time = listing_work.filter(|&work| work <= u64_to_f64(self.context.meter.left()));
        let error = match (planned, listing_work) {
            (Planned::Found(plan), _) => match objection(&plan) {
                None => {
                    self.context.bytes_left =
                        self.context.bytes_left.saturating_sub(plan.own_bytes());
                    return Ok(Job { subproblem, listing_work: in_time, plan: Some(*plan) });
                }
                Some(abort) => {
                    let cheaper = listing_work.filter(|&work| {
                        work < plan.work && subproblem.enumerator.work_to_estimate() == 0.0
                    });
                    self.context.limit_error(cheaper.map_or(abort, Abort::Work), &plan)
                }
            },
            (Planned::Failed(abort), _) => self.error(abort),
            (Planned::TooWide, None) => CountError::TOO_WIDE,
            (Planned::NotWanted, None) if self.is_forced(Engine::Frontier) => {
                CountError::FrontierUnfit
            }
            (Planned::TooWide, Some(work)) => {
                self.context.too_wide(work, subproblem.enumerator.problem().widening_condition())
            }
            (Planned::NotWanted, Some(work)) => self.error(Abort::Work(work)),
            // Listing was asked for and has no estimate, so only the meter can stop it.
            (Planned::NotWanted, None) => {
                return Ok(Job { subproblem, listing_work: Some(0.0), plan: None });
            }
        };
        in_time.map(|work| Job { subproblem, listing_work: Some(work), plan: None }).ok_or(error)
    }

    /// Planning stops early once it would take a good part of `listing_work`.
    fn plan(&self, subproblem: &Subproblem, listing_work: f64) -> Planned {
        let spec = (!self.is_forced(Engine::Listing))
            .then(|| subproblem.enumerator.spec(self.aggregator.goal()));
        let Some(spec) = &spec.flatten() else { return Planned::NotWanted };
        let position = self.board.map(|board| {
            |cell: usize| {
                board.cell_at(subproblem.cells.as_ref().map_or(cell, |cells| cells[cell] as usize))
            }
        });
        let planner = OrderPlanner {
            spec,
            position: position.as_ref().map(|position| position as _),
            memory: self.context.memory(),
            listing_work,
            index_kind: self.context.options.index_kind,
            scope: &self.context.estimating(Engine::Frontier),
        };
        match planner.best() {
            Ok(plan) => plan.map_or(Planned::TooWide, |plan| Planned::Found(Box::new(plan))),
            Err(abort) => Planned::Failed(abort),
        }
    }

    fn listing_work(&self, subproblem: &Subproblem) -> Result<Option<f64>, CountError> {
        if self.is_forced(Engine::Frontier) {
            return Ok(None);
        }
        let scope = self.context.estimating(Engine::Listing);
        subproblem.enumerator.estimate_listing(&scope).map_err(|abort| self.error(abort))
    }

    fn run_job(&mut self, job: &Job, progress: ProgressRange) -> Result<(), Abort> {
        let subproblem = &job.subproblem;
        let Some(plan) = &job.plan else { return self.list(subproblem, u64::MAX, progress) };
        if job.choice().engine == Engine::Listing
            && self.try_listing(subproblem, saturating_u64(2.0 * plan.work), progress)?
        {
            return Ok(());
        }
        let spec = subproblem.enumerator.spec(self.aggregator.goal());
        let pass = FrontierPass {
            spec: &spec.expect("a plan was made from it"),
            plan,
            memory: self.context.memory(),
            scope: &self.context.meter.counting(Engine::Frontier, u64::MAX, progress),
        };
        match self.aggregator.add(subproblem, EngineRun::Frontier(&pass)) {
            Err(abort @ (Abort::Memory(_) | Abort::Work(_))) => {
                let Some(work) = job.listing_work else { return Err(abort) };
                self.list(subproblem, u64::MAX, progress.with_own(work))
            }
            result => result,
        }
    }

    /// Tells whether `most` work, and the memory, were enough.
    fn try_listing(
        &mut self,
        subproblem: &Subproblem,
        most: u64,
        progress: ProgressRange,
    ) -> Result<bool, Abort> {
        match self.list(subproblem, most, progress) {
            Err(Abort::Work(_) | Abort::Memory(_)) => Ok(false),
            result => result.map(|()| true),
        }
    }

    fn list(
        &mut self,
        subproblem: &Subproblem,
        most: u64,
        progress: ProgressRange,
    ) -> Result<(), Abort> {
        self.context.kept = self.aggregator.kept_bytes();
        let scope = &self.context.listing(most, progress);
        self.aggregator.add(subproblem, EngineRun::Listing(scope))
    }

    fn is_forced(&self, engine: Engine) -> bool {
        self.context.options.engine == Some(engine)
    }

    /// The error where there is no plan to name the cause.
    fn error(&self, abort: Abort) -> CountError {
        self.context.error(abort, self.whole.enumerator.is_shard().then_some(Burden::Shard))
    }
}

/// What came of planning a frontier.
enum Planned {
    Found(Box<Plan>),
    TooWide,
    Failed(Abort),
    /// Listing was asked for, or the query is a shard.
    NotWanted,
}

fn least_frontier_work(subproblem: &Subproblem) -> f64 {
    least_work(subproblem.enumerator.problem().allowed_count)
}

fn is_estimate_cheap(subproblem: &Subproblem) -> bool {
    subproblem.enumerator.work_to_estimate() <= least_frontier_work(subproblem)
}
