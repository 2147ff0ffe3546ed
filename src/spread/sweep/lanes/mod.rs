//! The lanes engine: bit-parallel breadth-first search, as in MS-BFS (Then and others, "The more
//! the merrier: efficient multi-source graph traversal", 2014).
//!
//! Each run of a batch has one bit position, its *lane*. Each cell has a word of lanes for
//! "settled", and one for each colour. In a tick, a cell ORs its neighbours' colours and keeps the
//! lanes in which it is still free:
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
//! One vector instruction thus advances hundreds of runs. A cell is visited once for each tick at
//! which any run reaches it. So lanes win where the lists differ in walls or colours, and lose
//! where their sources lie far apart.

mod buffers;
mod engine;
mod pass;
mod seeds;

pub(crate) use engine::LaneEngine;
