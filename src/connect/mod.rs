//! Connectivity of given cells: whether they form one piece, which pieces there are, and which cells cut them.

mod articulation;
mod check;
mod regions;

pub use check::Connectivity;
