use crate::frontier::Indexing;
use crate::limits::{DEFAULT_MEMORY_LIMIT, Engine, Reporter};

/// How a query is counted, as opposed to what.
#[derive(Clone)]
pub(super) struct Options {
    pub engine: Option<Engine>,
    pub work_limit: u64,
    pub memory_limit: usize,
    pub reporter: Reporter,
    pub parallel: bool,
    /// For tests: whether small spaces may be listed on masks, and the numbering to prefer.
    pub allow_masks: bool,
    pub indexing: Option<Indexing>,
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
            indexing: None,
        }
    }
}
