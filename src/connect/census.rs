//! One count. Each component goes to the engine that is cheaper for it, and to the other if an estimate
//! was wrong. All of them share one meter.

use super::options::Options;
use super::sums::Sums;
use crate::frontier::{self, Goal, Plan, Planning};
use crate::grid::Pos;
use crate::grow::{Listing, Shard};
use crate::limits::{
    CountError, DEFAULT_MEMORY_LIMIT, Engine, Halt, Meter, Share, float64, whole, whole64,
};
use crate::space::{Board, Space};

/// A count this short is over before both engines could be estimated.
const TRIAL_STEPS: u64 = 1 << 14;
/// For the table of neighbours at four a cell, the components, the roots and their odds.
const BYTES_PER_CELL: usize = 64;

/// What is left of the memory limit, or of its default if that is more, once the space is laid out.
pub(super) fn room(cells: usize, limit: usize) -> Result<usize, CountError> {
    let needed = cells as u128 * BYTES_PER_CELL as u128;
    let room = usize::try_from(needed)
        .ok()
        .and_then(|needed| limit.max(DEFAULT_MEMORY_LIMIT).checked_sub(needed));
    room.ok_or(CountError::MemoryLimit { needed, limit })
}

pub(super) struct Census<'a> {
    pub whole: &'a Listing,
    pub shard: Shard,
    pub options: &'a Options,
    pub board: Option<&'a Board>,
    pub goal: Goal,
    pub meter: Meter,
    /// See [`room`]. Parts and plans come out of it.
    pub room: usize,
    pub sums: Sums,
}

/// A component that takes more than a trial, with the engines that are within the limits for it.
struct Job {
    /// `None` for the whole.
    part: Option<Listing>,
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
    pub fn estimate(&mut self) -> Result<(Engine, f64), CountError> {
        if self.trial(self.whole)? {
            return Ok((Engine::Listing, float64(self.meter.spent())));
        }
        if let Some(steps) = self.cheap_listing()? {
            return Ok((Engine::Listing, steps));
        }
        let choices: Vec<_> = self.jobs()?.iter().map(Job::choice).collect();
        let heaviest = choices.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let steps =
            float64(self.meter.spent()) + choices.iter().map(|choice| choice.1).sum::<f64>();
        Ok((heaviest.map_or(Engine::Listing, |choice| choice.0), steps))
    }

    /// Fills in the sums.
    pub fn run(&mut self) -> Result<(), CountError> {
        if self.trial(self.whole)? {
            return Ok(());
        }
        if let Some(steps) = self.cheap_listing()? {
            let most = 4.0 * frontier::least_steps(self.whole.problem().allowed_total);
            match self.list(
                self.whole,
                whole64(most),
                Share { before: 0.0, own: steps, whole: steps },
            ) {
                Err(Halt::Work(_)) => {}
                result => return result.map_err(|halt| self.error(halt)),
            }
        }
        let jobs = self.jobs()?;
        if self.goal != Goal::BigTotal
            && self.shard == Shard::WHOLE
            && self.whole.problem().is_past_128_bits(self.goal == Goal::BySize)
        {
            return Err(CountError::Overflow);
        }
        let mut share = Share { whole: jobs.iter().map(|job| job.choice().1).sum(), ..Share::NONE };
        for job in &jobs {
            share = Share { before: share.before + share.own, own: job.choice().1, ..share };
            self.work_off(job, share).map_err(|halt| self.error(halt))?;
        }
        Ok(())
    }

    /// Lists for a moment, and tells whether that was all.
    fn trial(&mut self, listing: &Listing) -> Result<bool, CountError> {
        if self.options.engine == Some(Engine::Frontier) && !listing.problem().sizes.is_empty() {
            return Ok(false);
        }
        let stage = self.meter.counting(Engine::Listing, TRIAL_STEPS, Share::NONE);
        match listing.tally(self.shard, &stage) {
            Ok(totals) => self.sums.add_by_size(&totals),
            Err(Halt::Work(_)) => return Ok(false),
            Err(halt) => return Err(self.error(halt)),
        }
        Ok(true)
    }

    fn listing_steps(&self, listing: &Listing) -> Result<Option<f64>, CountError> {
        if self.options.engine == Some(Engine::Frontier) {
            return Ok(None);
        }
        Ok(Some(listing.steps(&self.meter).map_err(|halt| self.error(halt))? * self.shard.share()))
    }

    /// The steps of listing the whole, if that is over before a frontier could be planned.
    fn cheap_listing(&self) -> Result<Option<f64>, CountError> {
        let most = frontier::least_steps(self.whole.problem().allowed_total)
            .min(float64(self.meter.left()));
        Ok(self.listing_steps(self.whole)?.filter(|&steps| steps <= most))
    }

    /// Counts the components that a trial can, and plans the others, unless they are past the limits.
    fn jobs(&mut self) -> Result<Vec<Job>, CountError> {
        let problem = self.whole.problem();
        let parts_bytes = problem.allowed_total.saturating_mul(2 * BYTES_PER_CELL);
        // Shards are cut from the whole.
        if self.shard != Shard::WHOLE || !problem.has_parts() || parts_bytes > self.room {
            let position = self.board.map(|board| |cell| board.cell_at(cell));
            return Ok(vec![self.job(None, position.as_ref().map(|position| position as _))?]);
        }
        self.room -= parts_bytes;
        let (mut jobs, mut steps) = (Vec::new(), 0.0);
        for part in problem.parts() {
            let listing = Listing::new(part.problem, self.options.allow_masks);
            if self.trial(&listing)? {
                continue;
            }
            let position = self
                .board
                .zip(part.cells)
                .map(|(board, cells)| move |cell: usize| board.cell_at(cells[cell] as usize));
            let job = self.job(Some(listing), position.as_ref().map(|position| position as _))?;
            steps += job.choice().1;
            if steps > float64(self.meter.left()) && !jobs.is_empty() {
                return Err(self.error(Halt::Work(steps)));
            }
            jobs.push(job);
        }
        Ok(jobs)
    }

    fn job(
        &mut self,
        part: Option<Listing>,
        position: Option<&dyn Fn(usize) -> Pos>,
    ) -> Result<Job, CountError> {
        let listing = part.as_ref().unwrap_or(self.whole);
        let (problem, steps, left) =
            (listing.problem(), self.listing_steps(listing)?, self.meter.left());
        let in_time = steps.filter(|&steps| steps <= float64(left));
        let may_sweep = self.options.engine != Some(Engine::Listing)
            && self.shard == Shard::WHOLE
            && !problem.rest_connected;
        let planning = Planning {
            problem,
            position,
            goal: self.goal,
            memory: self.memory(),
            room: self.room,
            rival: steps.unwrap_or(f64::INFINITY),
            indexing: self.options.indexing,
            stage: &self.meter.estimating(Engine::Frontier),
        };
        let plan = match may_sweep.then(|| planning.best()) {
            Some(Err(halt)) if halt == Halt::Canceled || in_time.is_none() => {
                return Err(self.error(halt));
            }
            plan => plan.and_then(Result::ok).flatten(),
        };
        let fits = plan.as_ref().map(|plan| plan.might_fit(self.memory(), left));
        if in_time.is_some() || fits == Some([true; 2]) {
            let plan = plan.filter(|_| fits == Some([true; 2]));
            self.room = self.room.saturating_sub(plan.as_ref().map_or(0, Plan::own_bytes));
            return Ok(Job { part, listing: in_time, plan });
        }
        let limit = self.options.work_limit;
        Err(match (plan, steps) {
            (Some(plan), Some(steps)) if steps < plan.steps => self.error(Halt::Work(steps)),
            (Some(plan), _) if fits.is_some_and(|[memory, _]| memory) => {
                self.error(Halt::Work(plan.steps))
            }
            (Some(plan), _) => CountError::MemoryLimit {
                needed: whole(plan.bytes),
                limit: self.options.memory_limit,
            },
            (None, Some(steps)) => {
                CountError::WorkLimit { needed: whole(steps), limit, too_wide: may_sweep }
            }
            (None, None) => CountError::FrontierUnfit,
        })
    }

    fn work_off(&mut self, job: &Job, share: Share) -> Result<(), Halt> {
        let listing = job.part.as_ref().unwrap_or(self.whole);
        let Some(plan) = &job.plan else { return self.list(listing, u64::MAX, share) };
        if job.choice().0 == Engine::Listing {
            match self.list(listing, whole64(2.0 * plan.steps), share) {
                Err(Halt::Work(_)) => {}
                result => return result,
            }
        }
        let stage = self.meter.counting(Engine::Frontier, u64::MAX, share);
        let resources = (self.memory(), self.options.parallel);
        match frontier::totals(listing.problem(), plan, self.goal, resources, &stage) {
            Ok(totals) => totals.iter().for_each(|(size, limbs)| self.sums.add(*size, limbs)),
            Err(Halt::Memory(_) | Halt::Work(_)) if job.listing.is_some() => {
                return self.list(listing, u64::MAX, share);
            }
            Err(Halt::Memory(bytes)) => {
                return Err(Halt::Memory(
                    bytes.max(whole(plan.bytes).try_into().unwrap_or(usize::MAX)),
                ));
            }
            Err(halt) => return Err(halt),
        }
        Ok(())
    }

    fn list(&mut self, listing: &Listing, most: u64, share: Share) -> Result<(), Halt> {
        let stage = self.meter.counting(Engine::Listing, most, share);
        let totals = match self.options.parallel {
            #[cfg(feature = "rayon")]
            true => listing.par_tally(self.shard, share.own, &stage)?,
            _ => listing.tally(self.shard, &stage)?,
        };
        self.sums.add_by_size(&totals);
        Ok(())
    }

    /// The bytes that tables may take.
    fn memory(&self) -> usize {
        self.options.memory_limit.min(self.room)
    }

    fn error(&self, halt: Halt) -> CountError {
        let Options { work_limit, memory_limit, .. } = *self.options;
        match halt {
            Halt::Work(steps) => CountError::WorkLimit {
                needed: whole(steps).max(u128::from(work_limit) + 1),
                limit: work_limit,
                too_wide: false,
            },
            // What is in use besides comes on top.
            Halt::Memory(bytes) => CountError::MemoryLimit {
                needed: bytes as u128 + (memory_limit - self.memory()) as u128,
                limit: memory_limit,
            },
            Halt::Overflow => CountError::Overflow,
            Halt::Canceled => CountError::Canceled,
        }
    }
}
