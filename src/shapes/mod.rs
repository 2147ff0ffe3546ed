//! Queries about all the connected sets, partitions or crossings of a space.
//!
//! Two engines answer them, and neither knows the other. [`listing`] visits the shapes one by one.
//! [`frontier`] counts them without visiting them, by dynamic programming, on spaces that are narrow. Both
//! read a query in the terms of [`problem`]. The dispatcher chooses between them:
//!
//! ```text
//!   query ── Enumerator ──┐                 ┌─ listing ──┐
//!   (which shapes)        ├── Dispatcher ───┤            ├── answer
//!   method ─ Aggregator ──┘   (which engine)└─ frontier ─┘
//!   (what to find out)
//! ```
//!
//! # Where a new question goes
//! - A new *thing to find out* about the same shapes, such as their total perimeter, is a semiring in
//!   `frontier/semiring`, a method in `frontier/answers.rs` and an [`Aggregator`](aggregator::Aggregator). If
//!   listing should answer it too, it also gets a method on [`Enumerator`](enumerator::Enumerator).
//! - A new *kind of shape* is a transition in `frontier/transition`, with a constructor on `Spec` and a
//!   `StateModel` to estimate its cost. Its public query implements `Enumerator`; `crossings.rs` is the
//!   shortest example.

mod aggregator;
mod context;
mod crossings;
mod dispatch;
mod enumerator;
mod frontier;
mod listing;
mod options;
mod partitions;
mod problem;
mod sampling;
mod sets;

pub use crossings::Crossings;
pub use frontier::IndexKind;
pub use partitions::{Partition, PartitionSamples, Partitions, PartitionsIter, Parts};
pub use sets::{
    ConnectedSet, ConnectedSetIntoIter, ConnectedSetSamples, ConnectedSets, ConnectedSetsIter,
};
