//! Counting connected sets without listing them.
//!
//! Cells are decided one by one. The *frontier* is the decided cells that still have an undecided
//! neighbour, and all that the future needs to know of a partial set is which frontier cells it holds
//! and which of those are joined so far. Partial sets that agree on that *state* are counted together:
//!
//! ```text
//!   x x x . x
//!   x . x . x      frontier: 1 0 1 0 2
//!   ? ? ? ? ?
//! ```
//!
//! `order` and `schedule` fix the steps, `transition` moves a state, `layers` numbers the states,
//! `axes` and `counts` are the value that a state carries, and `sweep` runs it all.

mod axes;
mod counts;
mod driver;
mod layers;
mod order;
mod plan;
mod schedule;
mod transition;

pub(crate) use driver::sweep;
pub(crate) use plan::{Answer, Plan};
