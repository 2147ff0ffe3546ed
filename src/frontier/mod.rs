//! Answering questions about all sets without listing them.
//!
//! Cells are decided one by one. The *frontier* is the decided cells that still have an undecided
//! neighbour, and all that the future needs to know of a partial set is which frontier cells it holds
//! and which of those are joined so far. Partial sets that agree on that *state* share one row of a table:
//!
//! ```text
//!   x x x . x
//!   x . x . x      frontier: 1 0 1 0 2
//!   ? ? ? ? ?
//! ```
//!
//! One `driver` runs three things that vary on their own:
//!
//! | | It says | Instances |
//! |---|---|---|
//! | `transition` | What deciding a cell does to a state | `one_piece` |
//! | `value` | What a row carries | `counts`, along `axes` of sizes and quotas |
//! | `numbering` | How a state finds its row | `hashed` on any space; `ranked` where the frontier is planar |
//!
//! Before that, `planning` makes a `plan`. It tries straight `order`s, `greedy` ones and a `beam` search,
//! each as a `schedule`; `costing` adds up a `forecast` of its states by the `prices`.

mod axes;
mod beam;
mod costing;
mod counts;
mod driver;
mod forecast;
mod greedy;
mod hashed;
mod numbering;
mod one_piece;
mod order;
mod plan;
mod planning;
mod prices;
mod ranked;
mod schedule;
mod totals;
mod transition;
mod value;

pub(crate) use counts::Goal;
pub use plan::Indexing;
pub(crate) use plan::Plan;
pub(crate) use planning::Planning;
pub(crate) use prices::least_steps;
pub(crate) use totals::totals;
