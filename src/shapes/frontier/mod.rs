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
//! | `transition` | What deciding a cell does to a state of `pieces` | `one_piece`, `both_sides`, `spanning`; `cutting`, which decides edges |
//! | `semiring` | What a row carries, in `layout` along `axes` of sizes and quotas | `counts`, `heaviest`, `chances` |
//! | `index` | How a state finds its row | `hashed` `states` on any space; `ranked` where the frontier is planar |
//!
//! A state of `cutting` is a `state_`, packed into a `bit_string`, and `estimate` says how many there will be.
//!
//! A `pass` puts them together for a `spec` and its `goal`. It can leave a `traceback` of layers, which leads
//! back from values to sets.
//!
//! Before that, `planning` makes a `plan`. It tries straight `order`s, `greedy` ones and a `beam` search,
//! each as a `schedule`; `costing` adds up a `estimate` of its states by the `prices`, and `blowup` says
//! which condition is to blame.

mod driver;
mod index;
mod pass;
mod plan;
mod prices;
mod schedule;
mod semiring;
mod traceback;
mod transition;

pub(crate) use pass::FrontierPass;
pub use plan::IndexKind;
pub(crate) use plan::{Goal, Plan, Planner, Spec};
pub(crate) use prices::least_steps;
pub(crate) use semiring::Diagram;
