//! The index that stores no states: a minimal perfect hash, after Iwashita and others, "Efficient computation of the
//! number of paths in a grid graph with minimal perfect hash functions" (2013). It serves only
//! `ConnectedSetTransition`.
//!
//! On a planar frontier, pieces cannot cross. So a state is a *word* of matching brackets, like a Motzkin word, and
//! its row is its rank among all such words:
//!
//! ```text
//!   labels   1 1 . 2 . 3 3 . 1
//!   word     ( | . o . ( ) . )       ( first of its piece   | middle   ) last   o alone
//!            ─────────┬───────
//!   row =     base of the prefix  +  rank of the suffix
//! ```
//!
//! A step changes a few letters in one half of the word, and in the other at most some brackets that reach across. So
//! it is worked out for each half alone, and there are only about the square root as many halves as words. The result
//! is a block-sparse transfer matrix, with a block for each pair of prefixes. The rows of different prefixes do not
//! overlap, so they can go to different threads.

mod motzkin;
mod multiply;
mod planar;
mod transfer;
mod word;

pub(crate) use motzkin::MotzkinRanker;
pub(crate) use multiply::Ranked;
pub(crate) use planar::{FrontierLine, PlanarFrontier, PlanarStep};
pub(crate) use transfer::BYTES_PER_HALF;
