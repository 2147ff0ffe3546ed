//! Decides which method runs the coming lists. It has three parts:
//!
//! - **The rule.** Each engine estimates its work for the batch at hand. The cheapest runs, if it
//!   promises to beat single runs by a margin, with its set-up spread over the lists that are
//!   likely to come.
//! - **The check.** The engine reports the work that it really did. Once it has fallen behind the
//!   next best method by more than a small allowance, it stops, and is left out for a while.
//! - **The back-off.** Planning and failed trials are losses. After each, the planner waits until
//!   the loss is a small share of all the work since, and twice as long after each repeat.

use super::batch::{MOST_LISTS, SEEDS_TO_READ};
use super::work::{ITEM, RunSample, Work};
use crate::util::to_f64;

/// An engine must beat single runs by this factor, which covers the errors in counting work.
const MARGIN: f64 = 1.4;
/// The share of all work that may be lost on planning, and again on an engine that fails.
const MAX_LOSS_SHARE: f64 = 0.06;
/// A caller may stop early. So an iterator's size hint counts for at most this many times the lists
/// seen so far.
const MAX_SIZE_HINT_FACTOR: f64 = 16.0;
/// A wait stops doubling at this multiple, so that a change in the lists is noticed in the end.
const LONGEST_WAIT: f64 = 4.0;

/// A way to get the summaries of a sweep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// One run for each list.
    #[default]
    Single,
    /// A bit for each list.
    Lanes,
    /// A map of distances for each site.
    Maps,
}

/// A wait, whose clock is the work done.
#[derive(Clone, Copy, Debug, Default)]
struct BackOff {
    until: f64,
    /// The factor by which the wait is lengthened. It is 0 before the first wait.
    multiple: f64,
}

impl BackOff {
    fn start(&mut self, now: f64, loss: f64) {
        self.multiple = (2.0 * self.multiple).clamp(1.0, LONGEST_WAIT);
        self.until = now + self.multiple * loss / MAX_LOSS_SHARE;
    }
}

/// How an engine has done since it was last chosen.
#[derive(Clone, Copy, Debug, Default)]
struct EngineRecord {
    /// The most work for each list at which it is still the best method.
    target: f64,
    /// How far it may fall behind that.
    allowed_loss: f64,
    /// Its lead over the target, or its lag if negative.
    work_saved: f64,
    /// Set-up work beyond this counts as running work.
    setup_allowed: f64,
    setup_done: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SweepPlanner {
    /// The method of the last plan.
    pub chosen: Method,
    /// A typical single run.
    pub run: RunSample,
    /// The sum of the single runs since the last plan, and their number.
    recent: RunSample,
    recent_runs: f64,
    /// All the work and all the lists that were done so far.
    work: f64,
    lists: f64,
    next_plan: BackOff,
    record: EngineRecord,
    /// For each method, the wait since it last failed.
    failures: [BackOff; 3],
}

impl SweepPlanner {
    /// The method for the next list, or `None` if it is time to [`plan`](Self::plan).
    #[inline]
    pub fn method(&self) -> Option<Method> {
        self.method_in_force().or_else(|| self.needs_runs().then_some(Method::Single))
    }

    /// The chosen method, until its plan runs out.
    #[inline]
    pub fn method_in_force(&self) -> Option<Method> {
        (self.work < self.next_plan.until).then_some(self.chosen)
    }

    /// A plan needs a fresh single run to compare with. And very short runs must first earn what
    /// the first plan costs.
    #[inline]
    fn needs_runs(&self) -> bool {
        let runs = self.recent_runs;
        if runs == 0.0 || self.next_plan.multiple > 0.0 {
            return runs == 0.0;
        }
        let batch = to_f64(MOST_LISTS);
        MAX_LOSS_SHARE * self.work * (1.0 + batch / runs)
            < work_to_plan(batch, self.recent.seeds / runs)
    }

    /// The number of lists over which set-up can pay off: those `at_hand`, and some of those that
    /// the size hint has `promised`. Even without a hint, a sweep that has gone on for long is
    /// expected to go on a little longer.
    pub fn horizon(&self, at_hand: usize, promised: usize) -> f64 {
        let trusted = to_f64(promised).min(MAX_SIZE_HINT_FACTOR * (self.lists + to_f64(at_hand)));
        to_f64(at_hand) + trusted.max(MAX_LOSS_SHARE * self.lists)
    }

    /// Blends the single runs since the last plan into the typical one, which the estimates need.
    pub fn update_typical_run(&mut self) {
        let share = if self.run.work == 0.0 { 1.0 } else { 0.5 };
        self.run = self.run.plus(-share, self.run).plus(share / self.recent_runs, self.recent);
        self.recent = RunSample::default();
        self.recent_runs = 0.0;
    }

    /// Applies the rule to choose a method. Each estimate has the running work of one list, and the
    /// whole set-up.
    pub fn plan(&mut self, estimates: [(Method, Option<Work>); 2], at_hand: usize, horizon: f64) {
        let mut best = (Method::Single, Work { running: self.run.work / MARGIN, setup: 0.0 });
        let mut runner_up = f64::INFINITY;
        let each_list = |estimate: Work| estimate.running + estimate.setup / horizon;
        for (method, estimate) in estimates {
            let has_waited = self.work >= self.failures[method as usize].until;
            let Some(estimate) = estimate.filter(|_| has_waited) else { continue };
            runner_up = runner_up.min(each_list(estimate).max(each_list(best.1)));
            if each_list(estimate) < each_list(best.1) {
                best = (method, estimate);
            }
        }
        let (method, estimate) = best;
        if method != self.chosen {
            self.next_plan = BackOff::default();
        }
        self.chosen = method;
        self.record = EngineRecord {
            target: runner_up - estimate.setup / horizon,
            allowed_loss: MAX_LOSS_SHARE * to_f64(at_hand) * self.run.work,
            setup_allowed: MARGIN * estimate.setup,
            ..EngineRecord::default()
        };
        // An engine also loses the single run that the next plan needs.
        let sample = if method == Method::Single { 0.0 } else { self.run.work };
        let loss = work_to_plan(to_f64(at_hand), self.run.seeds) + sample;
        self.next_plan.start(self.work + estimate.setup, loss);
    }

    /// The work above which the chosen engine should leave a list to a single run.
    pub fn work_of_a_run(&self) -> f64 {
        self.run.work.max(self.record.target)
    }

    #[inline]
    pub fn record_run(&mut self, run: RunSample) {
        if self.method_in_force().is_some_and(|method| method != Method::Single) {
            // The engine could not take this list.
            self.record(Work { running: run.work, setup: 0.0 }, 1);
        } else {
            self.work += run.work;
            self.lists += 1.0;
        }
        self.recent = self.recent.plus(1.0, run);
        self.recent_runs += 1.0;
    }

    /// Applies the check, after the chosen engine did this `work` for so many `lists`.
    pub fn record(&mut self, work: Work, lists: usize) {
        self.work += work.running + work.setup;
        self.lists += to_f64(lists);
        let record = &mut self.record;
        let setup = work.setup.min(record.setup_allowed - record.setup_done);
        let running = work.running + work.setup - setup;
        record.setup_done += setup;
        // The lead is capped, so that early gains do not hide a change in the lists.
        record.work_saved =
            (record.work_saved + record.target * to_f64(lists) - running).min(record.allowed_loss);
        // Set-up pays off only for an engine that leads.
        if record.work_saved < 0.0 && record.setup_done - record.work_saved > record.allowed_loss {
            self.fail();
        }
    }

    /// Records that the chosen engine found, after this `work`, that it cannot run the batch.
    pub fn record_refusal(&mut self, work: f64) {
        self.work += work;
        self.record.work_saved -= work;
        self.fail();
    }

    fn fail(&mut self) {
        let loss = self.record.setup_done - self.record.work_saved.min(0.0);
        self.failures[self.chosen as usize].start(self.work, loss);
        self.next_plan.until = 0.0;
    }

    /// Runs `method` for this much `work`, without the check.
    #[cfg(feature = "_switches")]
    pub fn force(&mut self, method: Method, work: f64) {
        self.chosen = method;
        self.record = EngineRecord {
            target: f64::INFINITY,
            allowed_loss: f64::INFINITY,
            ..EngineRecord::default()
        };
        self.next_plan = BackOff { until: self.work + work, multiple: 1.0 };
    }
}

/// The work of reading ahead so many `lists` of so many `seeds`, and taking their statistics.
fn work_to_plan(lists: f64, seeds: f64) -> f64 {
    ITEM * (lists * (2.0 + seeds) + (lists * seeds).min(to_f64(SEEDS_TO_READ)))
}
