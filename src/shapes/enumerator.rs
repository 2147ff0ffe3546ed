//! What each kind of shape offers to the dispatcher.

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::frontier::{Goal, Spec};
use super::problem::{SetProblem, WeightedSet};
use crate::limits::{Abort, MeterScope};

/// The outcome of listing where there is no way to list: it never finishes.
pub(super) const CANNOT_LIST: Abort = Abort::Work(f64::INFINITY);

/// Listing gets this much work as a [last resort](Enumerator::last_resort_work).
pub(crate) const LAST_RESORT_WORK: u64 = 1 << 26;

/// The shapes of one query, as both engines see them. The defaults are for shapes that cannot be
/// listed.
pub(crate) trait Enumerator: Send + Sync + RefUnwindSafe {
    fn problem(&self) -> &SetProblem;

    /// The task for the frontier engine. A shard has none, since only listing can count it.
    fn spec(&self, goal: Goal) -> Option<Spec<'_>>;

    fn is_shard(&self) -> bool {
        false
    }

    /// Whether the answer is known without a search. Listing then gives it, whichever engine was
    /// asked for.
    fn is_trivial(&self) -> bool {
        false
    }

    /// Whether the total, or with `by_size` the total of some size, is sure to overflow.
    fn is_past_128_bits(&self, _by_size: bool) -> bool {
        false
    }

    /// Independent subproblems whose answers add up to this one's, if there are several.
    fn components(&self) -> Option<Box<dyn Iterator<Item = Subproblem> + '_>> {
        None
    }

    /// The likely work of listing all the shapes, if that can be estimated.
    fn estimate_listing(&self, _: &MeterScope<'_>) -> Result<Option<f64>, Abort> {
        Ok(None)
    }

    /// What that estimate itself may cost, if that is enough to matter. Such an estimate may be cut
    /// short, and is then only a lower bound. So a refusal does not advise listing because of it.
    fn work_to_estimate(&self) -> f64 {
        0.0
    }

    /// How long listing is tried on the whole problem before a refusal, where it may well beat its
    /// estimate. Components that were done already are then seen again, so this must be 0 where
    /// they would count twice.
    fn last_resort_work(&self, _: Goal) -> u64 {
        0
    }

    /// The number of shapes, by size. Shapes that have no size are all at index 0.
    fn count(&self, _: &MeterScope<'_>) -> Result<Vec<u64>, Abort> {
        Err(CANNOT_LIST)
    }

    fn heaviest(&self, _weights: &[i32], _: &MeterScope<'_>) -> Result<Option<WeightedSet>, Abort> {
        Err(CANNOT_LIST)
    }

    /// Lists the shapes again, and keeps those at the `ranks`, which are sorted and below their
    /// count. A set is given as its cells, and a partition as a part number for each cell.
    fn shapes_at(&self, _ranks: &[u64]) -> Vec<Vec<u32>> {
        Vec::new()
    }

    /// The shape, in that form, for which a frontier pass has `taken` these cells or arcs.
    fn shape_of(&self, taken: Vec<u32>) -> Vec<u32> {
        taken
    }
}

/// The whole problem, or some of its components.
#[derive(Clone)]
pub(crate) struct Subproblem {
    pub enumerator: Arc<dyn Enumerator>,
    /// The index in the whole problem of each cell, unless this is the whole problem.
    pub cells: Option<Arc<[u32]>>,
}

impl Subproblem {
    pub fn whole(enumerator: impl Enumerator + 'static) -> Self {
        Self { enumerator: Arc::new(enumerator), cells: None }
    }
}

/// Turns the indices of a subproblem with these `cells` into those of the whole problem.
pub(super) fn in_whole(cells: Option<&[u32]>, mut set: Vec<u32>) -> Vec<u32> {
    if let Some(cells) = cells {
        for cell in &mut set {
            *cell = cells[*cell as usize];
        }
    }
    set
}
