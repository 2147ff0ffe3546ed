//! Queries about all the connected sets, partitions or crossings of a space.
//!
//! Two engines answer them, and neither knows the other. [`listing`] visits the shapes one by one.
//! [`frontier`] counts them without visiting them, by dynamic programming, on spaces that are
//! narrow. Both read a query in the terms of [`problem`]. The dispatcher chooses between them:
//!
//! ```text
//!   query ── Enumerator ──┐                 ┌─ listing ──┐
//!   (which shapes)        ├── Dispatcher ───┤            ├── answer
//!   method ─ Aggregator ──┘   (which engine)└─ frontier ─┘
//!   (what to find out)
//! ```
//!
//! [`walk`] has the methods that are not exact. The queries call them directly, and no exact method
//! falls back on them.
//!
//! # Where a new question goes
//! - **A total over the same shapes that adds up cell by cell**, such as the sum of their weights.
//!   It needs a semiring in `frontier/semiring.rs`, a `Goal` that says how large its entries are, a
//!   method in `frontier/driver.rs` that reads the last row, and an
//!   [`Aggregator`](aggregator::Aggregator), which joins the answers of the components. If listing
//!   should answer it too, it also gets a method on [`Enumerator`](enumerator::Enumerator).
//! - **A total that depends on a cell's neighbours**, such as the perimeter. A semiring sees only
//!   the cell and whether it is taken, so this also needs a transition that tells the cases apart.
//! - **A new kind of shape** is a transition in `frontier/transition`, with a constructor on `Spec`
//!   and a `StateModel` to estimate its cost. Its problem type holds a `SetProblem` with
//!   `Conditions::NONE` as its graph, and implements `Enumerator`. The public query hands that to
//!   the dispatcher; `crossings/query.rs` is the shortest example. The sizes of a `SetProblem`
//!   start at 1, so a count of empty shapes must be added by the query.

mod aggregator;
mod context;
mod crossings;
mod dispatch;
mod enumerator;
mod footprint;
mod frontier;
mod interval;
mod listing;
mod options;
mod partitions;
mod problem;
mod sampling;
mod sets;
mod walk;

pub use crossings::{CrossingCurve, Crossings};
#[cfg(feature = "_switches")]
pub use frontier::IndexKind;
pub use partitions::{
    Partition, PartitionSamples, PartitionWalk, Partitions, PartitionsIter, Parts,
};
pub use sets::{
    ConnectedSet, ConnectedSetIntoIter, ConnectedSetSamples, ConnectedSetWalk, ConnectedSets,
    ConnectedSetsIter,
};
