//! The work and the memory of an order under each index, added up step by step.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::spec::Spec;
use super::state_estimate::StateModel;
use crate::limits::{Burden, MAX_WIDTH};
use crate::shapes::frontier::index::{
    BYTES_PER_HALF, FrontierLine, MotzkinRanker, Moves, PlanarFrontier, PlanarStep, StateInterner,
};
use crate::shapes::frontier::prices;
use crate::shapes::frontier::step::{Scheduler, Step};
use crate::shapes::frontier::traceback::BYTES_PER_KEPT_TABLE;
use crate::util::to_f64;

const WORD_BYTES: f64 = 8.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub work: f64,
    /// The peak, without the tables that are kept only for speed.
    pub peak_bytes: f64,
    /// The sum of all tables, if they are kept for a backward pass.
    pub kept_bytes: Option<f64>,
}

impl Cost {
    pub fn bytes(&self) -> f64 {
        self.peak_bytes + self.kept_bytes.unwrap_or(0.0)
    }

    fn add(&mut self, work: f64, bytes: f64, table_bytes: f64) {
        self.work += prices::CELL + work;
        self.peak_bytes = self.peak_bytes.max(bytes);
        if let Some(kept) = &mut self.kept_bytes {
            *kept += to_f64(BYTES_PER_KEPT_TABLE) + table_bytes;
        }
    }
}

/// The estimate for one hashed step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepForecast {
    pub states: f32,
    /// The work from the start of the pass to the end of this step.
    pub work: f32,
}

pub(crate) struct HashedCosting {
    pub cost: Cost,
    /// Steps with the same recent history, such as one column in every row of a board, meet much
    /// the same states. So they share a phase.
    pub scheduler: Scheduler<Step, u64>,
    pub forecast: Vec<StepForecast>,
    history: VecDeque<Step>,
    key: u64,
    /// The states that each phase has met, and their sum.
    met: Vec<f64>,
    all_met: f64,
    state_len: usize,
}

impl HashedCosting {
    pub fn new(cost: Cost, most_steps: usize) -> Self {
        Self {
            cost,
            scheduler: Scheduler::new(most_steps),
            forecast: Vec::with_capacity(most_steps),
            history: VecDeque::new(),
            met: Vec::new(),
            all_met: 0.0,
            state_len: 0,
            key: 0,
        }
    }

    fn state_bytes(&self) -> f64 {
        to_f64(StateInterner::bytes_for_each(self.state_len) + size_of::<Moves>())
    }

    /// How many times larger a row of this many `words` is for being hashed.
    pub fn overhead(&self, words: f64) -> f64 {
        1.0 + self.state_bytes() / (WORD_BYTES * words)
    }

    /// Turns to the next cell, after which a state has `state_len` words.
    pub fn begin(&mut self, step: Step, state_len: usize) {
        self.history.truncate(MAX_WIDTH);
        self.history.push_front(step);
        let recent = self.history.iter().take(step.width + 1);
        self.key = recent.fold(0, |hash, step| FxBuildHasher.hash_one((hash, step)));
        self.state_len = self.state_len.max(state_len);
    }

    /// Adds one of the cell's steps.
    pub fn push(&mut self, step: Step, states: f64, words: f64, memory: usize) {
        let phase = self.scheduler.push(step, self.key);
        self.met.resize(self.met.len().max(phase + 1), 0.0);
        let unmet = (states - self.met[phase]).max(0.0);
        // Only a phase that comes again is kept.
        self.all_met += if self.met[phase] > 0.0 { unmet } else { 0.0 };
        self.met[phase] += unmet;
        let state_bytes = self.state_bytes();
        let is_kept = self.all_met * state_bytes <= to_f64(memory);
        let hashing = prices::new_state(self.state_len) * if is_kept { unmet } else { states };
        self.cost.add(
            hashing + states * (prices::HASHED_ROW + prices::WORD * words),
            2.0 * states * (state_bytes + WORD_BYTES * words),
            states * (to_f64(size_of::<Moves>()) + WORD_BYTES * words),
        );
        #[expect(clippy::cast_possible_truncation, reason = "a forecast is rough")]
        self.forecast.push(StepForecast { states: states as f32, work: self.cost.work as f32 });
    }
}

pub(crate) struct RankedCosting {
    pub cost: Cost,
    pub scheduler: Scheduler<PlanarStep, ()>,
    planar: PlanarFrontier,
    rows: FxHashMap<FrontierLine, f64>,
}

impl RankedCosting {
    pub fn new(cost: Cost, most_steps: usize) -> Self {
        let scheduler = Scheduler::new(most_steps);
        Self { cost, scheduler, planar: PlanarFrontier::default(), rows: FxHashMap::default() }
    }

    /// Returns false if the frontier is not planar when its cells are lined up by `across`.
    pub fn push(&mut self, step: Step, across: i64, words: f64) -> bool {
        let Some(planar_step) = self.planar.decide(step, across) else { return false };
        let phases = self.scheduler.schedule.phases.len();
        let rows = *self
            .rows
            .entry(planar_step.after)
            .or_insert_with(|| MotzkinRanker::count(planar_step.after));
        let halves = MotzkinRanker::halves(rows);
        let is_new_phase = self.scheduler.push(planar_step, ()) == phases;
        let building = if is_new_phase { prices::NEW_HALF * halves } else { 0.0 };
        self.cost.add(
            building + rows * (prices::RANKED_ROW + prices::WORD * words),
            2.0 * rows * WORD_BYTES * words + halves * to_f64(BYTES_PER_HALF),
            rows * WORD_BYTES * words,
        );
        true
    }
}

/// Estimates how many 64-bit limbs the counts of a pass have after each cell.
///
/// A shape is fixed by a few *choices*, such as where each of its branches ends, and each choice is
/// one of the decided cells. On an open board nearly every cell is a choice, so counts have almost
/// a bit for each cell. Along a corridor there are only the two ends, and counts stay short.
pub(super) struct CountLength<'a> {
    spec: &'a Spec<'a>,
    /// A cell with this many neighbours or fewer only continues what the cells before it began.
    plain_degree: usize,
    decided: usize,
    choices: usize,
    /// A shape is also fixed by the cells that it holds, or by those that it lacks.
    most_choices: usize,
}

impl<'a> CountLength<'a> {
    pub fn new(spec: &'a Spec<'a>) -> Self {
        // A few connected parts can take turns along a strip only if it is at least three cells
        // wide.
        let (plain_degree, choices) = match &spec.model {
            StateModel::WithComplement(Burden::RestConnected) => (3, 2),
            StateModel::ConnectedSet | StateModel::WithComplement(_) => (2, 2),
            StateModel::Crossing => (0, 0),
            StateModel::Partition(estimate) => match estimate.parts {
                Some(parts) => (3, parts.min(spec.problem.allowed_count)),
                None if estimate.has_equal_sizes => (2, 0),
                None => (0, 0),
            },
        };
        let sizes = spec.problem.sizes;
        let lacking = spec.problem.allowed_count.saturating_sub(sizes.least.max(spec.least_size));
        Self { spec, plain_degree, decided: 0, choices, most_choices: sizes.most.min(lacking) }
    }

    pub fn limbs_after(&mut self, cell: usize) -> usize {
        let degree = self.spec.problem.allowed_around(cell).count();
        self.decided += 1;
        // Each further neighbour can start a branch, which has two ends. Without a plain degree,
        // every cell is free.
        self.choices += 2 * degree.max(1).saturating_sub(self.plain_degree);
        let choices = self.choices.min(self.most_choices).min(self.decided);
        let bits_per_choice = (self.decided / choices.max(1)).ilog2() as usize + 2;
        let bits = (choices * bits_per_choice).min(self.decided - self.decided / 8);
        (bits / 64 + 1).min(self.spec.goal.most_words)
    }
}
