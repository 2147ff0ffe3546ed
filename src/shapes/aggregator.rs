//! What a census asks of each component, in the terms of either engine.

use std::sync::Arc;

use super::frontier::{FrontierPass, Goal};
use super::listing::{Listing, Shard};
use crate::limits::{Abort, MeterScope};

/// The whole problem, or some of its components.
#[derive(Clone)]
pub(crate) struct Subproblem {
    pub listing: Arc<Listing>,
    /// The index in the whole of each cell, unless it is the whole.
    pub cells: Option<Arc<[u32]>>,
}

/// It gathers the answers. One that halts leaves no trace, as the other engine may then take over.
pub(crate) trait Aggregator {
    fn goal(&self) -> Goal;

    /// The shard comes with the parts that threads may split it into.
    fn list(
        &mut self,
        subproblem: &Subproblem,
        shard: (Shard, usize),
        scope: &MeterScope<'_>,
    ) -> Result<(), Abort>;

    fn sweep(&mut self, subproblem: &Subproblem, pass: &FrontierPass<'_>) -> Result<(), Abort>;

    /// Whether listing may end far sooner than estimated, and sets may be seen twice.
    fn is_a_search(&self) -> bool {
        false
    }

    /// What the answers so far take of the memory limit.
    fn kept_bytes(&self) -> usize {
        0
    }
}

/// Turns the indices of a scope with these `cells` into those of the whole, in order.
pub(super) fn in_whole(cells: Option<&[u32]>, mut set: Vec<u32>) -> Vec<u32> {
    if let Some(cells) = cells {
        for cell in &mut set {
            *cell = cells[*cell as usize];
        }
    }
    set.sort_unstable();
    set
}
