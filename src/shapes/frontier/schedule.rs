//! From an order of the cells to the shape of each step.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::transition::{SAME_CELL, Step};
use crate::limits::MAX_WIDTH;
use crate::shapes::problem::SetProblem;
use crate::space::{set_bits, to_u32};

/// The frontier, as cells are decided.
#[derive(Default)]
pub(crate) struct Frontier {
    /// Each cell, oldest first, and how many of its neighbours are undecided.
    cells: Vec<(usize, usize)>,
    /// By place before the last cell: the arc from that cell, if they touch.
    arcs: [usize; MAX_WIDTH],
}

impl Frontier {
    /// `None` if it grows too wide.
    pub fn decide(&mut self, problem: &SetProblem, cell: usize) -> Option<Step> {
        let mut step = Step { width: self.cells.len(), touching: 0, leaving: 0, flags: 0 };
        let mut undecided = 0;
        let around = problem.table.arcs(cell).zip(problem.table.indices_around(cell));
        for (arc, neighbor) in around.filter(|&(_, neighbor)| problem.allowed[neighbor]) {
            match self.cells.iter().position(|&(other, _)| other == neighbor) {
                Some(place) => {
                    step.touching |= 1 << place;
                    self.cells[place].1 -= 1;
                    self.arcs[place] = arc;
                }
                None => undecided += 1,
            }
        }
        self.cells.push((cell, undecided));
        for (place, &(_, undecided)) in self.cells.iter().enumerate() {
            step.leaving |= u32::from(undecided == 0) << place;
        }
        self.cells.retain(|&(_, undecided)| undecided > 0);
        (self.cells.len() <= MAX_WIDTH).then_some(step)
    }

    /// The `step` of the last cell as a step for each of its edges back, with their arcs. A cell that has
    /// none gets one step, which touches nothing.
    pub fn edge_steps(&self, step: Step) -> impl Iterator<Item = (usize, Step)> {
        let mut gone = 0;
        let mut is_first = true;
        let edges = set_bits(step.touching.into()).map(move |place| {
            let again = !std::mem::take(&mut is_first);
            let other = place - gone;
            let width = step.width - gone + usize::from(again);
            let is_last = step.touching >> place == 1;
            let other_leaves = step.leaving >> place & 1;
            let leaving = other_leaves << other
                | u32::from(again) << (width - 1)
                | (u32::from(is_last) & step.leaving >> step.width) << width;
            gone += other_leaves as usize;
            let flags = step.flags | (u64::from(again) * SAME_CELL);
            (self.arcs[place], Step { width, touching: 1 << other, leaving, flags })
        });
        edges.chain((step.touching == 0).then_some((0, step)))
    }
}

/// Takes the places that are `leaving` out of a list that has one item for each.
pub(super) fn drop_leaving<T>(places: &mut Vec<T>, leaving: u32) {
    let mut left = leaving << 1;
    places.retain(|_| {
        left >>= 1;
        left & 1 == 0
    });
}

/// A set of places, as they are numbered once the `leaving` ones are gone.
pub(super) fn without_places(mut places: u32, mut leaving: u32) -> u32 {
    while let Some(place) = leaving.checked_ilog2() {
        let below = (1 << place) - 1;
        places = (places & below) | (places >> 1 & !below);
        leaving &= below;
    }
    places
}

/// A step for each cell, out of the few *phases* that there are. Steps of one phase can share their tables.
#[derive(Debug)]
pub(crate) struct Schedule<T> {
    pub phases: Vec<T>,
    /// The last step of each.
    pub last_steps: Vec<u32>,
    pub steps: Vec<u32>,
}

impl<T> Schedule<T> {
    pub fn bytes(&self) -> usize {
        size_of::<u32>() * self.steps.capacity()
            + (size_of::<T>() + size_of::<u32>()) * self.phases.capacity()
    }
}

pub(crate) struct Scheduler<T, K> {
    pub schedule: Schedule<T>,
    numbers: FxHashMap<(T, K), u32>,
}

impl<T: Copy + Eq + Hash, K: Eq + Hash> Scheduler<T, K> {
    pub fn new() -> Self {
        let schedule = Schedule { phases: Vec::new(), last_steps: Vec::new(), steps: Vec::new() };
        Self { schedule, numbers: FxHashMap::default() }
    }

    /// Adds a step, whose phase it shares with those that are equal and have the same `key`. Returns that.
    pub fn push(&mut self, step: T, key: K) -> usize {
        let Schedule { phases, last_steps, steps } = &mut self.schedule;
        let phase = *self.numbers.entry((step, key)).or_insert_with(|| {
            phases.push(step);
            last_steps.push(0);
            to_u32(phases.len() - 1)
        });
        last_steps[phase as usize] = to_u32(steps.len());
        steps.push(phase);
        phase as usize
    }
}
