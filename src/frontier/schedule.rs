//! From an order of the cells to the shape of each step.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::transition::{SAME_CELL, Shape};
use crate::limits::MAX_WIDTH;
use crate::problem::Problem;
use crate::space::{cells_of, narrow};

/// The frontier, as cells are decided.
#[derive(Default)]
pub(super) struct Frontier {
    /// Each cell, oldest first, and how many of its neighbours are undecided.
    cells: Vec<(usize, usize)>,
    /// By place before the last cell: the arc from that cell, if they touch.
    arcs: [usize; MAX_WIDTH],
}

impl Frontier {
    /// `None` if it grows too wide.
    pub fn decide(&mut self, problem: &Problem, cell: usize) -> Option<Shape> {
        let (mut shape, mut undecided) =
            (Shape { width: self.cells.len(), touching: 0, leaving: 0, mark: 0 }, 0);
        let around = problem.table.arcs(cell).zip(problem.table.indices_around(cell));
        for (arc, neighbor) in around.filter(|&(_, neighbor)| problem.allowed[neighbor]) {
            match self.cells.iter().position(|&(other, _)| other == neighbor) {
                Some(place) => {
                    shape.touching |= 1 << place;
                    self.cells[place].1 -= 1;
                    self.arcs[place] = arc;
                }
                None => undecided += 1,
            }
        }
        self.cells.push((cell, undecided));
        for (place, &(_, undecided)) in self.cells.iter().enumerate() {
            shape.leaving |= u32::from(undecided == 0) << place;
        }
        self.cells.retain(|&(_, undecided)| undecided > 0);
        (self.cells.len() <= MAX_WIDTH).then_some(shape)
    }

    /// The `shape` of the last cell as a step for each of its edges back, with their arcs. A cell that has
    /// none gets one step, which touches nothing.
    pub fn edge_steps(&self, shape: Shape) -> impl Iterator<Item = (usize, Shape)> {
        let (mut gone, mut is_first) = (0, true);
        let edges = cells_of(shape.touching.into()).map(move |place| {
            let again = !std::mem::take(&mut is_first);
            let (other, width) = (place - gone, shape.width - gone + usize::from(again));
            let is_last = shape.touching >> place == 1;
            let other_leaves = shape.leaving >> place & 1;
            let leaving = other_leaves << other
                | u32::from(again) << (width - 1)
                | (u32::from(is_last) & shape.leaving >> shape.width) << width;
            gone += other_leaves as usize;
            let mark = shape.mark | (u64::from(again) * SAME_CELL);
            (self.arcs[place], Shape { width, touching: 1 << other, leaving, mark })
        });
        edges.chain((shape.touching == 0).then_some((0, shape)))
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
        (places, leaving) = ((places & below) | (places >> 1 & !below), leaving & below);
    }
    places
}

/// A step for each cell, out of the few *phases* that there are. Steps of one phase can share their tables.
#[derive(Debug)]
pub(super) struct Schedule<T> {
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

pub(super) struct Scheduler<T, K> {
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
            narrow(phases.len() - 1)
        });
        last_steps[phase as usize] = narrow(steps.len());
        steps.push(phase);
        phase as usize
    }
}
