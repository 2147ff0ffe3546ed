//! The limits that a user sets on a query, and the public methods that set them.

use super::meter::Meter;
use super::progress::Reporter;
use crate::util::{DEFAULT_MEMORY_LIMIT, available_threads};

#[derive(Clone)]
pub(crate) struct Limits {
    /// In steps.
    pub work: u64,
    /// In bytes.
    pub memory: usize,
    pub reporter: Reporter,
    pub parallel: bool,
}

impl Limits {
    pub fn new(work: u64) -> Self {
        Self { work, memory: DEFAULT_MEMORY_LIMIT, reporter: Reporter::default(), parallel: false }
    }

    pub fn meter(&self) -> Meter {
        let threads = if self.parallel { available_threads() } else { 1 };
        Meter::new(self.reporter.clone(), self.work, threads)
    }
}

/// Defines the setters of a query whose [`Limits`] are at the path `$field`. For the examples,
/// `$query` makes a query on a `board`, and the method `$answer` runs it. The query's own docs must
/// have a section "Limits", which says what is particular to it.
macro_rules! limit_setters {
    ($($field:ident).+, $query:literal, $answer:literal) => {
        /// Sets the steps that an answer may take. A step is about one pass through an inner loop.
        /// See [the limits](Self#limits) for the default, and for what happens there.
        ///
        /// ```
        /// let board = gridcomb::Board::new(8, 8);
        #[doc = concat!("let query = gridcomb::", $query, ";")]
        #[doc = concat!("assert!(query.work_limit(1000).", $answer, "().is_err());")]
        /// ```
        pub fn work_limit(mut self, steps: u64) -> Self {
            self.$($field).+.work = steps;
            self
        }

        /// Sets the bytes that the tables may take. See [the limits](Self#limits) for the default,
        /// and for what counts toward it.
        ///
        /// ```
        /// let board = gridcomb::Board::new(8, 8);
        #[doc = concat!("let query = gridcomb::", $query, ";")]
        #[doc = concat!("assert!(query.memory_limit(1000).", $answer, "().is_err());")]
        /// ```
        pub fn memory_limit(mut self, bytes: usize) -> Self {
            self.$($field).+.memory = bytes;
            self
        }

        /// Calls `callback` about once in 2¹⁷ steps, so a short query may not call it at all. If it
        /// breaks, the query stops as it would at the work limit, but any error is
        /// [`Canceled`](crate::CountError::Canceled). The query and its clones keep the callback,
        /// so it must own what it uses.
        ///
        /// ```
        /// use std::ops::ControlFlow::{Break, Continue};
        /// use std::time::{Duration, Instant};
        ///
        /// let board = gridcomb::Board::new(8, 8);
        /// let deadline = Instant::now() + Duration::from_secs(60);
        #[doc = concat!("let query = gridcomb::", $query)]
        ///     .on_progress(move |_| if Instant::now() < deadline { Continue(()) } else { Break(()) });
        #[doc = concat!("assert!(query.", $answer, "().is_ok());")]
        /// ```
        pub fn on_progress(
            mut self,
            callback: impl FnMut($crate::Progress) -> std::ops::ControlFlow<()> + Send + 'static,
        ) -> Self {
            self.$($field).+.reporter = $crate::limits::Reporter::new(callback);
            self
        }

        /// Lets the query use rayon's threads, where its work is long enough to gain. The answer is
        /// the same. Needs the `rayon` feature.
        ///
        /// ```
        /// let board = gridcomb::Board::new(5, 5);
        #[doc = concat!("let query = gridcomb::", $query, ";")]
        #[doc = concat!("assert_eq!(query.", $answer, "(), query.parallel().", $answer, "());")]
        /// ```
        #[cfg(feature = "rayon")]
        pub fn parallel(mut self) -> Self {
            self.$($field).+.parallel = true;
            self
        }
    };
}

pub(crate) use limit_setters;
