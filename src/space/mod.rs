//! What algorithms run on: cells, and which of them touch.

mod adjacency;
mod board;
mod board_as_space;
mod graph;
mod index;
mod indices;
mod into_cell;
mod marks;
mod masks;
mod padded;
mod space_trait;
#[cfg(feature = "serde")]
mod stored;

pub(crate) use adjacency::Adjacency;
pub use board::{Board, BoardNeighbors};
pub use graph::{Graph, GraphEdges, GraphError, GraphNeighbors};
pub(crate) use index::to_u32;
pub(crate) use indices::indices_of;
pub use into_cell::IntoCell;
pub(crate) use into_cell::for_each_cell_form;
pub(crate) use marks::Marks;
pub(crate) use masks::{NeighborMasks, mask_of, pop_lowest, set_bits};
pub(crate) use padded::Padded;
pub(crate) use space_trait::Token;
pub use space_trait::{Cells, Space};
