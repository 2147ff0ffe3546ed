//! Laws of `Spread`: a run equals a plain simulation, and a sweep equals its runs.

#[path = "../common/mod.rs"]
mod common;
mod planner;
mod rules;
mod runs;
mod search;
mod simulation;
mod siting;
mod sweeps;
