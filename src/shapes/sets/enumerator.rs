//! Connected sets, as the dispatcher sees them.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;

use crate::limits::{Abort, MeterScope};
use crate::shapes::enumerator::{Enumerator, LAST_RESORT_WORK, Subproblem, Unrank, listed_rank};
use crate::shapes::frontier::{Goal, Spec};
use crate::shapes::listing::{SetListing, SetUnranker, Shard};
use crate::shapes::problem::{Component, SetProblem, WeightedSet};

pub(super) struct SetEnumerator {
    pub listing: Arc<SetListing>,
    pub shard: Shard,
}

impl SetEnumerator {
    /// How many parts threads should split the listing into.
    #[cfg_attr(
        not(feature = "rayon"),
        expect(unused_variables, clippy::unused_self, reason = "there is one thread")
    )]
    fn sub_shards(&self, parallel: bool, scope: &MeterScope<'_>) -> usize {
        #[cfg(feature = "rayon")]
        if let threads @ 2.. = if parallel { rayon::current_num_threads() } else { 1 }
            && self.listing.search_bytes(usize::MAX) <= scope.memory() / threads
        {
            return self.listing.shard_count(self.shard, scope.likely_work());
        }
        1
    }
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
        Some(Box::new(components.map(|Component { problem, cells, is_connected }| {
            let listing = Arc::new(SetListing::new(problem));
            Subproblem {
                enumerator: Arc::new(Self { listing, shard: Shard::WHOLE }),
                cells: Some(cells.into()),
                keeps_positions: is_connected,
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

    fn count(&self, parallel: bool, scope: &MeterScope<'_>) -> Result<Vec<u64>, Abort> {
        self.listing.count(self.shard, self.sub_shards(parallel, scope), scope)
    }

    fn heaviest(
        &self,
        weights: &[i32],
        parallel: bool,
        scope: &MeterScope<'_>,
    ) -> Result<Option<WeightedSet>, Abort> {
        self.listing.heaviest(weights, self.shard, self.sub_shards(parallel, scope), scope)
    }

    fn unranker(&self, scope: &MeterScope<'_>) -> Result<Box<dyn Unrank>, Abort> {
        Ok(Box::new(SetUnranker::new(Arc::clone(&self.listing), self.shard, scope)?))
    }
}

impl Unrank for SetUnranker {
    fn total(&self) -> BigUint {
        self.total.into()
    }

    fn unrank(&self, ranks: Vec<BigUint>) -> Vec<Vec<u32>> {
        self.sets_at(&ranks.iter().map(listed_rank).collect_vec())
    }

    fn bytes(&self) -> usize {
        self.checkpoint_bytes()
    }
}
