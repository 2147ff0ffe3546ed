//! Many runs at once. Each cell has one bit for each run, its *lane*, in a word for "settled" and a
//! word for each colour:
//!
//! ```text
//!                  lane: 0 1 2 3 ...
//!   neighbours' green    1 1 0 1
//!   neighbours' red      0 1 1 0
//!   settled before       0 0 0 1
//!   green gains          1 0 0 0
//!   red gains            0 0 1 0        lane 1 is a tie; lane 3 came too late
//! ```
//!
//! One vector instruction thus advances hundreds of runs. Distance maps could not stand in for this,
//! since a stopped tie changes later arrivals.
//!
//! `batch` gathers the seeds, `engine` picks a width, `kernel` spreads, and `counter` adds up.

mod arena;
mod backend;
mod batch;
mod counter;
mod engine;
mod iter;
mod kernel;
mod lanes;
mod links;

pub use backend::Backend;
pub use iter::Sweep;
pub(super) use links::Dense;

/// The 64-bit limbs in the widest word, and so the lanes in a batch.
const BATCH_LIMBS: usize = 8;
const BATCH_LANES: usize = 64 * BATCH_LIMBS;
const MAX_COLORS: usize = 8;
