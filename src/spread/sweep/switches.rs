//! Lets tests and benchmarks overrule the choices of a sweep.

use super::backend::Backend;
use super::planner::{Method, Planner};

#[derive(Clone, Debug, Default)]
pub(crate) struct Forced {
    pub backend: Option<Backend>,
    /// Taken in turn. If it is empty, the planner chooses.
    pub methods: Vec<Method>,
}

impl Forced {
    /// Starts the `turn` of a forced method, and counts it. Turns vary in length, so that tests see a change of
    /// method at every point of a batch.
    pub(super) fn start_turn(&self, planner: &mut Planner, turn: &mut usize) {
        let length = crate::util::splitmix64(*turn as u64) % 30_000 + 1;
        planner.force(self.methods[*turn % self.methods.len()], crate::util::u64_to_f64(length));
        *turn += 1;
    }
}
