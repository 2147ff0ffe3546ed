//! The limits of a long computation: a meter for its work, a budget for its memory, and progress
//! reports.
//!
//! Work is counted and never timed, so that a query behaves the same on every machine. A unit is
//! about one pass through an engine's inner loop. The public API calls these units steps.

mod budget;
mod error;
mod meter;
mod progress;
mod setters;

pub(crate) use budget::{Budget, OverBudget, bytes_of};
pub(crate) use error::MAX_WIDTH;
pub use error::{Alternative, Burden, CountError};
pub(crate) use meter::{Abort, Meter, MeterScope, ProgressRange};
pub(crate) use progress::Reporter;
pub use progress::{Engine, Progress};
pub(crate) use setters::{Limits, limit_setters};
