//! The settings that every query has.

use super::frontier::IndexKind;
use crate::limits::{DEFAULT_MEMORY_LIMIT, Engine, Reporter};

/// How a query is counted, as opposed to what is counted.
#[derive(Clone)]
pub(crate) struct Options {
    pub engine: Option<Engine>,
    pub work_limit: u64,
    pub memory_limit: usize,
    pub reporter: Reporter,
    pub parallel: bool,
    /// For tests: whether small spaces may be listed on masks, and the kind of state index to prefer.
    pub allow_masks: bool,
    pub index_kind: Option<IndexKind>,
    /// A memory limit below this restricts only the frontier's tables. Tests lower it.
    pub least_memory_pool: usize,
}

impl Options {
    pub fn set_engine(&mut self, engine: Engine) {
        self.engine = (engine != Engine::Other).then_some(engine);
    }

    /// The bytes that a count may take in all.
    pub fn memory_pool(&self) -> usize {
        self.memory_limit.max(self.least_memory_pool)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            engine: None,
            work_limit: 1_000_000_000_000,
            memory_limit: DEFAULT_MEMORY_LIMIT,
            reporter: Reporter::default(),
            parallel: false,
            allow_masks: true,
            index_kind: None,
            least_memory_pool: DEFAULT_MEMORY_LIMIT,
        }
    }
}

/// The methods that every query with `options` has. `$query` makes one on a `board`, for the examples.
macro_rules! limit_setters {
    ($query:literal) => {
        /// Sets the steps that a count may take. A step is about one pass through an inner loop, and the default
        /// is 10¹². A count that is estimated to need more is refused at once, and any other stops when it gets
        /// there. Estimating may take as many steps again, or 2²³ if that is more.
        ///
        /// ```
        /// let board = gridcomb::Board::new(8, 8);
        #[doc = concat!("assert!(gridcomb::", $query, ".work_limit(1000).total().is_err());")]
        /// ```
        pub fn work_limit(mut self, steps: u64) -> Self {
            self.options.work_limit = steps;
            self
        }

        /// Sets the bytes that the frontier's tables may take, counts of any length included. The default
        /// is 1 GiB. Room beyond the least that is needed makes a count faster.
        ///
        /// Besides, a count takes about 64 bytes a cell, and more for a plan, for the stack of a listing, and for
        /// each quota and neighbour. All of it together stays within this limit or 1 GiB, whichever is more. A walk or
        /// an estimate keeps all of its tables within the limit itself.
        ///
        /// ```
        /// let board = gridcomb::Board::new(8, 8);
        #[doc = concat!("assert!(gridcomb::", $query, ".memory_limit(1000).total().is_err());")]
        /// ```
        pub fn memory_limit(mut self, bytes: usize) -> Self {
            self.options.memory_limit = bytes;
            self
        }

        /// Holds all memory to `bytes`, even below the default, so that small problems can test the accounts.
        #[cfg(feature = "_switches")]
        #[doc(hidden)]
        pub fn force_memory_pool(mut self, bytes: usize) -> Self {
            self.options.least_memory_pool = 0;
            self.memory_limit(bytes)
        }

        /// Calls `callback` once in 2¹⁷ steps of a count, which it can cancel. A short count may
        /// not call it at all. The query and its clones keep it, so it must own what it uses.
        ///
        /// ```
        /// use std::ops::ControlFlow::{Break, Continue};
        ///
        /// let board = gridcomb::Board::new(9, 9);
        #[doc = concat!("let impatient = gridcomb::", $query)]
        ///     .on_progress(|progress| if progress.fraction() < 0.05 { Continue(()) } else { Break(()) });
        /// assert_eq!(impatient.total(), Err(gridcomb::CountError::Canceled));
        /// ```
        pub fn on_progress(
            mut self,
            callback: impl FnMut($crate::Progress) -> std::ops::ControlFlow<()> + Send + 'static,
        ) -> Self {
            self.options.reporter = $crate::limits::Reporter::new(callback);
            self
        }

        /// Lets counts use rayon's threads, where they are long enough to gain. Connected sets gain most:
        /// by listing on any space, and by a frontier on a board that does not wrap. Needs the `rayon` feature.
        ///
        /// ```
        /// let board = gridcomb::Board::new(5, 5);
        #[doc = concat!("let query = gridcomb::", $query, ";")]
        /// assert_eq!(query.total(), query.parallel().total());
        /// ```
        #[cfg(feature = "rayon")]
        pub fn parallel(mut self) -> Self {
            self.options.parallel = true;
            self
        }
    };
}

pub(super) use limit_setters;
