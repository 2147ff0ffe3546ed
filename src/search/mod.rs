//! The search over states of any kind, whose steps are asked of a closure as it goes.
//!
//! It is Dijkstra's method (1959) on a bucket queue, or with an estimate A* (Hart, Nilsson and
//! Raphael, 1968). The [`numbering`] gives each state a number, and [`records`] holds what is known
//! of each number. The closure hands its steps to a sink, [`next_steps`], since a closure that
//! returned an iterator would take two or three times as long.

mod axes;
mod estimate;
mod marks;
mod next_steps;
mod numbering;
mod records;
mod state_search;

pub use axes::Axes;
pub use estimate::{Estimate, NoEstimate};
pub use next_steps::NextSteps;
pub use numbering::{Dense, Hashed, Numbering};
pub use state_search::{SearchRun, StateSearch};
