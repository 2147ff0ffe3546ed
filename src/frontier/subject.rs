//! What a pass is about.

use super::axes::Axes;
use super::both_sides::BothSides;
use super::goal::Goal;
use super::one_piece::OnePiece;
use super::transition::Transition;
use crate::problem::Problem;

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

    pub(super) fn axes(&self) -> Axes<'a> {
        Axes::new(self.problem, self.goal.by_size)
    }
}
