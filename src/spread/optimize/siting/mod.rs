//! Facility location with a proof: the p-median, the p-centre and maximal covering.
//!
//! A *site* is a candidate, and a *demand* is a cell that must be served. All work is done on one
//! [`table`] of the ticks from each site to each demand. An [`instance`] reads that table as one
//! problem: open at most k sites, so that the cost of serving each demand from its nearest open
//! site is least.
//!
//! ```text
//!   query ── table ── goals ──┬── greedy    a first choice: an upper bound
//!                             ├── branch    better choices, and the proof: lower bounds from the relaxation
//!                             └── covers    whether k sites reach all demand within a radius
//! ```

mod branch;
mod covers;
mod goals;
mod greedy;
mod instance;
mod query;
mod relaxation;
mod table;

pub use query::{Sites, Siting};
