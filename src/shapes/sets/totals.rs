//! Counting connected sets, and the limits of a count.

use super::query::ConnectedSets;
use crate::limits::{CountError, Engine};
use crate::shapes::aggregator::{CountAggregator, exact_u128};
use crate::shapes::frontier::Goal;
use crate::shapes::options::limit_setters;
use crate::space::Space;

impl<S: Space> ConnectedSets<'_, S> {
    /// The exact number of sets. Unlike `iter().count()`, it need not list them, and it keeps to the
    /// limits.
    ///
    /// ```
    /// let board = gridcomb::Board::new(8, 8);
    /// assert_eq!(gridcomb::ConnectedSets::on(&board).total(), Ok(51_016_818_604_894_742));
    /// ```
    ///
    /// # Errors
    /// If neither engine is within the limits, the count is canceled, or the answer does not fit. The last
    /// is mostly found out before any counting.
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

    /// The engine that [`total`](Self::total) would start with; where the space falls apart, for the
    /// component that takes longest. Later versions may choose otherwise.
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

    /// Counts with `engine` alone, instead of the cheaper. The answer is the same. [`Engine::Other`] leaves the choice
    /// to the query again.
    ///
    /// ```
    /// use gridcomb::{Board, ConnectedSets, Engine};
    ///
    /// assert_eq!(ConnectedSets::on(&Board::new(4, 4)).with_engine(Engine::Listing).total(), Ok(11_506));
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
