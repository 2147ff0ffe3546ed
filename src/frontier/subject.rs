//! What a pass is about.

use super::axes::Axes;
use super::both_sides::BothSides;
use super::cutting::Cutting;
use super::goal::Goal;
use super::one_piece::OnePiece;
use super::spanning::Spanning;
use super::transition::Transition;
use crate::problem::{Banks, PartRules, Problem};

pub(crate) struct Subject<'a> {
    /// Its allowed cells are decided, within its sizes and quotas.
    pub(super) problem: &'a Problem,
    pub(super) transition: Box<dyn Transition + 'a>,
    pub(super) goal: Goal,
}

impl<'a> Subject<'a> {
    pub fn connected_sets(problem: &'a Problem, goal: Goal) -> Self {
        let Some(rest) = &problem.rest else {
            return Self { problem, transition: Box::new(OnePiece), goal };
        };
        let problem = problem.with_every_cell();
        Self { problem, transition: Box::new(BothSides { problem, rest }), goal }
    }

    pub fn partitions(problem: &'a Problem, rules: &'a PartRules, goal: Goal) -> Self {
        Self { problem, transition: Box::new(Cutting::new(rules)), goal }
    }

    pub fn crossings(banks: &'a Banks, goal: Goal) -> Self {
        Self { problem: &banks.problem, transition: Box::new(Spanning(banks)), goal }
    }

    pub(super) fn axes(&self) -> Axes<'a> {
        if self.transition.decides_edges() {
            return Axes::none();
        }
        Axes::new(self.problem, self.goal.by_size)
    }
}
