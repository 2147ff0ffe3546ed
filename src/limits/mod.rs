//! What holds every count to its limits: one meter of work, one budget of memory, and progress.

mod budget;
mod burden;
mod engine;
mod error;
mod meter;
mod progress;

pub(crate) use budget::{Budget, DEFAULT_MEMORY_LIMIT, OverBudget, bytes_of};
pub use burden::Burden;
pub use engine::Engine;
pub use error::CountError;
pub(crate) use error::MAX_WIDTH;
pub(crate) use meter::{Abort, Meter, MeterScope, ProgressRange};
pub use progress::Progress;
pub(crate) use progress::Reporter;
