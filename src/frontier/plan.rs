//! A schedule for a query, and what it is likely to cost.

use super::axes::Axes;
use super::layers::BYTES_PER_STATE;
use super::order::narrowest;
use super::schedule::Schedule;
use crate::limits::float;
use crate::problem::Problem;
use crate::space::Board;

/// Costs in steps, the unit of the work limit: a few nanoseconds each.
const STEPS_PER_NEW_STATE: f64 = 30.0;
const STEPS_PER_STATE: f64 = 2.0;
const STEPS_PER_LIMB: f64 = 0.5;
const STEPS_PER_CELL: f64 = 40.0;
/// The ways to join a frontier's cells grow by about this for each cell that could start a piece.
/// Fitted to the Motzkin numbers, which count the states of a 4-neighbour board.
const JOININGS: f64 = 1.8;

/// What the caller wants of a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Total,
    BySize,
    BigTotal,
}

impl Answer {
    /// At this length, counts saturate instead of growing.
    pub(super) fn most_limbs(self) -> usize {
        if self == Self::BigTotal { usize::MAX } else { 2 }
    }
}

#[derive(Debug)]
pub(crate) struct Plan {
    pub(super) schedule: Schedule,
    pub(super) phases: Vec<usize>,
    pub(super) answer: Answer,
    /// The estimated steps before each cell is decided.
    pub(super) steps_before: Vec<f64>,
    pub steps: f64,
    /// The estimated peak, without the tables that are kept only for speed.
    pub bytes: f64,
}

impl Plan {
    /// `None` if the space is too wide.
    pub fn new(problem: &Problem, board: Option<&Board>, answer: Answer) -> Option<Self> {
        let schedule = narrowest(problem, board)?;
        let phases = schedule.phases();
        let states_by_width: Vec<f64> =
            (0..=schedule.width).map(|width| likely_states(problem, width)).collect();
        let mut axes = Axes::new(problem, answer == Answer::BySize);
        let (mut steps, mut bytes, mut phases_seen) = (0.0, 0.0_f64, 0);
        let mut steps_before = Vec::with_capacity(phases.len());
        for (decided, (step, &phase)) in schedule.steps.iter().zip(&phases).enumerate() {
            steps_before.push(steps);
            axes.decide(step.cell);
            let limbs = float(axes.block_len())
                * float(likely_limbs(problem, decided).min(answer.most_limbs()));
            let states = states_by_width[step.shape.width];
            let hashing = if phase == phases_seen { STEPS_PER_NEW_STATE } else { 0.0 };
            phases_seen = phases_seen.max(phase + 1);
            steps += STEPS_PER_CELL + states * (STEPS_PER_STATE + hashing + STEPS_PER_LIMB * limbs);
            bytes = bytes.max(2.0 * states * (float(BYTES_PER_STATE) + 8.0 * limbs));
        }
        Some(Self { schedule, phases, answer, steps_before, steps, bytes })
    }
}

/// Sums, over how many of the frontier's cells a set can hold, the ways to pick and to join them.
fn likely_states(problem: &Problem, width: usize) -> f64 {
    let most_skipped = problem.allowed_total - problem.sizes.least;
    let (mut picks, mut states) = (1.0, 1.0);
    for held in 0..=width.min(problem.sizes.most) {
        if width - held <= most_skipped {
            states += picks * (0..held.min(width - held)).map(|_| JOININGS).product::<f64>();
        }
        picks *= float(width - held) / float(held + 1);
    }
    states
}

/// A count has at most a bit for each decided cell, or an index's bits for each cell held or skipped.
fn likely_limbs(problem: &Problem, decided: usize) -> usize {
    let index_bits = (decided + 1).ilog2() as usize + 1;
    let fewer = problem.sizes.most.min(problem.allowed_total - problem.sizes.least);
    decided.min(fewer.saturating_mul(index_bits)) / 64 + 1
}
