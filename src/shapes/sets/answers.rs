//! The exact answers to a query for connected sets: totals, the heaviest set and uniform samples.

use std::borrow::Cow;
use std::iter::FusedIterator;

use super::iter::ConnectedSet;
use super::query::ConnectedSets;
use crate::limits::{Abort, Alternative, CountError, Engine};
use crate::shapes::aggregator::{Aggregator, CountAggregator, EngineRun, exact_u128};
use crate::shapes::dispatch::Dispatcher;
use crate::shapes::enumerator::{Subproblem, in_whole};
use crate::shapes::frontier::Goal;
use crate::shapes::options::limit_setters;
use crate::shapes::problem::WeightedSet;
use crate::shapes::sampling::{RankSampler, SampleIndex};
use crate::space::Space;
use crate::util::{impl_clone, impl_debug};

impl<'s, S: Space> ConnectedSets<'s, S> {
    /// The exact number of sets. Unlike `iter().count()`, it need not list them, and it keeps to
    /// the limits.
    ///
    /// ```
    /// let board = gridcomb::Board::new(8, 8);
    /// assert_eq!(gridcomb::ConnectedSets::on(&board).total(), Ok(51_016_818_604_894_742));
    /// ```
    ///
    /// # Errors
    /// If neither engine is within the limits, the count is canceled, or the answer does not fit.
    /// The last is mostly found out before any counting.
    ///
    /// # Complexity
    /// See [how far counting reaches](Self#how-far-counting-reaches).
    #[doc(alias = "count", alias = "len")]
    pub fn total(&self) -> Result<u128, CountError> {
        exact_u128(&self.counts(Goal::TOTAL)?.total())
    }

    /// The number of sets of each size, indexed by size. The list ends at the largest size that was
    /// asked for, or at the number of cells if that is less.
    ///
    /// ```
    /// let board = gridcomb::Board::new(2, 2);
    /// assert_eq!(gridcomb::ConnectedSets::on(&board).totals_by_size(), Ok(vec![0, 4, 4, 4, 1]));
    /// ```
    ///
    /// # Errors
    /// As for [`total`](Self::total), for each size.
    pub fn totals_by_size(&self) -> Result<Vec<u128>, CountError> {
        self.counts(Goal::TOTAL.by_size())?.up_to(self.largest_size(), exact_u128)
    }

    /// The number of sets of each size, however long.
    ///
    /// ```
    /// let strip = gridcomb::Board::new(3, 100);
    /// assert!(gridcomb::ConnectedSets::on(&strip).totals_by_size_big()?[200].bits() > 128);
    /// # Ok::<(), gridcomb::CountError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`total_big`](Self::total_big).
    pub fn totals_by_size_big(&self) -> Result<Vec<crate::BigUint>, CountError> {
        let counts = self.counts(Goal::TOTAL.big().by_size())?;
        counts.up_to(self.largest_size(), |total| Ok(total.clone()))
    }

    /// The exact number of sets, however long. The type is that of num-bigint 0.5.
    ///
    /// ```
    /// let strip = gridcomb::Board::new(3, 100);
    /// assert!(gridcomb::ConnectedSets::on(&strip).total_big()?.bits() > 128);
    /// # Ok::<(), gridcomb::CountError>(())
    /// ```
    ///
    /// # Errors
    /// If neither engine is within the limits, or the count is canceled.
    pub fn total_big(&self) -> Result<crate::BigUint, CountError> {
        Ok(self.counts(Goal::TOTAL.big())?.total())
    }

    /// The greatest weight of a set, and a set that has it; `None` if there is no set. `weight` is
    /// called once for each cell.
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
    /// Among sets of equal weight it gives the same one on every machine and any number of threads,
    /// but another engine, limit or version may give another.
    ///
    /// # Errors
    /// If neither engine is within the limits, or the search is canceled.
    ///
    /// # Complexity
    /// About that of [`total`](Self::total). The frontier also keeps its table for every cell,
    /// which counts toward the [`memory_limit`](Self::memory_limit).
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
        let found =
            |WeightedSet { weight, cells }| (weight, ConnectedSet::of_indices(self.space, cells));
        Ok(aggregator.best.map(found))
    }

    /// Random sets without end: independent, and each set exactly as likely as any other. If there
    /// is no set, there are no samples.
    ///
    /// ```
    /// use gridcomb::{Board, ConnectedSets};
    ///
    /// let board = Board::new(8, 8);
    /// let halves = ConnectedSets::on(&board).size(32);
    /// assert!(halves.samples(7)?.take(100).all(|set| set.len() == 32));
    /// # Ok::<(), gridcomb::CountError>(())
    /// ```
    ///
    /// A seed gives the same sets on every machine and any number of threads, for the same query,
    /// engine, limits and version of this crate.
    ///
    /// # Errors
    /// If neither engine is within the limits, or the count is canceled. The number of sets may be
    /// of any length. Past the limits, there is [`walk`](Self::walk).
    ///
    /// # Complexity
    /// It first counts the sets, within the limits. The frontier also keeps its table for every
    /// cell, which counts toward the [`memory_limit`](Self::memory_limit). Sets then come in
    /// batches that grow to thousands, each of which takes at most about as long as the count; no
    /// limit applies to them.
    #[doc(alias = "random", alias = "uniform")]
    pub fn samples(&self, seed: u64) -> Result<ConnectedSetSamples<'s, S>, CountError> {
        let mut index = SampleIndex::default();
        let counted = self.dispatcher(&mut index).and_then(Dispatcher::run);
        counted.map_err(|error| error.suggesting(self.can_walk().then_some(Alternative::Walk)))?;
        let sampler = RankSampler::new(index, self.listing()?.problem().sizes.most, seed);
        Ok(ConnectedSetSamples { space: self.space, sampler })
    }

    /// The engine that [`total`](Self::total) would start with; where the space falls apart, for
    /// the component that takes longest. Later versions may choose otherwise.
    ///
    /// ```
    /// use gridcomb::{Board, ConnectedSets, Engine};
    ///
    /// assert_eq!(ConnectedSets::on(&Board::new(50, 50)).size(7).engine(), Ok(Engine::Listing));
    /// assert_eq!(ConnectedSets::on(&Board::new(10, 10)).size(50).engine(), Ok(Engine::Frontier));
    /// ```
    ///
    /// # Errors
    /// If the count would be refused at once.
    pub fn engine(&self) -> Result<Engine, CountError> {
        Ok(self.dispatcher(&mut CountAggregator::new(Goal::TOTAL))?.estimate()?.engine)
    }

    /// Counts with `engine` alone, instead of the cheaper. The answer is the same.
    /// [`Engine::Other`] leaves the choice to the query again.
    ///
    /// ```
    /// use gridcomb::{Board, ConnectedSets, Engine};
    ///
    /// let board = Board::new(4, 4);
    /// assert_eq!(ConnectedSets::on(&board).with_engine(Engine::Listing).total(), Ok(11_506));
    /// ```
    pub fn with_engine(mut self, engine: Engine) -> Self {
        self.options.set_engine(engine);
        self
    }

    limit_setters!("ConnectedSets::on(&board)");

    /// The estimated steps of [`total_big`](Self::total_big), and those that it took.
    #[cfg(feature = "_switches")]
    #[doc(hidden)]
    pub fn steps(&self) -> Result<(f64, f64), CountError> {
        let counts = &mut CountAggregator::new(Goal::TOTAL.big());
        let taken = self.dispatcher(counts)?.run()?;
        Ok((self.dispatcher(counts)?.estimate()?.work, crate::util::u64_to_f64(taken)))
    }

    fn counts(&self, goal: Goal) -> Result<CountAggregator, CountError> {
        let mut counts = CountAggregator::new(goal);
        self.dispatcher(&mut counts)?.run()?;
        Ok(counts)
    }

    fn largest_size(&self) -> usize {
        self.conditions.sizes.most.min(self.space.cell_count())
    }
}

struct MaxWeightAggregator {
    weights: Vec<i32>,
    best: Option<WeightedSet>,
}

impl Aggregator for MaxWeightAggregator {
    fn goal(&self) -> Goal {
        Goal::HEAVIEST
    }

    fn add(&mut self, subproblem: &Subproblem, run: EngineRun<'_>) -> Result<(), Abort> {
        let weights: Cow<'_, [i32]> = match &subproblem.cells {
            Some(cells) => cells.iter().map(|&cell| self.weights[cell as usize]).collect(),
            None => Cow::Borrowed(&self.weights),
        };
        let found = match run {
            EngineRun::Listing(scope) => subproblem.enumerator.heaviest(&weights, scope)?,
            EngineRun::Frontier(pass) => pass.heaviest(&weights)?,
        };
        if let Some(WeightedSet { weight, cells }) = found
            && self.best.as_ref().is_none_or(|best| weight > best.weight)
        {
            let cells = in_whole(subproblem.cells.as_deref(), cells);
            self.best = Some(WeightedSet { weight, cells });
        }
        Ok(())
    }
}

/// Uniform random sets. See [`ConnectedSets::samples`]. A clone goes on with the same sets. Needs
/// the `shapes` feature.
#[must_use = "iterators are lazy"]
pub struct ConnectedSetSamples<'s, S> {
    space: &'s S,
    sampler: RankSampler,
}

impl<S: Space> Iterator for ConnectedSetSamples<'_, S> {
    type Item = ConnectedSet<S::Cell>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(ConnectedSet::of_indices(self.space, self.sampler.next()?))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.sampler.size_hint()
    }
}

impl<S: Space> FusedIterator for ConnectedSetSamples<'_, S> {}

impl_clone!([S] ConnectedSetSamples<'_, S> { space, sampler });
impl_debug!([S] ConnectedSetSamples<'_, S>);
