//! The multi-source timed breadth-first search: one run at a time, or hundreds in the lanes of a sweep.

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
pub use sweep::Backend;
pub use sweep::Sweep;
pub use tie_rule::TieRule;
