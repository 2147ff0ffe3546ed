//! The counting half of the query's API.

use std::ops::ControlFlow;

use super::count::{Count, Counted};
use super::query::ConnectedSets;
use crate::frontier::Answer;
use crate::limits::Reporter;
use crate::limits::{CountError, Engine, Progress};
use crate::space::{Space, Token};

/// For the table of neighbours, the roots and the marks.
const BYTES_PER_CELL: u128 = 64;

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
    /// If the answer does not fit, neither engine is within the limits, or the count is canceled.
    ///
    /// # Complexity
    /// See [how far counting reaches](Self#how-far-counting-reaches).
    #[doc(alias = "count", alias = "len")]
    pub fn total(&self) -> Result<u128, CountError> {
        match self.job()?.run(Answer::Total)? {
            Counted::Listed(totals) => Ok(totals.iter().sum()),
            Counted::Swept(totals) => totals.first().map_or(Ok(0), |(_, limbs)| unsaturated(limbs)),
        }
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
        let mut totals = Vec::new();
        match self.job()?.run(Answer::BySize)? {
            Counted::Listed(listed) => totals = listed,
            Counted::Swept(swept) => {
                for (size, limbs) in swept {
                    totals.resize(size, 0);
                    totals.push(unsaturated(&limbs)?);
                }
            }
        }
        totals.resize(self.conditions.sizes.most.min(self.space.cell_count()) + 1, 0);
        Ok(totals)
    }

    /// The exact number of sets, however long. Needs the `bigint` feature; the type is that of
    /// num-bigint 0.5.
    ///
    /// ```
    /// let strip = gridcomb::Board::new(3, 100);
    /// assert!(gridcomb::ConnectedSets::on(&strip).total_big()?.bits() > 128);
    /// # Ok::<(), gridcomb::CountError>(())
    /// ```
    ///
    /// # Errors
    /// If neither engine is within the limits, or the count is canceled.
    #[cfg(feature = "bigint")]
    pub fn total_big(&self) -> Result<crate::BigUint, CountError> {
        Ok(match self.job()?.run(Answer::BigTotal)? {
            Counted::Listed(totals) => totals.iter().sum::<u128>().into(),
            Counted::Swept(totals) => {
                let limbs = totals.iter().flat_map(|(_, limbs)| limbs);
                crate::BigUint::from_bytes_le(
                    &limbs.flat_map(|limb| limb.to_le_bytes()).collect::<Vec<_>>(),
                )
            }
        })
    }

    /// The engine that [`total`](Self::total) would start with. Later versions may choose otherwise.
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
        self.job()?.engine()
    }

    /// Counts with `engine` alone, instead of the cheaper. The answer is the same.
    ///
    /// ```
    /// use gridcomb::{Board, ConnectedSets, Engine};
    ///
    /// assert_eq!(ConnectedSets::on(&Board::new(4, 4)).with_engine(Engine::Listing).total(), Ok(11_506));
    /// ```
    pub fn with_engine(mut self, engine: Engine) -> Self {
        self.options.engine = Some(engine);
        self
    }

    /// Sets the steps that a count may take, each a few nanoseconds. The default is 10¹². A count that
    /// is estimated to need more is refused at once.
    ///
    /// ```
    /// assert!(gridcomb::ConnectedSets::on(&gridcomb::Board::new(8, 8)).work_limit(1000).total().is_err());
    /// ```
    pub fn work_limit(mut self, steps: u64) -> Self {
        self.options.work_limit = steps;
        self
    }

    /// Sets the bytes that the frontier's tables may take, counts of any length included. The default
    /// is 1 GiB. Room beyond the least that is needed makes a count faster.
    ///
    /// Besides, any count takes about 64 bytes a cell. It is refused if that alone passes both this
    /// limit and 1 GiB.
    ///
    /// ```
    /// assert!(gridcomb::ConnectedSets::on(&gridcomb::Board::new(8, 8)).memory_limit(1000).total().is_err());
    /// ```
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.options.memory_limit = bytes;
        self
    }

    /// Calls `callback` every millisecond or so during a count, which it can cancel. A short count may
    /// not call it at all. The query and its clones keep it, so it must own what it uses.
    ///
    /// ```
    /// use std::ops::ControlFlow::{Break, Continue};
    /// use gridcomb::{Board, ConnectedSets, CountError};
    ///
    /// let board = Board::new(10, 10);
    /// let impatient = ConnectedSets::on(&board)
    ///     .on_progress(|progress| if progress.fraction() < 0.5 { Continue(()) } else { Break(()) });
    /// assert_eq!(impatient.total(), Err(CountError::Canceled));
    /// ```
    pub fn on_progress(
        mut self,
        callback: impl FnMut(Progress) -> ControlFlow<()> + Send + 'static,
    ) -> Self {
        self.options.reporter = Reporter::new(callback);
        self
    }

    fn job(&self) -> Result<Count<'_>, CountError> {
        let (needed, limit) =
            (self.space.cell_count() as u128 * BYTES_PER_CELL, self.options.memory_limit);
        if needed > limit.max(crate::limits::DEFAULT_MEMORY_LIMIT) as u128 {
            return Err(CountError::MemoryLimit { needed, limit });
        }
        let board = self.space.as_board(Token);
        Ok(Count { tree: self.tree(), board, shard: self.shard, options: &self.options })
    }
}

fn unsaturated(limbs: &[u64]) -> Result<u128, CountError> {
    let count = limbs.iter().rev().fold(0, |high, &limb| high << 64 | u128::from(limb));
    if count == u128::MAX { Err(CountError::Overflow) } else { Ok(count) }
}
