//! The engine that counts shapes without listing them: frontier-based search, which physicists call
//! the transfer matrix method. See Kawahara, Inoue, Iwashita and Minato, "Frontier-based search for
//! enumerating all constrained subgraphs with compressed representation" (2017). The structure
//! follows their library `TdZdd`.
//!
//! The cells are decided one by one: each is *taken* into the set or *skipped*. The *frontier* is
//! the decided cells that still have an undecided neighbour. All that the later steps need to know
//! of a partial set is its *state*: which frontier cells it holds, and which of those are joined so
//! far.
//!
//! ```text
//!   x x x . x
//!   x . x . x      the frontier is this row, and its state is 1 0 1 0 2
//!   ? ? ? ? ?
//! ```
//!
//! Partial sets with equal states share one *row* of a table, which holds, say, their number. One
//! *step* decides a cell, or for partitions an edge: it adds each row to the rows of its two
//! successor states. A *pass* is all the steps, and its answer is the row of the accepting state.
//! Three things vary under the one `driver`:
//!
//! | | It says | Instances |
//! |---|---|---|
//! | [`transition`] | What deciding a cell does to a state | set, crossing, partition |
//! | [`semiring`] | What a row holds, and how rows add up | count, max-plus, probability |
//! | [`index`] | How a state finds its row | hashed; ranked, for sets on a planar frontier |
//!
//! Sizes and quotas are not part of a state. Instead, a row has an *entry* for each combination of
//! their counts.
//!
//! Before a pass, [`plan`] chooses the order of the cells and the index. After it, `traceback` can
//! go back over the kept tables to find the best set or a random one. The questions that a pass can
//! answer are methods of [`FrontierPass`].

mod driver;
mod index;
mod plan;
mod prices;
mod row_layout;
mod semiring;
mod step;
mod traceback;
mod transition;

pub(crate) use driver::FrontierPass;
pub use plan::IndexKind;
pub(crate) use plan::{Goal, OrderPlanner, Plan, Spec};
pub(crate) use prices::least_work;
pub(crate) use traceback::Diagram;
