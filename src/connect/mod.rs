//! Connectivity of given cells: whether they form one piece, which pieces there are, and which
//! cells cut them.

mod articulation;
mod connectivity;
mod growing_set;
mod labels;
mod runs;

pub use connectivity::Connectivity;
pub use growing_set::GrowingSet;
pub use labels::{LabelBorders, Labels};
