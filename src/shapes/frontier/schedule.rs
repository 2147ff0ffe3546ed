//! The steps of a pass, grouped into *phases*. Steps of one phase do the same to every state, as the steps in one
//! column of a board do, so they can share the moves that were worked out.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::util::{VEC_GROWTH, to_u32};

#[derive(Debug)]
pub(crate) struct Schedule<T> {
    pub phases: Vec<T>,
    /// The last step of each phase.
    pub last_steps: Vec<u32>,
    /// The phase of each step.
    pub steps: Vec<u32>,
}

impl<T> Schedule<T> {
    pub fn phase_bytes(&self) -> usize {
        (size_of::<T>() + size_of::<u32>()) * self.phases.capacity()
    }
}

pub(crate) struct Scheduler<T, K> {
    pub schedule: Schedule<T>,
    numbers: FxHashMap<(T, K), u32>,
}

impl<T: Copy + Eq + Hash, K: Eq + Hash> Scheduler<T, K> {
    pub fn new(most_steps: usize) -> Self {
        let steps = Vec::with_capacity(most_steps);
        let schedule = Schedule { phases: Vec::new(), last_steps: Vec::new(), steps };
        Self { schedule, numbers: FxHashMap::default() }
    }

    /// An upper bound on the memory of its phases, with two words that a caller may keep for each.
    pub fn phase_bytes(&self) -> usize {
        let each = size_of::<T>() + size_of::<((T, K), u32)>() + 32;
        (VEC_GROWTH + 1) * each * self.schedule.phases.len()
    }

    /// Adds a step, and returns its phase. Equal steps with equal keys share one.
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
