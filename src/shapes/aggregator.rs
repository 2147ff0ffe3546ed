//! An aggregator collects what a query wants to find out. The simplest one counts.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::enumerator::Subproblem;
use super::frontier::{FrontierPass, Goal};
use crate::limits::{Abort, CountError, MeterScope};

/// The engine that is to answer a subproblem, with all that it needs.
#[derive(Clone, Copy)]
pub(crate) enum EngineRun<'a> {
    Listing(&'a MeterScope<'a>),
    Frontier(&'a FrontierPass<'a>),
}

/// Accumulates results over the components of a problem, from either engine. A call that fails must
/// leave `self` unchanged, because the other engine may be tried next.
pub(crate) trait Aggregator {
    fn goal(&self) -> Goal;

    fn add(&mut self, subproblem: &Subproblem, run: EngineRun<'_>) -> Result<(), Abort>;

    /// What the results so far take of the memory limit.
    fn kept_bytes(&self) -> usize {
        0
    }
}

pub(crate) struct CountAggregator {
    goal: Goal,
    /// Unless the goal is by size, everything is under size 0.
    by_size: BTreeMap<usize, BigUint>,
}

impl CountAggregator {
    pub fn new(goal: Goal) -> Self {
        Self { goal, by_size: BTreeMap::new() }
    }

    /// The count of all shapes, if the goal is not by size.
    pub fn total(&self) -> BigUint {
        self.at(0)
    }

    /// The count of each size from 0 to `largest`, as `convert` gives it.
    pub fn up_to<T>(
        &self,
        largest: usize,
        convert: impl Fn(&BigUint) -> Result<T, CountError>,
    ) -> Result<Vec<T>, CountError> {
        let mut totals = Vec::with_capacity(largest + 1);
        for size in 0..=largest {
            totals.push(convert(&self.at(size))?);
        }
        Ok(totals)
    }

    fn at(&self, size: usize) -> BigUint {
        self.by_size.get(&size).cloned().unwrap_or_default()
    }
}

impl Aggregator for CountAggregator {
    fn goal(&self) -> Goal {
        self.goal
    }

    fn add(&mut self, subproblem: &Subproblem, run: EngineRun<'_>) -> Result<(), Abort> {
        let mut add = |(size, total): (usize, BigUint)| {
            *self.by_size.entry(if self.goal.by_size { size } else { 0 }).or_default() += total;
        };
        match run {
            EngineRun::Listing(scope) => {
                let totals = (0..).zip(subproblem.enumerator.count(scope)?);
                let found = totals.filter(|&(_, total)| total > 0);
                found.for_each(|(size, total)| add((size, total.into())));
            }
            EngineRun::Frontier(pass) => pass.totals()?.into_iter().for_each(add),
        }
        Ok(())
    }
}

/// A count that overflows saturates at `u128::MAX`, so that value is an error too.
pub(crate) fn exact_u128(count: &BigUint) -> Result<u128, CountError> {
    u128::try_from(count).ok().filter(|&count| count < u128::MAX).ok_or(CountError::Overflow)
}
