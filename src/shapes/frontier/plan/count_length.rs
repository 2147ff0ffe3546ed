//! Estimates how many 64-bit limbs the counts of a pass have after each cell.
//!
//! A shape is fixed by a few *choices*, such as where each of its branches ends, and each choice is one of the decided
//! cells. On an open board nearly every cell is a choice, so counts have almost a bit for each cell. Along a corridor
//! there are only the two ends, and counts stay short.

use super::spec::Spec;
use super::state_model::StateModel;
use crate::limits::Burden;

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
        // A few connected parts can take turns along a strip only if it is at least three cells wide.
        let (plain_degree, choices) = match &spec.model {
            StateModel::WithComplement(Burden::RestConnected) => (3, 2),
            StateModel::ConnectedSet | StateModel::WithComplement(_) => (2, 2),
            StateModel::Crossing => (0, 0),
            StateModel::Partition(estimate) => match estimate.parts() {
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
        // Each further neighbour can start a branch, which has two ends. Without a plain degree, every cell is free.
        self.choices += 2 * degree.max(1).saturating_sub(self.plain_degree);
        let choices = self.choices.min(self.most_choices).min(self.decided);
        let bits_per_choice = (self.decided / choices.max(1)).ilog2() as usize + 2;
        let bits = (choices * bits_per_choice).min(self.decided - self.decided / 8);
        (bits / 64 + 1).min(self.spec.goal.most_words)
    }
}
