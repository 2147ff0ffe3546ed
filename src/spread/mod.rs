//! The multi-source timed breadth-first search: one run at a time, or many in a sweep.
//!
//! The files at this level are the public API of one run, which starts at [`Spread`]. They
//! translate the user's cells to numbers and back. The work is done in [`single`], for one run, and
//! in [`sweep`], for many. [`optimize`] looks for the best sources without trying all.

mod builder;
mod fate;
mod optimize;
mod outcome;
mod seed;
mod single;
mod space_ref;
mod summary;
#[cfg(feature = "sweep")]
mod sweep;

pub use builder::Spread;
pub use fate::{Fate, TieRule};
#[cfg(feature = "siting")]
pub use optimize::{Sites, Siting};
pub use outcome::{Outcome, PathBack, Settled};
pub use seed::{IntoSeed, Seed, SeedError};
pub use summary::Summary;
#[cfg(all(feature = "_switches", feature = "sweep"))]
pub use sweep::{Backend, Method};
#[cfg(feature = "sweep")]
pub use sweep::{Summaries, SummaryTies, Sweep, TrySweep};
