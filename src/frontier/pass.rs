//! One pass over a space, by a plan. Each value adds the method that asks its question.

use super::blocks::Blocks;
use super::driver::{Driver, End};
use super::hashed::Hashed;
use super::numbering::Numbering;
use super::plan::{Plan, Route};
use super::ranked::Ranked;
use super::subject::Subject;
use super::value::Value;
use crate::limits::{Budget, Halt, Stage};

pub(crate) struct Pass<'a> {
    pub subject: &'a Subject<'a>,
    pub plan: &'a Plan,
    pub memory: usize,
    pub parallel: bool,
    pub stage: &'a Stage<'a>,
}

impl Pass<'_> {
    pub(super) fn drive<V: Value>(&self, value: V) -> Result<End<V>, Halt> {
        let mut budget = Budget::new(self.memory);
        match &self.plan.route {
            Route::Hashed(schedule) => {
                let hashed =
                    Hashed::new(&*self.subject.transition, schedule, self.parallel, &mut budget)?;
                self.drive_by(hashed, value, budget)
            }
            Route::Ranked(windows) => {
                self.drive_by(Ranked::new(windows, self.parallel), value, budget)
            }
        }
    }

    fn drive_by<V: Value>(
        &self,
        numbering: impl Numbering,
        value: V,
        budget: Budget,
    ) -> Result<End<V>, Halt> {
        let Self { subject, plan, memory, stage, .. } = *self;
        let blocks = Blocks::new(subject.axes());
        let driver = Driver { numbering, value, blocks, budget, stage, tables: Default::default() };
        driver.run(&plan.order, subject.goal.keeps_layers, |step, rows| {
            plan.review(step, rows, memory, stage)
        })
    }
}
