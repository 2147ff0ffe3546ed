//! Connectivity of given cells: whether they form one piece, which pieces there are, and which cells cut them.

mod articulation;
mod check;
mod growing_set;
mod labels;
mod pieces;
mod regions;
mod runs;

pub use check::Connectivity;
pub use growing_set::GrowingSet;
pub use labels::Labels;
