//! The connected set of greatest weight.

use std::borrow::Cow;

use super::iter::ConnectedSet;
use super::query::ConnectedSets;
use crate::limits::{Abort, CountError, MeterScope};
use crate::shapes::aggregator::Aggregator;
use crate::shapes::enumerator::{Subproblem, in_whole};
use crate::shapes::frontier::{FrontierPass, Goal};
use crate::shapes::problem::WeightedSet;
use crate::space::Space;

impl<S: Space> ConnectedSets<'_, S> {
    /// The greatest weight of a set, and a set that has it; `None` if there is no set. `weight` is called
    /// once for each cell.
    ///
    /// ```
    /// use gridcomb::{Board, ConnectedSets, Grid};
    ///
    /// let ore = Grid::from_rows([
    ///     [ 5, -1,  4],
    ///     [-9, -9, -2],
    ///     [ 3, -9,  6],
    /// ])?;
    /// let board = Board::new(3, 3);
    /// let (profit, mine) = ConnectedSets::on(&board).heaviest(|pos| ore[pos])?.unwrap();
    /// assert_eq!((profit, mine.len()), (12, 5));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// Among sets of equal weight it gives the same one on every machine and any number of threads, but
    /// another engine, limit or version may give another.
    ///
    /// # Errors
    /// If neither engine is within the limits, or the search is canceled.
    ///
    /// # Complexity
    /// About that of [`total`](Self::total). The frontier also keeps its table for every cell, which counts
    /// toward the [`memory_limit`](Self::memory_limit).
    #[doc(alias = "best", alias = "max_weight", alias = "steiner")]
    #[expect(clippy::type_complexity, reason = "a name would hide what is returned")]
    pub fn heaviest(
        &self,
        weight: impl FnMut(S::Cell) -> i32,
    ) -> Result<Option<(i64, ConnectedSet<S::Cell>)>, CountError> {
        // A space that is too large is refused before its weights are read.
        self.context(Goal::HEAVIEST)?;
        let weights = self.space.cells().map(weight).collect();
        let mut aggregator = MaxWeightAggregator { weights, best: None };
        self.dispatcher(&mut aggregator)?.run()?;
        Ok(aggregator
            .best
            .map(|best| (best.weight, ConnectedSet::of_indices(self.space, best.cells))))
    }
}

struct MaxWeightAggregator {
    weights: Vec<i32>,
    best: Option<WeightedSet>,
}

impl MaxWeightAggregator {
    fn weights_in(&self, subproblem: &Subproblem) -> Cow<'_, [i32]> {
        match &subproblem.cells {
            Some(cells) => cells.iter().map(|&cell| self.weights[cell as usize]).collect(),
            None => Cow::Borrowed(&self.weights),
        }
    }

    fn keep_if_heavier(&mut self, subproblem: &Subproblem, found: Option<WeightedSet>) {
        if let Some(WeightedSet { weight, cells }) = found
            && self.best.as_ref().is_none_or(|best| weight > best.weight)
        {
            self.best =
                Some(WeightedSet { weight, cells: in_whole(subproblem.cells.as_deref(), cells) });
        }
    }
}

impl Aggregator for MaxWeightAggregator {
    fn goal(&self) -> Goal {
        Goal::HEAVIEST
    }

    fn add_listing(
        &mut self,
        subproblem: &Subproblem,
        parallel: bool,
        scope: &MeterScope<'_>,
    ) -> Result<(), Abort> {
        let found =
            subproblem.enumerator.heaviest(&self.weights_in(subproblem), parallel, scope)?;
        self.keep_if_heavier(subproblem, found);
        Ok(())
    }

    fn add_pass(&mut self, subproblem: &Subproblem, pass: &FrontierPass<'_>) -> Result<(), Abort> {
        self.keep_if_heavier(subproblem, pass.heaviest(&self.weights_in(subproblem))?);
        Ok(())
    }
}
