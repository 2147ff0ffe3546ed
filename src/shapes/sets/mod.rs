//! The public query for connected sets.

mod answers;
mod enumerator;
mod iter;
mod query;
mod walk;

pub use answers::ConnectedSetSamples;
pub use iter::{ConnectedSet, ConnectedSetIntoIter, ConnectedSetsIter};
pub use query::ConnectedSets;
pub use walk::ConnectedSetWalk;
