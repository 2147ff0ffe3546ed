//! Laws of `ConnectedSets`, `Partitions` and `Crossings`.

#[path = "../common/mod.rs"]
mod common;
mod conditions;
mod counting;
mod crossings;
mod estimates;
mod heaviest;
mod limits;
mod listing;
mod monte_carlo;
mod partition_walks;
mod partitions;
mod published;
mod query_estimates;
mod refusals;
mod rest;
mod samples;
mod set_walks;
