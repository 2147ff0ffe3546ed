//! One pass over a space, by a plan. Each value adds the method that asks its question.

use super::driver::{Driver, FinalRow};
use super::index::{Hashed, Ranked, StateIndex};
use super::plan::{IndexedSchedule, Plan, Spec};
use super::semiring::{RowLayout, Semiring};
use crate::limits::{Abort, Budget, MeterScope};

pub(crate) struct FrontierPass<'a> {
    pub spec: &'a Spec<'a>,
    pub plan: &'a Plan,
    pub memory: usize,
    pub parallel: bool,
    pub scope: &'a MeterScope<'a>,
}

impl FrontierPass<'_> {
    pub fn drive<V: Semiring>(&self, semiring: V) -> Result<FinalRow<V>, Abort> {
        let mut budget = Budget::new(self.memory);
        match &self.plan.schedule {
            IndexedSchedule::Hashed(schedule) => {
                let hashed =
                    Hashed::new(&*self.spec.transition, schedule, self.parallel, &mut budget)?;
                self.drive_by(hashed, semiring, budget)
            }
            IndexedSchedule::Ranked(windows) => {
                self.drive_by(Ranked::new(windows, self.parallel), semiring, budget)
            }
        }
    }

    fn drive_by<V: Semiring>(
        &self,
        index: impl StateIndex,
        semiring: V,
        budget: Budget,
    ) -> Result<FinalRow<V>, Abort> {
        let Self { spec, plan, memory, scope, .. } = *self;
        let layout = RowLayout::new(spec.axes());
        let driver = Driver { index, semiring, layout, budget, scope, tables: Default::default() };
        driver.run(&plan.order, spec.goal.keeps_layers, |step_index, rows| {
            plan.review(step_index, rows, memory, scope)
        })
    }
}
