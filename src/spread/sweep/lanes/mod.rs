//! The lanes engine. Each cell has one bit for each run, its *lane*, in a word for "settled" and a word
//! for each colour:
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
//! One vector instruction thus advances hundreds of runs. A cell is touched once for each distinct tick
//! at which they reach it, so this wins where lists differ in walls or colours, and loses where their
//! sources lie far apart.
//!
//! `lane_seeds` gathers the seeds, `engine` picks a width, `dispatch` the instance of the `kernel` that
//! spreads, and `abort_check` stops a pass that is losing.

mod abort_check;
mod buffers;
mod dense;
mod dispatch;
mod engine;
mod kernel;
mod seeds;

pub(crate) use abort_check::RunnerUp;
pub(crate) use dense::DenseSpace;
pub(crate) use engine::LanePasses;
