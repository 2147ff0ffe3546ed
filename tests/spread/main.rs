//! Laws of `Spread`: a run equals a plain simulation, and a sweep equals its runs.

#[path = "../common/mod.rs"]
mod common;
#[cfg(all(feature = "sweep", feature = "_switches"))]
mod planner;
mod rules;
mod runs;
#[cfg(all(feature = "sweep", feature = "_switches"))]
mod search;
mod simulation;
#[cfg(feature = "siting")]
mod siting;
#[cfg(all(feature = "sweep", feature = "_switches"))]
mod sweeps;
