//! The question "how many connected sets?", put to the driver.

use super::counts::{Counts, Goal};
use super::driver::Driver;
use super::hashed::Hashed;
use super::numbering::Numbering;
use super::one_piece::OnePiece;
use super::plan::{Plan, Route};
use super::ranked::Ranked;
use crate::limits::{Budget, Halt, Stage};
use crate::problem::Problem;

/// Counts as `(size, limbs)`; unless they are wanted by size, there is at most one.
pub(crate) fn totals(
    problem: &Problem,
    plan: &Plan,
    goal: Goal,
    (memory, parallel): (usize, bool),
    stage: &Stage<'_>,
) -> Result<Vec<(usize, Vec<u64>)>, Halt> {
    let (counts, mut budget) = (Counts::new(problem, goal), Budget::new(memory));
    match &plan.route {
        Route::Hashed(schedule) => {
            run(Hashed::<OnePiece>::new(schedule, &mut budget)?, counts, plan, budget, stage)
        }
        Route::Ranked(windows) => run(Ranked::new(windows, parallel), counts, plan, budget, stage),
    }
}

fn run(
    numbering: impl Numbering,
    value: Counts<'_>,
    plan: &Plan,
    budget: Budget,
    stage: &Stage<'_>,
) -> Result<Vec<(usize, Vec<u64>)>, Halt> {
    let memory = budget.left();
    let driver = Driver { numbering, value, budget, stage, tables: Default::default() };
    let cells = plan.order.iter().map(|&cell| cell as usize);
    let (counts, row) = driver.run(cells, |step, rows| plan.review(step, rows, memory, stage))?;
    Ok(counts.read(&row))
}
