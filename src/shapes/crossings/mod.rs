//! The public query for subsets that join two sides: exact counts, and an estimate.

mod curve;
mod query;

pub use curve::CrossingCurve;
pub use query::Crossings;
