//! What the programs that count share.

use std::ops::ControlFlow;

use clap::Args;
use gridcomb::{Alternative, CountError, Progress};

use super::{Bar, Failure};

#[derive(Args)]
pub struct CountFlags {
    /// The most memory for tables, in MiB
    #[arg(long, default_value_t = 1024, value_name = "MIB")]
    max_memory: usize,
}

impl CountFlags {
    pub fn bytes(&self) -> usize {
        self.max_memory.saturating_mul(1 << 20)
    }
}

/// For `on_progress`. The bar goes with the query.
pub fn progress_bar() -> impl FnMut(Progress) -> ControlFlow<()> + Send + 'static {
    let bar = Bar::new();
    move |progress| {
        bar.set(progress.fraction());
        ControlFlow::Continue(())
    }
}

/// A refusal, with advice in terms of the program's flags in place of the library's methods.
#[expect(clippy::needless_pass_by_value, reason = "it is passed to `map_err`")]
pub fn with_flag(error: CountError) -> Failure {
    let advice = match error {
        CountError::WorkLimit { .. } | CountError::MemoryLimit { .. } if !error.can_be_lifted() => {
            "; no limit can be raised so far".to_owned()
        }
        CountError::WorkLimit { limit, .. } => format!("; raise --max-work from {limit}"),
        CountError::MemoryLimit { needed, limit, .. } => format!(
            "; raise --max-memory from {} MiB to at least {} MiB",
            limit >> 20,
            needed.div_ceil(1 << 20)
        ),
        _ => String::new(),
    };
    let alternative = match error.alternative() {
        Some(Alternative::Estimate) => "; --estimate TRIALS gives it roughly",
        Some(Alternative::Walk) => "; --walk STEPS draws without counting",
        _ => "",
    };
    format!("{}{advice}{alternative}", error.reason()).into()
}
