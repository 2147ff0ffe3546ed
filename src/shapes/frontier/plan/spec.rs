//! What a pass is about.

use super::goal::Goal;
use crate::shapes::frontier::semiring::Axes;
use crate::shapes::frontier::transition::{
    ConnectedSetTransition, CrossingTransition, PartitionTransition, Transition,
    WithComplementTransition,
};
use crate::shapes::problem::{CrossingProblem, PartRules, SetProblem};

pub(crate) struct Spec<'a> {
    /// Its allowed cells are decided, within its sizes and quotas.
    pub problem: &'a SetProblem,
    pub transition: Box<dyn Transition + 'a>,
    pub goal: Goal,
}

impl<'a> Spec<'a> {
    pub fn connected_sets(problem: &'a SetProblem, goal: Goal) -> Self {
        let Some(rest) = &problem.rest else {
            return Self { problem, transition: Box::new(ConnectedSetTransition), goal };
        };
        let problem = problem.with_every_cell();
        Self { problem, transition: Box::new(WithComplementTransition { problem, rest }), goal }
    }

    pub fn partitions(problem: &'a SetProblem, rules: &'a PartRules, goal: Goal) -> Self {
        Self { problem, transition: Box::new(PartitionTransition::new(rules)), goal }
    }

    pub fn crossings(banks: &'a CrossingProblem, goal: Goal) -> Self {
        Self { problem: &banks.problem, transition: Box::new(CrossingTransition(banks)), goal }
    }

    pub fn axes(&self) -> Axes<'a> {
        if self.transition.decides_edges() {
            return Axes::none();
        }
        Axes::new(self.problem, self.goal.by_size)
    }
}
