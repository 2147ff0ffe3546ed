//! Connectivity of given cells: whether they form one piece, which pieces there are, and where they are weak.

mod articulation;
mod check;
mod regions;

pub use check::Connectivity;
