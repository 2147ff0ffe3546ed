//! What the programs that count share.

use std::ops::ControlFlow;

use clap::Args;
use gridcomb::{CountError, Progress};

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

/// A refusal, with the flag for its limit.
pub fn with_flag(error: CountError) -> Failure {
    let (flag, unit) = match error {
        CountError::MemoryLimit { .. } => ("--max-memory", ", in MiB"),
        CountError::WorkLimit { .. } => ("--max-work", ""),
        _ => return error.into(),
    };
    let remark = if error.can_be_lifted() { unit } else { " cannot help" };
    format!("{error} ({flag}{remark})").into()
}
