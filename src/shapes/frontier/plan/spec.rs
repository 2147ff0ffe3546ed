//! The task of a pass: which shapes, and what is wanted of them.

use super::partition_estimate::PartitionStateEstimate;
use super::state_model::StateModel;
use crate::shapes::frontier::semiring::Axes;
use crate::shapes::frontier::transition::{
    ConnectedSetTransition, CrossingTransition, PartitionTransition, Transition,
    WithComplementTransition,
};
use crate::shapes::problem::{CrossingProblem, PartitionProblem, SetProblem};

pub(crate) struct Spec<'a> {
    /// Its allowed cells are decided, within its sizes and quotas.
    pub problem: &'a SetProblem,
    pub transition: Box<dyn Transition + 'a>,
    pub model: StateModel,
    pub goal: Goal,
}

impl<'a> Spec<'a> {
    pub fn connected_sets(problem: &'a SetProblem, goal: Goal) -> Self {
        let Some(complement) = &problem.complement else {
            return Self {
                problem,
                transition: Box::new(ConnectedSetTransition),
                model: StateModel::ConnectedSet,
                goal,
            };
        };
        let problem = problem.with_every_cell();
        let transition = Box::new(WithComplementTransition { problem, complement });
        Self { problem, transition, model: StateModel::WithComplement(complement.burden()), goal }
    }

    pub fn partitions(problem: &'a PartitionProblem, goal: Goal) -> Self {
        let transition = Box::new(PartitionTransition::new(&problem.rules));
        let model =
            StateModel::Partition(PartitionStateEstimate::new(&problem.rules, transition.ceiling));
        Self { problem: &problem.graph, transition, model, goal }
    }

    pub fn crossings(problem: &'a CrossingProblem, goal: Goal) -> Self {
        let transition = Box::new(CrossingTransition(problem));
        Self { problem: &problem.graph, transition, model: StateModel::Crossing, goal }
    }

    pub fn axes(&self) -> Axes<'a> {
        if self.transition.decides_edges() {
            Axes::none()
        } else {
            Axes::new(self.problem, self.goal.by_size)
        }
    }
}

/// What is wanted of a pass, as far as that affects its cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Goal {
    pub by_size: bool,
    /// The most words in one entry.
    pub most_words: usize,
    /// Whether every table is kept, for a backward pass.
    pub keeps_tables: bool,
}

impl Goal {
    pub const TOTAL: Self = Self { by_size: false, most_words: 2, keeps_tables: false };
    pub const SAMPLES: Self = Self { keeps_tables: true, ..Self::TOTAL.big() };
    pub const HEAVIEST: Self = Self { most_words: 1, ..Self::SAMPLES };
    pub const PROBABILITY: Self = Self { most_words: 1, ..Self::TOTAL };

    pub const fn big(self) -> Self {
        Self { most_words: usize::MAX, ..self }
    }

    pub const fn by_size(self) -> Self {
        Self { by_size: true, ..self }
    }

    pub fn can_overflow(self) -> bool {
        self.most_words == Self::TOTAL.most_words
    }
}
