//! The multi-source timed breadth-first search: one run at a time, or hundreds in the lanes of a sweep.

mod flood;
mod layout;
mod outcome;
mod seed;
mod settings;
mod spreader;
mod summary;
mod sweep;
mod wave;

pub use outcome::{Fate, Outcome, PathBack};
pub use seed::{IntoSeed, Seed, SeedError};
pub use settings::TieRule;
pub use spreader::Spread;
pub use summary::Summary;
#[cfg(feature = "_switches")]
pub use sweep::Backend;
pub use sweep::Sweep;
