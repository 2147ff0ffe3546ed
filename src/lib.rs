//! Choose some cells of a grid, then spread from them or ask whether they are connected.

mod choose;
mod grid;
#[cfg(feature = "rayon")]
mod parallel;
mod space;

pub use choose::*;
pub use grid::*;
#[cfg(feature = "rayon")]
pub use parallel::{ParItems, ParShards};
pub use space::*;
