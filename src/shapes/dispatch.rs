//! One question about all sets. Each component goes to the engine that is cheaper for it, and to the other
//! if an estimate was wrong. All of them share one allowance.

use std::sync::Arc;

use super::aggregator::{Aggregator, Subproblem};
use super::context::{BYTES_PER_CELL, CountContext, LAST_RESORT_STEPS, TRIAL_STEPS};
use super::frontier::{Plan, Spec, least_steps};
use super::listing::{Listing, Shard};
use crate::grid::Pos;
use crate::limits::{Abort, Burden, CountError, Engine, ProgressRange};
use crate::space::{Board, Space};
use crate::util::{saturating_u64, u64_to_f64};

pub(crate) struct Dispatcher<'a> {
    pub whole: Subproblem,
    pub shard: Shard,
    pub board: Option<&'a Board>,
    pub context: CountContext<'a>,
    pub aggregator: &'a mut dyn Aggregator,
}

/// A scope that takes more than a trial, with the engines that are within the limits for it.
struct Job {
    subproblem: Subproblem,
    listing: Option<f64>,
    plan: Option<Plan>,
}

impl Job {
    /// The engine to start with, and its steps.
    fn choice(&self) -> (Engine, f64) {
        match (self.listing, &self.plan) {
            (listing, Some(plan)) if listing.is_none_or(|steps| plan.steps <= steps) => {
                (Engine::Frontier, plan.steps)
            }
            (listing, _) => (Engine::Listing, listing.unwrap_or(0.0)),
        }
    }
}

impl Dispatcher<'_> {
    /// The engine that does most of the work, and the steps of all of it.
    pub fn estimate(mut self) -> Result<(Engine, f64), CountError> {
        if self.trial(&self.whole.clone())? {
            return Ok((Engine::Listing, u64_to_f64(self.context.meter.spent())));
        }
        if let Some(steps) = self.cheap_listing()? {
            return Ok((Engine::Listing, steps));
        }
        let choices: Vec<_> = self.jobs()?.iter().map(Job::choice).collect();
        let heaviest = choices.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let steps = u64_to_f64(self.context.meter.spent())
            + choices.iter().map(|choice| choice.1).sum::<f64>();
        Ok((heaviest.map_or(Engine::Listing, |choice| choice.0), steps))
    }

    /// Answers the question, and gives the steps that it took.
    pub fn run(mut self) -> Result<u64, CountError> {
        let whole = self.whole.clone();
        if !self.trial(&whole)? && !self.list_cheaply(&whole)? {
            match self.work_off_all() {
                Err(CountError::WorkLimit { .. } | CountError::MemoryLimit { .. })
                    if self.last_resort(&whole)? => {}
                result => result?,
            }
        }
        Ok(self.context.meter.spent())
    }

    fn work_off_all(&mut self) -> Result<(), CountError> {
        let jobs = self.jobs()?;
        let goal = self.aggregator.goal();
        if goal.can_overflow()
            && self.shard == Shard::WHOLE
            && self.whole.listing.problem().is_past_128_bits(goal.by_size)
        {
            return Err(CountError::Overflow);
        }
        let mut progress = ProgressRange {
            whole: jobs.iter().map(|job| job.choice().1).sum(),
            ..ProgressRange::NONE
        };
        for job in &jobs {
            progress = ProgressRange {
                before: progress.before + progress.own,
                own: job.choice().1,
                ..progress
            };
            self.context.kept = self.aggregator.kept_bytes();
            self.run_job(job, progress).map_err(|abort| match &job.plan {
                Some(plan) => self.context.limit_error(abort, plan),
                None => self.error(abort),
            })?;
        }
        Ok(())
    }

    fn last_resort(&mut self, whole: &Subproblem) -> Result<bool, CountError> {
        if !self.aggregator.is_a_search() || self.insists_on(Engine::Frontier) {
            return Ok(false);
        }
        self.try_listing(whole, LAST_RESORT_STEPS, ProgressRange::NONE)
            .map_err(|abort| self.error(abort))
    }

    /// Lists for a moment, and tells whether that was all.
    fn trial(&mut self, subproblem: &Subproblem) -> Result<bool, CountError> {
        if self.insists_on(Engine::Frontier) && !subproblem.listing.problem().sizes.is_empty() {
            return Ok(false);
        }
        self.try_listing(subproblem, TRIAL_STEPS, ProgressRange::NONE)
            .map_err(|abort| self.error(abort))
    }

    fn list_cheaply(&mut self, whole: &Subproblem) -> Result<bool, CountError> {
        let Some(steps) = self.cheap_listing()? else { return Ok(false) };
        let most = 4.0 * least_steps(whole.listing.problem().allowed_total);
        let progress = ProgressRange { before: 0.0, own: steps, whole: steps };
        self.try_listing(whole, saturating_u64(most), progress).map_err(|abort| self.error(abort))
    }

    fn listing_steps(&self, listing: &Listing) -> Result<Option<f64>, CountError> {
        if self.insists_on(Engine::Frontier) {
            return Ok(None);
        }
        let steps = listing.steps(&self.context.meter).map_err(|abort| self.error(abort))?;
        Ok(Some(steps * self.shard.progress()))
    }

    /// The steps of listing the whole, if that is over before a frontier could be planned.
    fn cheap_listing(&self) -> Result<Option<f64>, CountError> {
        let most = least_steps(self.whole.listing.problem().allowed_total)
            .min(u64_to_f64(self.context.meter.left()));
        Ok(self.listing_steps(&self.whole.listing)?.filter(|&steps| steps <= most))
    }

    /// Answers for the components that a trial can, and plans the others, unless they are past the limits.
    fn jobs(&mut self) -> Result<Vec<Job>, CountError> {
        let whole = self.whole.clone();
        let problem = whole.listing.problem();
        let portions_bytes = problem.allowed_total.saturating_mul(2 * BYTES_PER_CELL);
        // Shards are cut from the whole.
        if self.shard != Shard::WHOLE
            || !problem.has_portions()
            || portions_bytes > self.context.room
        {
            let position = self.board.map(|board| |cell| board.cell_at(cell));
            return Ok(vec![self.job(whole, position.as_ref().map(|position| position as _))?]);
        }
        self.context.room -= portions_bytes;
        let mut jobs = Vec::new();
        let mut steps = 0.0;
        for portion in problem.portions() {
            let listing = Arc::new(Listing::new(portion.problem, self.context.options.allow_masks));
            let subproblem = Subproblem { listing, cells: Some(portion.cells.as_slice().into()) };
            if self.trial(&subproblem)? {
                continue;
            }
            let board = self.board.filter(|_| portion.is_connected);
            let position =
                board.map(|board| |cell: usize| board.cell_at(portion.cells[cell] as usize));
            let job = self.job(subproblem, position.as_ref().map(|position| position as _))?;
            steps += job.choice().1;
            if steps > u64_to_f64(self.context.meter.left()) && !jobs.is_empty() {
                return Err(self.error(Abort::Work(steps)));
            }
            jobs.push(job);
        }
        Ok(jobs)
    }

    fn job(
        &mut self,
        subproblem: Subproblem,
        position: Option<&dyn Fn(usize) -> Pos>,
    ) -> Result<Job, CountError> {
        let steps = self.listing_steps(&subproblem.listing)?;
        let in_time = steps.filter(|&steps| steps <= u64_to_f64(self.context.meter.left()));
        let may_sweep = !self.insists_on(Engine::Listing) && self.shard == Shard::WHOLE;
        let planned = may_sweep.then(|| {
            let spec = Spec::connected_sets(subproblem.listing.problem(), self.aggregator.goal());
            self.context.plan(&spec, position, steps.unwrap_or(f64::INFINITY))
        });
        let plan = match planned {
            Some(Err(abort)) if abort == Abort::Canceled || in_time.is_none() => {
                return Err(self.error(abort));
            }
            plan => plan.and_then(Result::ok).flatten(),
        };
        let check_limits = plan.as_ref().and_then(|plan| self.context.check_limits(plan));
        match (plan, check_limits, steps) {
            (Some(plan), None, _) => {
                self.context.room = self.context.room.saturating_sub(plan.own_bytes());
                Ok(Job { subproblem, listing: in_time, plan: Some(plan) })
            }
            _ if in_time.is_some() => Ok(Job { subproblem, listing: in_time, plan: None }),
            (Some(plan), Some(abort), steps) => {
                let cheaper = steps.filter(|&steps| steps < plan.steps);
                Err(self.context.limit_error(cheaper.map_or(abort, Abort::Work), &plan))
            }
            (None, _, Some(steps)) if may_sweep => {
                Err(self.context.too_wide(steps, subproblem.listing.problem().widening_condition()))
            }
            (None, _, Some(steps)) => Err(self.error(Abort::Work(steps))),
            (None, _, None) => Err(CountError::FrontierUnfit),
        }
    }

    fn run_job(&mut self, job: &Job, progress: ProgressRange) -> Result<(), Abort> {
        let Some(plan) = &job.plan else { return self.list(&job.subproblem, u64::MAX, progress) };
        if job.choice().0 == Engine::Listing
            && self.try_listing(&job.subproblem, saturating_u64(2.0 * plan.steps), progress)?
        {
            return Ok(());
        }
        let spec = Spec::connected_sets(job.subproblem.listing.problem(), self.aggregator.goal());
        match self
            .context
            .sweep((&spec, plan), progress, |pass| self.aggregator.sweep(&job.subproblem, pass))
        {
            Err(Abort::Memory(_) | Abort::Work(_)) if job.listing.is_some() => {
                self.list(&job.subproblem, u64::MAX, progress)
            }
            result => result,
        }
    }

    /// Tells whether `most` steps were enough.
    fn try_listing(
        &mut self,
        subproblem: &Subproblem,
        most: u64,
        progress: ProgressRange,
    ) -> Result<bool, Abort> {
        match self.list(subproblem, most, progress) {
            Err(Abort::Work(_)) => Ok(false),
            result => result.map(|()| true),
        }
    }

    fn list(
        &mut self,
        subproblem: &Subproblem,
        most: u64,
        progress: ProgressRange,
    ) -> Result<(), Abort> {
        let parts = match self.context.options.parallel {
            #[cfg(feature = "rayon")]
            true if rayon::current_num_threads() > 1 => {
                subproblem.listing.shard_count(self.shard, progress.own)
            }
            _ => 1,
        };
        self.aggregator.list(
            subproblem,
            (self.shard, parts),
            &self.context.meter.counting(Engine::Listing, most, progress),
        )
    }

    fn insists_on(&self, engine: Engine) -> bool {
        self.context.options.engine == Some(engine)
    }

    /// Where no plan says what is to blame.
    fn error(&self, abort: Abort) -> CountError {
        self.context.error(abort, (self.shard != Shard::WHOLE).then_some(Burden::Shard))
    }
}
