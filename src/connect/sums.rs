//! The counts of a query's components, added up.

use std::collections::BTreeMap;

use super::question::{Question, Scope};
use crate::frontier::{Goal, Pass};
use crate::grow::Shard;
use crate::limits::{Halt, Stage};
use crate::natural::Natural;

/// By size, or else all under size 0.
pub(super) struct Sums {
    goal: Goal,
    sums: BTreeMap<usize, Natural>,
}

impl Sums {
    pub fn new(goal: Goal) -> Self {
        Self { goal, sums: BTreeMap::new() }
    }

    fn add(&mut self, size: usize, limbs: &[u64]) {
        self.sums.entry(if self.goal.by_size { size } else { 0 }).or_default().add(limbs);
    }

    pub fn add_pass(&mut self, pass: &Pass<'_>) -> Result<(), Halt> {
        pass.totals()?.iter().for_each(|(size, total)| self.add(*size, total.limbs()));
        Ok(())
    }

    pub fn at(&self, size: usize) -> Natural {
        self.sums.get(&size).cloned().unwrap_or_default()
    }
}

impl Question for Sums {
    fn goal(&self) -> Goal {
        self.goal
    }

    fn list(
        &mut self,
        scope: &Scope,
        shard: (Shard, usize),
        stage: &Stage<'_>,
    ) -> Result<(), Halt> {
        let totals = scope.listing.tally(shard, stage)?.into_iter().enumerate();
        totals.filter(|&(_, total)| total > 0).for_each(|(size, total)| self.add(size, &[total]));
        Ok(())
    }

    fn sweep(&mut self, _: &Scope, pass: &Pass<'_>) -> Result<(), Halt> {
        self.add_pass(pass)
    }
}
