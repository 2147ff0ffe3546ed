//! Connected sets, as the dispatcher sees them.

use std::sync::Arc;

use crate::limits::{Abort, MeterScope};
use crate::shapes::enumerator::{Enumerator, LAST_RESORT_WORK, Subproblem};
use crate::shapes::frontier::{Goal, Spec};
use crate::shapes::listing::{SetListing, Shard};
use crate::shapes::problem::{Component, SetProblem, WeightedSet};

pub(super) struct SetEnumerator {
    pub listing: Arc<SetListing>,
    pub shard: Shard,
}

impl Enumerator for SetEnumerator {
    fn problem(&self) -> &SetProblem {
        self.listing.problem()
    }

    fn spec(&self, goal: Goal) -> Option<Spec<'_>> {
        (!self.is_shard()).then(|| Spec::connected_sets(self.problem(), goal))
    }

    fn is_shard(&self) -> bool {
        self.shard != Shard::WHOLE
    }

    fn is_trivial(&self) -> bool {
        self.problem().sizes.is_empty()
    }

    fn is_past_128_bits(&self, by_size: bool) -> bool {
        !self.is_shard() && self.problem().is_past_128_bits(by_size)
    }

    fn components(&self) -> Option<Box<dyn Iterator<Item = Subproblem> + '_>> {
        // A shard is defined on the search tree of the whole problem.
        let components = (!self.is_shard()).then(|| self.problem().split())??;
        Some(Box::new(components.map(|Component { problem, cells }| {
            let listing = Arc::new(SetListing::new(problem));
            Subproblem {
                enumerator: Arc::new(Self { listing, shard: Shard::WHOLE }),
                cells: Some(cells.into()),
            }
        })))
    }

    fn estimate_listing(&self, scope: &MeterScope<'_>) -> Result<Option<f64>, Abort> {
        Ok(Some(self.listing.work(scope)? * self.shard.fraction()))
    }

    /// Branch and bound can skip nearly all of the tree that the estimate is for.
    fn last_resort_work(&self, goal: Goal) -> u64 {
        if goal == Goal::HEAVIEST { LAST_RESORT_WORK } else { 0 }
    }

    fn count(&self, scope: &MeterScope<'_>) -> Result<Vec<u64>, Abort> {
        self.listing.count(self.shard, scope)
    }

    fn heaviest(
        &self,
        weights: &[i32],
        scope: &MeterScope<'_>,
    ) -> Result<Option<WeightedSet>, Abort> {
        self.listing.heaviest(weights, self.shard, scope)
    }

    fn shapes_at(&self, ranks: &[u64]) -> Vec<Vec<u32>> {
        self.listing.sets_at(self.shard, ranks)
    }
}
