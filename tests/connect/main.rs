//! Laws of `Connectivity` and `ConnectedSets`.

mod check;
#[path = "../common/mod.rs"]
mod common;
mod conditions;
mod counting;
mod heaviest;
mod limits;
mod listing;
mod published;
mod regions;
mod rest;
mod samples;
