//! The multi-source timed breadth-first search: one run at a time, or many in a sweep.
//!
//! `spreader` is the API, over `settings` and `costs`. `search` holds one run, with its inner loops in `kernel`;
//! with costs, `costed` sends steps by `post` through the `wheel`. `outcome` and `scoring` read the result.

mod agenda;
mod clock;
mod costed;
mod costs;
mod fate;
mod flood;
mod layout;
mod outcome;
mod post;
mod scoring;
mod seed;
mod settings;
mod spreader;
mod summary;
mod sweep;
mod tie_rule;
mod wave;

pub use fate::Fate;
pub use outcome::{Outcome, PathBack, Settled};
pub use seed::{IntoSeed, Seed, SeedError};
pub use spreader::Spread;
pub use summary::Summary;
#[cfg(feature = "_switches")]
pub use sweep::{Backend, Method};
pub use sweep::{Summaries, Sweep};
pub use tie_rule::TieRule;
