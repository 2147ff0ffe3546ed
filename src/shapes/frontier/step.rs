//! Turns an order of the cells into steps, each of which says what happens to the frontier.
//!
//! A cell's *place* is its index in the frontier, counted from the oldest. Sets of places are bit
//! sets.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::limits::MAX_WIDTH;
use crate::shapes::problem::SetProblem;
use crate::util::{VEC_GROWTH, set_bits, to_u32};

/// All that a transition knows of one step. The new cell takes the place `width`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    /// The cells in the frontier before the step.
    pub width: usize,
    /// The places that touch the new cell.
    pub touching: u32,
    /// The places that leave the frontier with this step.
    pub leaving: u32,
    /// Facts about the new cell, whose meaning the transition defines.
    pub flags: u64,
}

/// Where steps decide edges, a cell with several edges takes several steps. All but the first have
/// this flag. It says that the new place holds the same cell as the newest old place, which then
/// leaves.
pub(crate) const SAME_CELL: u64 = 1 << 63;

/// A cell of the frontier, which stays there until all its neighbours are decided.
#[derive(Clone, Copy)]
pub(super) struct WaitingCell {
    pub cell: usize,
    pub undecided_neighbors: usize,
}

/// The frontier, as cells are decided.
#[derive(Default)]
pub(crate) struct Frontier {
    /// The oldest cell comes first.
    cells: Vec<WaitingCell>,
    /// The arc from the newest cell to each place that it touches.
    arcs: [usize; MAX_WIDTH],
}

impl Frontier {
    /// Returns `None` if the frontier grows too wide.
    pub fn decide(&mut self, problem: &SetProblem, cell: usize) -> Option<Step> {
        let mut step = Step { width: self.cells.len(), touching: 0, leaving: 0, flags: 0 };
        let mut undecided = 0;
        let around = problem.adjacency.arcs(cell).zip(problem.adjacency.indices_around(cell));
        for (arc, neighbor) in around.filter(|&(_, neighbor)| problem.allowed[neighbor]) {
            match self.cells.iter().position(|other| other.cell == neighbor) {
                Some(place) => {
                    step.touching |= 1 << place;
                    self.cells[place].undecided_neighbors -= 1;
                    self.arcs[place] = arc;
                }
                None => undecided += 1,
            }
        }
        self.cells.push(WaitingCell { cell, undecided_neighbors: undecided });
        for (place, waiting) in self.cells.iter().enumerate() {
            step.leaving |= u32::from(waiting.undecided_neighbors == 0) << place;
        }
        self.cells.retain(|waiting| waiting.undecided_neighbors > 0);
        (self.cells.len() <= MAX_WIDTH).then_some(step)
    }

    /// Splits the `step` of the newest cell into one for each of its edges to the frontier, with
    /// that edge's arc. A cell without such an edge gets one step, which touches nothing.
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
pub(crate) fn drop_leaving<T>(places: &mut Vec<T>, leaving: u32) {
    let mut left = leaving << 1;
    places.retain(|_| {
        left >>= 1;
        left & 1 == 0
    });
}

/// A set of places, as they are numbered once the `leaving` ones are gone.
pub(crate) fn without_places(mut places: u32, mut leaving: u32) -> u32 {
    while let Some(place) = leaving.checked_ilog2() {
        let below = (1 << place) - 1;
        places = (places & below) | (places >> 1 & !below);
        leaving &= below;
    }
    places
}

/// The steps of a pass, grouped into *phases*. Steps of one phase do the same to every state, as
/// the steps in one column of a board do, so they can share the moves that were worked out.
#[derive(Debug)]
pub(crate) struct PhaseSchedule<T> {
    pub phases: Vec<T>,
    /// The last step of each phase.
    pub last_steps: Vec<u32>,
    /// The phase of each step.
    pub steps: Vec<u32>,
}

impl<T> PhaseSchedule<T> {
    pub fn phase_bytes(&self) -> usize {
        (size_of::<T>() + size_of::<u32>()) * self.phases.capacity()
    }
}

pub(crate) struct Scheduler<T, K> {
    pub schedule: PhaseSchedule<T>,
    numbers: FxHashMap<(T, K), u32>,
}

impl<T: Copy + Eq + Hash, K: Eq + Hash> Scheduler<T, K> {
    pub fn new(most_steps: usize) -> Self {
        let steps = Vec::with_capacity(most_steps);
        let schedule = PhaseSchedule { phases: Vec::new(), last_steps: Vec::new(), steps };
        Self { schedule, numbers: FxHashMap::default() }
    }

    /// An upper bound on the memory of its phases, with two words that a caller may keep for each.
    pub fn phase_bytes(&self) -> usize {
        let each = size_of::<T>() + size_of::<((T, K), u32)>() + 32;
        (VEC_GROWTH + 1) * each * self.schedule.phases.len()
    }

    /// Adds a step, and returns its phase. Equal steps with equal keys share one.
    pub fn push(&mut self, step: T, key: K) -> usize {
        let PhaseSchedule { phases, last_steps, steps } = &mut self.schedule;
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
