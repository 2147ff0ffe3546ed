//! Running a plan: for each cell, move every live state's counts to its two successors.

use std::ops::Range;

use super::axes::{Axes, Run};
use super::counts::Counts;
use super::layers::Layers;
use super::plan::{Answer, Plan};
use super::transition::State;
use crate::limits::Reporter;
use crate::limits::whole;
use crate::limits::{Budget, OverBudget};
use crate::limits::{CountError, Engine};
use crate::problem::Problem;

enum Halt {
    Memory(OverBudget),
    Other(CountError),
}

impl From<OverBudget> for Halt {
    fn from(refusal: OverBudget) -> Self {
        Self::Memory(refusal)
    }
}

/// Counts as `(size, limbs)`; unless they are wanted by size, there is at most one.
pub(crate) fn sweep(
    problem: &Problem,
    plan: &Plan,
    memory_limit: usize,
    reporter: &Reporter,
) -> Result<Vec<(usize, Vec<u64>)>, CountError> {
    let totals = Sweep::new(problem, plan, memory_limit, reporter)
        .map_err(Halt::Memory)
        .and_then(Sweep::run);
    totals.map_err(|halt| match halt {
        Halt::Memory(OverBudget(bytes)) => CountError::MemoryLimit {
            needed: whole(plan.bytes).max(bytes as u128),
            limit: memory_limit,
        },
        Halt::Other(error) => error,
    })
}

struct Sweep<'a> {
    plan: &'a Plan,
    budget: Budget,
    layers: Layers,
    axes: Axes<'a>,
    /// For skipping and for taking the cell.
    runs: [Vec<Run>; 2],
    counts: Counts,
    next_counts: Counts,
    reporter: &'a Reporter,
    unreported: u64,
}

impl<'a> Sweep<'a> {
    fn new(
        problem: &'a Problem,
        plan: &'a Plan,
        limit: usize,
        reporter: &'a Reporter,
    ) -> Result<Self, OverBudget> {
        let mut budget = Budget::new(limit);
        Ok(Self {
            plan,
            layers: Layers::new(&plan.phases, &mut budget)?,
            axes: Axes::new(problem, plan.answer == Answer::BySize),
            runs: Default::default(),
            counts: Counts::one(&mut budget)?,
            next_counts: Counts::default(),
            budget,
            reporter,
            unreported: 0,
        })
    }

    fn run(mut self) -> Result<Vec<(usize, Vec<u64>)>, Halt> {
        let mut next_axes = self.axes.clone();
        for (step, &phase) in self.plan.phases.iter().enumerate() {
            let cell = self.plan.schedule.steps[step].cell;
            next_axes.decide(cell);
            self.layers.begin(step, phase, &mut self.budget);
            while let Err(halt) = self.decide(step, &next_axes) {
                if !matches!(halt, Halt::Memory(_)) || !self.layers.forget_one(&mut self.budget) {
                    return Err(halt);
                }
            }
            self.axes.decide(cell);
        }
        let Some(complete) = self.layers.number_in_target(State::COMPLETE) else {
            return Ok(Vec::new());
        };
        let totals = self.counts.block(complete).chunks(self.counts.limbs).map(<[u64]>::to_vec);
        Ok((self.axes.least_size()..).zip(totals).collect())
    }

    /// One step. If it runs out of memory, it can be tried again.
    fn decide(&mut self, step: usize, next_axes: &Axes<'_>) -> Result<(), Halt> {
        let super::schedule::Step { cell, shape } = self.plan.schedule.steps[step];
        for (runs, take) in self.runs.iter_mut().zip([false, true]) {
            runs.clear();
            self.budget.reserve(
                runs,
                self.axes.block_len().checked_next_power_of_two().unwrap_or(usize::MAX),
            )?;
            self.axes.runs(next_axes, cell, take, runs);
        }
        for states in self.chunks() {
            self.layers.explore(
                states.clone(),
                |state| self.counts.is_live(state),
                shape,
                &mut self.budget,
            )?;
            self.report(step, states.len())?;
        }
        loop {
            let limbs = self.counts.limbs;
            self.next_counts.reset(
                self.layers.target_len(),
                next_axes.block_len(),
                limbs,
                &mut self.budget,
            )?;
            let mut overflowed = false;
            for states in self.chunks() {
                overflowed |= self.next_counts.gather(
                    &self.counts,
                    states.clone(),
                    self.layers.moves(),
                    &self.runs,
                );
                self.report(step, states.len() * self.counts.block_limbs())?;
            }
            let redo = overflowed && limbs < self.plan.answer.most_limbs();
            if redo {
                self.next_counts.widen_from(&self.counts, &mut self.budget)?;
            }
            std::mem::swap(&mut self.counts, &mut self.next_counts);
            if !redo {
                return Ok(());
            }
        }
    }

    /// The states in pieces short enough to report between.
    fn chunks(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (states, each) = (self.counts.states, ((1 << 15) / self.counts.block_limbs()).max(1));
        (0..states).step_by(each).map(move |start| start..states.min(start + each))
    }

    fn report(&mut self, step: usize, work: usize) -> Result<(), Halt> {
        self.unreported += work as u64;
        if self.unreported < Reporter::INTERVAL {
            return Ok(());
        }
        self.unreported = 0;
        self.reporter
            .report(Engine::Frontier, self.plan.steps_before[step] / self.plan.steps)
            .map_err(Halt::Other)
    }
}
