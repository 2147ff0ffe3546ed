//! The settings that every query has.

use super::frontier::IndexKind;
use crate::limits::{Engine, Limits};
use crate::util::DEFAULT_MEMORY_LIMIT;

/// How a query is counted, as opposed to what is counted.
#[derive(Clone)]
pub(crate) struct CountOptions {
    pub engine: Option<Engine>,
    pub limits: Limits,
    /// Tests use this to prefer one kind of state index.
    pub index_kind: Option<IndexKind>,
    /// A memory limit below this restricts only the frontier's tables. Tests lower it.
    pub least_memory_pool: usize,
}

impl CountOptions {
    pub fn set_engine(&mut self, engine: Engine) {
        self.engine = (engine != Engine::Other).then_some(engine);
    }

    /// The bytes that a count may take in all.
    pub fn memory_pool(&self) -> usize {
        self.limits.memory.max(self.least_memory_pool)
    }
}

impl Default for CountOptions {
    fn default() -> Self {
        Self {
            engine: None,
            limits: Limits::new(1_000_000_000_000),
            index_kind: None,
            least_memory_pool: DEFAULT_MEMORY_LIMIT,
        }
    }
}

/// Defines the setters of a query that has `options`. For the examples, `$query` makes one on a
/// `board`.
macro_rules! limit_setters {
    ($query:literal) => {
        $crate::limits::limit_setters!(options.limits, $query, "total");

        /// Holds all memory to `bytes`, even below the default, so that small problems can test the
        /// accounts.
        #[cfg(feature = "_switches")]
        #[doc(hidden)]
        pub fn force_memory_pool(mut self, bytes: usize) -> Self {
            self.options.least_memory_pool = 0;
            self.memory_limit(bytes)
        }
    };
}

pub(super) use limit_setters;
