//! Many runs at once. Three methods give the same summaries, and a planner picks among them:
//!
//! ```text
//!                              ┌─ maps     the lists draw their sources from the same few sites
//!   lists ─ batch ─ planner ───┼─ lanes    the lists differ in walls or colours, or the space is small
//!                      ▲       └─ single   the lists have nothing in common
//!                      └──────────── the work that the method really did
//! ```
//!
//! A *list* is the seeds of one run. A *site* is a cell with a start tick, where a source may stand. The public
//! iterators read lists ahead into a [`Batch`](batch::Batch), and the [`Sweeper`] turns them into summaries.

mod backend;
mod batch;
mod batch_stats;
mod counter;
mod lane_bits;
mod lanes;
mod maps;
mod planner;
mod shared;
mod sweeper;
#[cfg(feature = "_switches")]
mod switches;
mod work;

#[cfg(feature = "_switches")]
pub use backend::Backend;
pub(crate) use maps::{Colorings, MOST_COLORINGS};
pub use planner::Method;
pub(crate) use shared::Shared;
pub(crate) use sweeper::Sweeper;
#[cfg(feature = "_switches")]
pub(crate) use switches::Forced;
