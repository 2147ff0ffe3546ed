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

/// A refusal, with the flag for its limit.
#[expect(clippy::needless_pass_by_value, reason = "it is passed to `map_err`")]
pub fn with_flag(error: CountError) -> Failure {
    // The library names its own method after the last semicolon; a program names its flag.
    let whole = error.to_string();
    let (cause, way_out) = match (error.alternative(), whole.rsplit_once("; ")) {
        (Some(Alternative::Estimate), Some((cause, _))) => {
            (cause, "; --estimate TRIALS gives it roughly")
        }
        (Some(Alternative::Walk), Some((cause, _))) => {
            (cause, "; --walk STEPS draws without counting")
        }
        _ => (whole.as_str(), ""),
    };
    let (flag, unit) = match error {
        CountError::MemoryLimit { .. } => ("--max-memory", ", in MiB"),
        CountError::WorkLimit { .. } => ("--max-work", ""),
        _ => return format!("{cause}{way_out}").into(),
    };
    let remark = if error.can_be_lifted() { unit } else { " cannot help" };
    format!("{cause} ({flag}{remark}){way_out}").into()
}
