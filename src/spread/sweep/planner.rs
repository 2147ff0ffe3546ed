//! Which method runs the coming lists, and for how long.
//!
//! A plan holds for a *stint*. The stint ends when enough work is done to pay for a new survey, or when
//! its engine has fallen behind the next best method. In that case the price that the engine measured
//! replaces its estimate for a while, so a wrong guess is not made again until it is paid for.

use super::prices::{
    LEEWAY, MARGIN, MEMORY, PATIENCE, PLAN, READ_AHEAD, RECENCY, STAKE, SURVEY_SEEDS,
    SURVEY_SHARES, SURVEYED_SEED, TRUST, price_f64,
};
use crate::spread::single::{SearchState, Settings};
use crate::spread::sweep::prices::single;

/// A way to get the summaries of a sweep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// One run for each list.
    Single,
    /// A bit for each list.
    Lanes,
    /// A map of distances for each site.
    Maps,
}

/// What an engine expects to take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CostEstimate {
    pub each_list: f64,
    pub setup: f64,
}

/// What an engine took.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    pub running: f64,
    pub setup: f64,
}

/// What a single run is like.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RunSample {
    pub price: f64,
    pub settled: f64,
    pub rounds: f64,
}

impl RunSample {
    #[inline]
    pub fn of_run(search: &SearchState, settings: &Settings) -> Self {
        let settled = price_f64(search.settled().len());
        let tallies =
            u8::from(search.palette().len() > 1) + u8::from(settings.scope.weights.is_some());
        let each_cell = price_of_cell(settings) + single::TALLY * f64::from(tallies);
        Self {
            price: single::RUN
                + single::SEED * price_f64(search.seed_count())
                + each_cell * settled,
            settled,
            rounds: search.rounds().into(),
        }
    }
}

/// For a single run to settle one cell.
#[inline]
pub(super) fn price_of_cell(settings: &Settings) -> f64 {
    settings.degree * if settings.costs.is_some() { single::STEP_WITH_COST } else { single::STEP }
}

#[derive(Clone, Copy, Debug, Default)]
struct MeasuredCost {
    each_list: f64,
    /// The total work at which it is forgotten.
    until: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Planner {
    pub method: Method,
    /// The price of a list by the next best method.
    pub runner_up: f64,
    pub sample: RunSample,
    /// Whether the sample is from the lists at hand.
    pub is_sampled: bool,

    /// The work and the lists so far, and at the start of the stint.
    total: (f64, f64),
    at_start: (f64, f64),
    epoch_ends: f64,
    /// How far the engine may still fall behind its rival.
    credit: f64,
    most_credit: f64,
    /// What it may still spend on setting up, before that counts against it.
    allowance: f64,
    patience: f64,
    /// The coming runs that were booked ahead.
    unrecorded: u8,
    lessons: [MeasuredCost; 3],
}

impl Planner {
    pub fn new() -> Self {
        Self {
            method: Method::Single,
            runner_up: f64::INFINITY,
            sample: RunSample::default(),
            is_sampled: false,
            total: (0.0, 0.0),
            at_start: (0.0, 0.0),
            epoch_ends: 0.0,
            credit: 0.0,
            most_credit: 0.0,
            allowance: 0.0,
            patience: PATIENCE[0],
            unrecorded: 0,
            lessons: Default::default(),
        }
    }

    #[inline]
    pub fn is_due(&self) -> bool {
        self.total.0 >= self.epoch_ends
    }

    pub fn end_epoch(&mut self) {
        self.epoch_ends = 0.0;
    }

    /// The price at which an engine should leave a list to a single run.
    #[inline]
    pub fn alternative(&self) -> f64 {
        if self.runner_up.is_finite() { self.sample.price } else { f64::INFINITY }
    }

    /// The seeds that a survey of `lists` may read.
    pub fn survey_size(&self, lists: usize) -> f64 {
        let [cheap, dear] =
            SURVEY_SHARES.map(|share| share * self.sample.price * price_f64(lists) / SURVEYED_SEED);
        cheap.max(dear.min(SURVEY_SEEDS))
    }

    /// The lists over which setting up pays off, given those `at_hand` and those `promised` beyond them.
    /// Without a promise, it may stake a share of what was done.
    pub fn horizon(&self, at_hand: usize, promised: usize) -> f64 {
        let at_hand = price_f64(at_hand);
        let done = self.total.1;
        at_hand
            + price_f64(promised.min(usize::MAX / 2))
                .min(TRUST * (done + at_hand))
                .max(STAKE * done)
    }

    /// Starts a stint, after a survey that read `seeds` of the `lists` at hand.
    pub fn plan(
        &mut self,
        quotes: [(Method, Option<CostEstimate>); 2],
        lists: usize,
        horizon: f64,
        seeds: f64,
    ) {
        let single = CostEstimate { each_list: self.sample.price, setup: 0.0 };
        let mut offers = vec![(Method::Single, single)];
        for (method, estimate) in quotes {
            let Some(mut estimate) = estimate else { continue };
            let lesson = self.lessons[method as usize];
            if self.total.0 < lesson.until {
                estimate.each_list = lesson.each_list;
            }
            offers.push((method, estimate));
        }
        let spread_out = |estimate: CostEstimate| estimate.each_list + estimate.setup / horizon;
        let appeal = |&(method, estimate): &(Method, CostEstimate)| {
            spread_out(estimate) / if method == Method::Single { MARGIN } else { 1.0 }
        };
        offers.sort_by(|a, b| appeal(a).total_cmp(&appeal(b)));
        let (method, estimate) = offers[0];
        let lists = price_f64(lists);
        self.runner_up = offers[1..]
            .iter()
            .map(|&(_, estimate)| spread_out(estimate))
            .fold(single.each_list, f64::min);
        // An engine may trail a rival engine, whose price is a guess, for longer than it may trail single runs.
        self.credit = lists * (STAKE * single.each_list).min(LEEWAY * self.runner_up);
        self.allowance = 2.0 * estimate.setup;
        self.most_credit = self.credit + self.runner_up * lists;
        self.patience =
            if method == self.method { PATIENCE[1].min(2.0 * self.patience) } else { PATIENCE[0] };
        // An engine is held up by the run that is sampled, and by reading a whole batch ahead.
        let delay =
            if method == Method::Single { 0.0 } else { single.each_list + READ_AHEAD * lists };
        self.start(method, estimate.setup + self.patience * (PLAN + SURVEYED_SEED * seeds + delay));
    }

    /// Starts a stint that was not chosen by price, so that it has no rival.
    pub fn force(&mut self, method: Method, work: f64) {
        self.runner_up = f64::INFINITY;
        self.credit = f64::INFINITY;
        self.most_credit = f64::INFINITY;
        self.start(method, work);
    }

    fn start(&mut self, method: Method, work: f64) {
        self.method = method;
        self.at_start = self.total;
        self.epoch_ends = self.total.0 + work;
        self.is_sampled = false;
        self.unrecorded = 0;
    }

    #[inline]
    pub fn record_run(&mut self, search: &SearchState, settings: &Settings) {
        match self.unrecorded.checked_sub(1) {
            Some(left) => self.unrecorded = left,
            None => self.record_sample(RunSample::of_run(search, settings)),
        }
    }

    fn record_sample(&mut self, run: RunSample) {
        // After an engine's stint, the runs before it say little.
        let is_first = !self.is_sampled && (self.method != Method::Single || self.total.1 == 0.0);
        let weight = if is_first { 1.0 } else { RECENCY };
        let mean = |old: f64, new: f64| old + weight * (new - old);
        self.sample = RunSample {
            price: mean(self.sample.price, run.price),
            settled: mean(self.sample.settled, run.settled),
            rounds: mean(self.sample.rounds, run.rounds),
        };
        if self.method == Method::Single || self.is_due() {
            self.is_sampled = true;
            // Keeping the books would be a good part of a very short run, so one stands for several.
            let is_short = !self.is_due() && self.sample.price < single::SHORT_RUN;
            self.unrecorded = if is_short { single::SHORT_RUNS - 1 } else { 0 };
            let runs = f64::from(self.unrecorded + 1);
            self.total = (self.total.0 + runs * run.price, self.total.1 + runs);
        } else {
            self.record(Work { running: run.price, setup: 0.0 }, 1);
        }
    }

    /// Notes that the stint's engine took `work` for `lists`.
    #[inline]
    pub fn record(&mut self, Work { running, setup }: Work, lists: usize) {
        self.total = (self.total.0 + running + setup, self.total.1 + price_f64(lists));
        let allowed = setup.min(self.allowance);
        self.allowance -= allowed;
        let gain = self.runner_up * price_f64(lists) - running - (setup - allowed);
        self.credit = self.most_credit.min(self.credit + gain);
        if self.credit < 0.0 {
            let work = self.total.0 - self.at_start.0;
            let lists = self.total.1 - self.at_start.1;
            self.learn(work / lists.max(1.0), work);
        }
    }

    /// Notes that the engine gave up after `work`, as a list would have cost `each_list`.
    pub fn record_failure(&mut self, work: f64, each_list: f64) {
        self.total.0 += work;
        self.learn(each_list, work);
    }

    fn learn(&mut self, each_list: f64, work: f64) {
        let each_list = each_list.max(MARGIN * self.runner_up);
        self.lessons[self.method as usize] =
            MeasuredCost { each_list, until: self.total.0 + MEMORY * work };
        self.end_epoch();
    }
}
