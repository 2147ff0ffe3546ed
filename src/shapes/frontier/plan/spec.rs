//! The task of a pass: which shapes, and what is wanted of them.

use super::state_estimate::{PartitionStateEstimate, StateModel};
use crate::shapes::frontier::row_layout::TallyAxes;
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
    /// The transition accepts no shape of fewer cells.
    pub least_size: usize,
}

impl<'a> Spec<'a> {
    pub fn connected_sets(problem: &'a SetProblem, goal: Goal) -> Self {
        let Some(complement) = &problem.complement else {
            let transition = Box::new(ConnectedSetTransition);
            let model = StateModel::ConnectedSet;
            return Self { problem, transition, model, goal, least_size: 1 };
        };
        let problem = problem.with_every_cell();
        let transition = Box::new(WithComplementTransition { problem, complement });
        let model = StateModel::WithComplement(complement.burden());
        Self { problem, transition, model, goal, least_size: 1 }
    }

    pub fn partitions(problem: &'a PartitionProblem, goal: Goal) -> Self {
        let transition = Box::new(PartitionTransition::new(&problem.rules));
        let model =
            StateModel::Partition(PartitionStateEstimate::new(&problem.rules, transition.ceiling));
        Self { problem: &problem.graph, transition, model, goal, least_size: 1 }
    }

    pub fn crossings(problem: &'a CrossingProblem, goal: Goal) -> Self {
        let transition = Box::new(CrossingTransition(problem));
        let least_size = problem.shortest.unwrap_or(1);
        Self { problem: &problem.graph, transition, model: StateModel::Crossing, goal, least_size }
    }

    pub fn axes(&self) -> TallyAxes<'a> {
        if self.transition.decides_edges() {
            TallyAxes::none()
        } else {
            TallyAxes::new(self.problem, self.goal.by_size, self.least_size)
        }
    }

    /// An upper bound on the steps of a pass.
    pub fn most_steps(&self) -> usize {
        let edges = self.problem.adjacency.arc_count() / 2;
        self.problem.allowed_count + if self.transition.decides_edges() { edges } else { 0 }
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
    /// What the question takes outside the engines: its weights or chances, or its list of totals.
    pub bytes_per_cell: usize,
}

impl Goal {
    pub const TOTAL: Self =
        Self { by_size: false, most_words: 2, keeps_tables: false, bytes_per_cell: 0 };
    pub const SAMPLES: Self = Self { keeps_tables: true, ..Self::TOTAL.big() };
    pub const HEAVIEST: Self = Self { most_words: 1, bytes_per_cell: 8, ..Self::SAMPLES };
    pub const PROBABILITY: Self = Self { most_words: 1, bytes_per_cell: 8, ..Self::TOTAL };

    pub const fn big(self) -> Self {
        Self { most_words: usize::MAX, ..self }
    }

    pub const fn by_size(self) -> Self {
        Self { by_size: true, bytes_per_cell: 24, ..self }
    }

    pub fn can_overflow(self) -> bool {
        self.most_words == Self::TOTAL.most_words
    }
}
