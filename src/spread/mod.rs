//! The multi-source timed breadth-first search: one run at a time, or many in a sweep.
//!
//! `spreader` is the API, over `settings` and `costs`. `search` holds one run, with its inner loops in `kernel`;
//! with costs, `costed` sends steps by `post` through the `wheel`. `outcome` and `scoring` read the result.

mod builder;
mod fate;
mod outcome;
mod seed;
mod single;
mod summaries;
mod summary;
mod sweep;
mod sweep_iter;

pub use builder::Spread;
pub use fate::{Fate, TieRule};
pub use outcome::{Outcome, PathBack, Settled};
pub use seed::{IntoSeed, Seed, SeedError};
pub use summaries::Summaries;
pub use summary::Summary;
#[cfg(feature = "_switches")]
pub use sweep::{Backend, Method};
pub use sweep_iter::Sweep;
