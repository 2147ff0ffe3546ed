//! One question about all sets. Each component goes to the engine that is cheaper for it, and to the other
//! if an estimate was wrong. All of them share one allowance.

use std::sync::Arc;

use super::allowance::{Allowance, BYTES_PER_CELL, LAST_RESORT_STEPS, TRIAL_STEPS};
use super::question::{Question, Scope};
use crate::frontier::{self, Plan, Subject};
use crate::grid::Pos;
use crate::grow::{Listing, Shard};
use crate::limits::{Burden, CountError, Engine, Halt, Share, float64, whole64};
use crate::space::{Board, Space};

pub(super) struct Census<'a> {
    pub whole: Scope,
    pub shard: Shard,
    pub board: Option<&'a Board>,
    pub allowance: Allowance<'a>,
    pub question: &'a mut dyn Question,
}

/// A scope that takes more than a trial, with the engines that are within the limits for it.
struct Job {
    scope: Scope,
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

impl Census<'_> {
    /// The engine that does most of the work, and the steps of all of it.
    pub fn estimate(mut self) -> Result<(Engine, f64), CountError> {
        if self.trial(&self.whole.clone())? {
            return Ok((Engine::Listing, float64(self.allowance.meter.spent())));
        }
        if let Some(steps) = self.cheap_listing()? {
            return Ok((Engine::Listing, steps));
        }
        let choices: Vec<_> = self.jobs()?.iter().map(Job::choice).collect();
        let heaviest = choices.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let steps = float64(self.allowance.meter.spent())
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
        Ok(self.allowance.meter.spent())
    }

    fn work_off_all(&mut self) -> Result<(), CountError> {
        let (jobs, goal) = (self.jobs()?, self.question.goal());
        if goal.can_overflow()
            && self.shard == Shard::WHOLE
            && self.whole.listing.problem().is_past_128_bits(goal.by_size)
        {
            return Err(CountError::Overflow);
        }
        let mut share = Share { whole: jobs.iter().map(|job| job.choice().1).sum(), ..Share::NONE };
        for job in &jobs {
            share = Share { before: share.before + share.own, own: job.choice().1, ..share };
            self.allowance.kept = self.question.kept_bytes();
            self.work_off(job, share).map_err(|halt| match &job.plan {
                Some(plan) => self.allowance.refusal(halt, plan),
                None => self.error(halt),
            })?;
        }
        Ok(())
    }

    fn last_resort(&mut self, whole: &Scope) -> Result<bool, CountError> {
        if !self.question.is_a_search() || self.insists_on(Engine::Frontier) {
            return Ok(false);
        }
        self.try_listing(whole, LAST_RESORT_STEPS, Share::NONE).map_err(|halt| self.error(halt))
    }

    /// Lists for a moment, and tells whether that was all.
    fn trial(&mut self, scope: &Scope) -> Result<bool, CountError> {
        if self.insists_on(Engine::Frontier) && !scope.listing.problem().sizes.is_empty() {
            return Ok(false);
        }
        self.try_listing(scope, TRIAL_STEPS, Share::NONE).map_err(|halt| self.error(halt))
    }

    fn list_cheaply(&mut self, whole: &Scope) -> Result<bool, CountError> {
        let Some(steps) = self.cheap_listing()? else { return Ok(false) };
        let most = 4.0 * frontier::least_steps(whole.listing.problem().allowed_total);
        let share = Share { before: 0.0, own: steps, whole: steps };
        self.try_listing(whole, whole64(most), share).map_err(|halt| self.error(halt))
    }

    fn listing_steps(&self, listing: &Listing) -> Result<Option<f64>, CountError> {
        if self.insists_on(Engine::Frontier) {
            return Ok(None);
        }
        let steps = listing.steps(&self.allowance.meter).map_err(|halt| self.error(halt))?;
        Ok(Some(steps * self.shard.share()))
    }

    /// The steps of listing the whole, if that is over before a frontier could be planned.
    fn cheap_listing(&self) -> Result<Option<f64>, CountError> {
        let most = frontier::least_steps(self.whole.listing.problem().allowed_total)
            .min(float64(self.allowance.meter.left()));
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
            || portions_bytes > self.allowance.room
        {
            let position = self.board.map(|board| |cell| board.cell_at(cell));
            return Ok(vec![self.job(whole, position.as_ref().map(|position| position as _))?]);
        }
        self.allowance.room -= portions_bytes;
        let (mut jobs, mut steps) = (Vec::new(), 0.0);
        for portion in problem.portions() {
            let listing =
                Arc::new(Listing::new(portion.problem, self.allowance.options.allow_masks));
            let scope = Scope { listing, cells: Some(portion.cells.as_slice().into()) };
            if self.trial(&scope)? {
                continue;
            }
            let board = self.board.filter(|_| portion.is_one_component);
            let position =
                board.map(|board| |cell: usize| board.cell_at(portion.cells[cell] as usize));
            let job = self.job(scope, position.as_ref().map(|position| position as _))?;
            steps += job.choice().1;
            if steps > float64(self.allowance.meter.left()) && !jobs.is_empty() {
                return Err(self.error(Halt::Work(steps)));
            }
            jobs.push(job);
        }
        Ok(jobs)
    }

    fn job(
        &mut self,
        scope: Scope,
        position: Option<&dyn Fn(usize) -> Pos>,
    ) -> Result<Job, CountError> {
        let steps = self.listing_steps(&scope.listing)?;
        let in_time = steps.filter(|&steps| steps <= float64(self.allowance.meter.left()));
        let may_sweep = !self.insists_on(Engine::Listing) && self.shard == Shard::WHOLE;
        let planned = may_sweep.then(|| {
            let subject = Subject::connected_sets(scope.listing.problem(), self.question.goal());
            self.allowance.plan(&subject, position, steps.unwrap_or(f64::INFINITY))
        });
        let plan = match planned {
            Some(Err(halt)) if halt == Halt::Canceled || in_time.is_none() => {
                return Err(self.error(halt));
            }
            plan => plan.and_then(Result::ok).flatten(),
        };
        let objection = plan.as_ref().and_then(|plan| self.allowance.objection(plan));
        match (plan, objection, steps) {
            (Some(plan), None, _) => {
                self.allowance.room = self.allowance.room.saturating_sub(plan.own_bytes());
                Ok(Job { scope, listing: in_time, plan: Some(plan) })
            }
            _ if in_time.is_some() => Ok(Job { scope, listing: in_time, plan: None }),
            (Some(plan), Some(halt), steps) => {
                let cheaper = steps.filter(|&steps| steps < plan.steps);
                Err(self.allowance.refusal(cheaper.map_or(halt, Halt::Work), &plan))
            }
            (None, _, Some(steps)) if may_sweep => {
                Err(self.allowance.too_wide(steps, scope.listing.problem().widening_condition()))
            }
            (None, _, Some(steps)) => Err(self.error(Halt::Work(steps))),
            (None, _, None) => Err(CountError::FrontierUnfit),
        }
    }

    fn work_off(&mut self, job: &Job, share: Share) -> Result<(), Halt> {
        let Some(plan) = &job.plan else { return self.list(&job.scope, u64::MAX, share) };
        if job.choice().0 == Engine::Listing
            && self.try_listing(&job.scope, whole64(2.0 * plan.steps), share)?
        {
            return Ok(());
        }
        let subject = Subject::connected_sets(job.scope.listing.problem(), self.question.goal());
        match self
            .allowance
            .sweep((&subject, plan), share, |pass| self.question.sweep(&job.scope, pass))
        {
            Err(Halt::Memory(_) | Halt::Work(_)) if job.listing.is_some() => {
                self.list(&job.scope, u64::MAX, share)
            }
            result => result,
        }
    }

    /// Tells whether `most` steps were enough.
    fn try_listing(&mut self, scope: &Scope, most: u64, share: Share) -> Result<bool, Halt> {
        match self.list(scope, most, share) {
            Err(Halt::Work(_)) => Ok(false),
            result => result.map(|()| true),
        }
    }

    fn list(&mut self, scope: &Scope, most: u64, share: Share) -> Result<(), Halt> {
        let parts = match self.allowance.options.parallel {
            #[cfg(feature = "rayon")]
            true if rayon::current_num_threads() > 1 => {
                scope.listing.shard_count(self.shard, share.own)
            }
            _ => 1,
        };
        self.question.list(
            scope,
            (self.shard, parts),
            &self.allowance.meter.counting(Engine::Listing, most, share),
        )
    }

    fn insists_on(&self, engine: Engine) -> bool {
        self.allowance.options.engine == Some(engine)
    }

    /// Where no plan says what is to blame.
    fn error(&self, halt: Halt) -> CountError {
        self.allowance.error(halt, (self.shard != Shard::WHOLE).then_some(Burden::Shard))
    }
}
