//! Many runs at once. Three methods give the same summaries, and a planner picks among them:
//!
//! ```text
//!                              ┌─ maps     the lists draw their sources from the same few sites
//!   lists ─ batch ─ planner ───┼─ lanes    the lists differ in walls or colours, or the space is small
//!                      ▲       └─ single   the lists have nothing in common
//!                      └──────────── the work that the method really did
//! ```
//!
//! A *list* is the seeds of one run. A *site* is a cell with a start tick, where a source may
//! stand. The public iterators read lists ahead into a [`Batch`](batch::Batch), and the
//! [`Sweeper`](sweeper::Sweeper) turns them into summaries.

mod backend;
mod batch;
mod iter;
mod lane_bits;
mod lanes;
mod maps;
mod planner;
mod summaries;
mod sweeper;
mod work;

#[cfg(feature = "_switches")]
pub use backend::Backend;
pub use iter::{Sweep, TrySweep};
#[cfg(feature = "_switches")]
pub use planner::Method;
pub use summaries::{Summaries, SummaryTies};
pub(crate) use sweeper::Shared;
