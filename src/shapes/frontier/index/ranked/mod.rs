//! The numbering that stores no keys. On a planar frontier, pieces cannot cross, so a state is a string of
//! brackets, and its row is its rank among all such strings:
//!
//! ```text
//!   pieces   1 1 . 2 . 3 3 . 1
//!   letters  ( | . o . ( ) . )       ( first of its piece   | middle   ) last   o alone
//!            ─────────┬───────
//!   row =     base of the prefix  +  rank of the suffix
//! ```
//!
//! A step changes a few letters in one half, and at most some brackets that reach into the other. So it is
//! worked out for each half alone, which takes about the root of the states, and then moves whole blocks
//! of rows. The blocks of different prefixes do not overlap, and so can go to different threads.
//!
//! `planar` tells whether a frontier is planar, `ranker` ranks the strings of `letters`, `transfers` works
//! out the moves, and `mover` makes them.

mod motzkin;
mod multiply;
mod planar;
mod transfer;
mod word;

pub(crate) use motzkin::MotzkinRanker;
pub(crate) use multiply::Ranked;
pub(crate) use planar::{PlanarFrontier, PlanarShape, PlanarStep};
pub(crate) use transfer::BYTES_PER_HALF;
