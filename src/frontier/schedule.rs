//! From an order of the cells to the shape of each step.

use rustc_hash::FxHashMap;

use super::transition::Shape;
use crate::problem::Problem;
use crate::space::narrow;

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub cell: usize,
    pub shape: Shape,
}

#[derive(Debug)]
pub(super) struct Schedule {
    pub steps: Vec<Step>,
    pub width: usize,
}

impl Schedule {
    /// The steps for the allowed cells in `order`, unless the frontier grows past `widest`.
    pub fn new(
        problem: &Problem,
        order: impl Iterator<Item = usize>,
        widest: usize,
    ) -> Option<Self> {
        let mut schedule = Self { steps: Vec::new(), width: 0 };
        // Each frontier cell, and how many of its neighbours are undecided.
        let mut frontier: Vec<(usize, usize)> = Vec::new();
        for cell in order {
            let mut shape = Shape { width: frontier.len(), touching: 0, leaving: 0 };
            let mut undecided = 0;
            for neighbor in problem.allowed_around(cell) {
                match frontier.iter().position(|&(other, _)| other == neighbor) {
                    Some(place) => {
                        shape.touching |= 1 << place;
                        frontier[place].1 -= 1;
                    }
                    None => undecided += 1,
                }
            }
            frontier.push((cell, undecided));
            for (place, &(_, undecided)) in frontier.iter().enumerate() {
                shape.leaving |= u32::from(undecided == 0) << place;
            }
            frontier.retain(|&(_, undecided)| undecided > 0);
            schedule.width = schedule.width.max(frontier.len());
            if schedule.width > widest {
                return None;
            }
            schedule.steps.push(Step { cell, shape });
        }
        Some(schedule)
    }

    /// A number for each step, shared by steps with the same recent history, such as one column in
    /// every row of a board. They meet much the same states, and so can share their tables.
    pub fn phases(&self) -> Vec<usize> {
        let shapes = intern(self.steps.iter().map(|step| step.shape));
        let histories =
            (0..shapes.len()).map(|step| &shapes[step.saturating_sub(self.width)..=step]);
        intern(histories).into_iter().map(|phase| phase as usize).collect()
    }
}

/// Numbers the items in order of first appearance.
fn intern<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<u32> {
    let mut numbers = FxHashMap::default();
    let number = |item| {
        let next = narrow(numbers.len());
        *numbers.entry(item).or_insert(next)
    };
    items.map(number).collect()
}
