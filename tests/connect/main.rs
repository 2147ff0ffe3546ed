//! Laws of `Connectivity`, its labels and its regions.

mod check;
#[path = "../common/mod.rs"]
mod common;
mod labels;
mod regions;
