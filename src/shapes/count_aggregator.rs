//! The counts of a query's components, added up.

use std::collections::BTreeMap;

use super::aggregator::{Aggregator, Subproblem};
use super::frontier::{FrontierPass, Goal};
use super::listing::Shard;
use crate::limits::{Abort, MeterScope};
use crate::util::Natural;

/// By size, or else all under size 0.
pub(super) struct CountAggregator {
    goal: Goal,
    sums: BTreeMap<usize, Natural>,
}

impl CountAggregator {
    pub fn new(goal: Goal) -> Self {
        Self { goal, sums: BTreeMap::new() }
    }

    fn add(&mut self, size: usize, limbs: &[u64]) {
        self.sums.entry(if self.goal.by_size { size } else { 0 }).or_default().add(limbs);
    }

    pub fn add_pass(&mut self, pass: &FrontierPass<'_>) -> Result<(), Abort> {
        pass.totals()?.iter().for_each(|(size, total)| self.add(*size, total.limbs()));
        Ok(())
    }

    pub fn at(&self, size: usize) -> Natural {
        self.sums.get(&size).cloned().unwrap_or_default()
    }
}

impl Aggregator for CountAggregator {
    fn goal(&self) -> Goal {
        self.goal
    }

    fn list(
        &mut self,
        subproblem: &Subproblem,
        shard: (Shard, usize),
        scope: &MeterScope<'_>,
    ) -> Result<(), Abort> {
        let totals = subproblem.listing.tally(shard, scope)?.into_iter().enumerate();
        totals.filter(|&(_, total)| total > 0).for_each(|(size, total)| self.add(size, &[total]));
        Ok(())
    }

    fn sweep(&mut self, _: &Subproblem, pass: &FrontierPass<'_>) -> Result<(), Abort> {
        self.add_pass(pass)
    }
}
