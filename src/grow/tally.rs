//! Counting by a walk that leaves the last levels to the ground where it can.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::any_walker::with_walker;
use super::ground::Ground;
use super::walker::Walker;
use super::{AnyWalker, Tree};
use crate::limits::Engine;
use crate::limits::Reporter;
use crate::limits::float64;

/// Adds up the steps of all threads, and tells them when to stop.
pub(crate) struct Meter {
    reporter: Reporter,
    expected: f64,
    limit: u64,
    spent: AtomicU64,
    canceled: AtomicBool,
}

impl Meter {
    pub fn new(reporter: Reporter, expected: f64, limit: u64) -> Self {
        Self {
            reporter,
            expected,
            limit,
            spent: AtomicU64::new(0),
            canceled: AtomicBool::new(false),
        }
    }

    pub fn unlimited() -> Self {
        Self::new(Reporter::default(), f64::INFINITY, u64::MAX)
    }

    pub fn was_canceled(&self) -> bool {
        self.canceled.load(Relaxed)
    }

    /// Whether to go on after `steps` more.
    fn spend(&self, steps: u64) -> bool {
        let spent = self.spent.fetch_add(steps, Relaxed) + steps;
        if spent > self.limit || self.was_canceled() {
            return false;
        }
        if self.reporter.report(Engine::Listing, float64(spent) / self.expected).is_err() {
            self.canceled.store(true, Relaxed);
        }
        !self.was_canceled()
    }
}

/// The walker's remaining sets by size, or `None` if the meter stopped it.
pub(crate) fn tally(walker: &mut AnyWalker, tree: &Tree, meter: &Meter) -> Option<Vec<u128>> {
    with_walker!(walker, walker => tally_with(walker, tree, meter))
}

fn tally_with<G: Ground>(walker: &mut Walker<G>, tree: &Tree, meter: &Meter) -> Option<Vec<u128>> {
    let (largest, plain, node_steps) =
        (tree.problem.sizes.most, tree.problem.is_plain(), node_steps(tree));
    // No walk lives to count 2^64 sets.
    let mut totals = vec![0_u64; largest + 1];
    let interval = Reporter::INTERVAL.min(meter.limit.saturating_add(1));
    let mut steps = 0;
    while walker.advance(tree) {
        let depth = walker.set.len();
        if walker.has_family(tree) {
            totals[depth + 1] += walker.ground.count_tips(tree, &walker.set, &walker.quotas);
        }
        if plain && walker.open && walker.owns_subtree() && largest <= depth + 1 + G::LEVELS_COUNTED
        {
            steps += node_steps * walker.ground.count_below(tree, &mut totals[depth + 2..]);
            walker.open = false;
        }
        steps += node_steps;
        if steps >= interval && !meter.spend(std::mem::take(&mut steps)) {
            return None;
        }
    }
    meter.spent.fetch_add(steps, Relaxed);
    let wanted = |(size, total): (usize, u64)| {
        if tree.problem.sizes.contains(size) { total.into() } else { 0 }
    };
    Some(totals.into_iter().enumerate().map(wanted).collect())
}

/// The work at one node. Checking the rest floods the whole space for each tip.
pub(super) fn node_steps(tree: &Tree) -> u64 {
    if tree.problem.rest_connected { 2 * tree.ranks.len() as u64 } else { 2 }
}
