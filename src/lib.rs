//! Choose some cells of a grid, then spread from them or ask whether they are connected.

mod choose;
mod grid;
#[cfg(feature = "rayon")]
mod parallel;
mod space;
mod spread;

pub use choose::*;
pub use grid::*;
#[cfg(feature = "rayon")]
pub use parallel::{ParItems, ParShards};
pub use space::*;
pub use spread::*;

const DEFAULT_MEMORY_LIMIT: usize = 1 << 30;
