//! Many runs at once. Three methods give the same summaries, and a planner picks among them:
//!
//! ```text
//!                        ┌─ maps     lists draw their sources from the same few sites
//!   lists ─ batch ─ plan ┼─ lanes    lists differ in walls or colours, or the space is small
//!             │      │   └─ single   nothing recurs
//!           survey   └────── the work that each method measures
//! ```
//!
//! `iter` and `family` are the two ways in, and fill the `batch`. `sweeper` empties it by the method that
//! `planner` picks, from a `stats` of the lists and the `prices`. `shared` is what outlives a sweep.
//! `backend`, `words` and `counter` serve both engines.

mod backend;
mod batch;
mod batch_stats;
mod counter;
mod lanes;
mod maps;
mod planner;
mod prices;
mod shared;
mod sweeper;
mod words;

pub use backend::Backend;
pub(crate) use maps::{Colorings, MOST_COLORINGS};
pub use planner::Method;
pub(crate) use shared::{Forced, Shared};
pub(crate) use sweeper::Sweeper;
