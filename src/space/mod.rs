//! What algorithms run on: cells, and which of them touch.
//!
//! Each cell has an *index*, from 0. An *arc* is one direction of an edge between two neighbours.
//! The engines run on flat forms of a space: an [`Adjacency`] table, [`NeighborMasks`] for at most
//! 64 cells, or the [`Padded`] array of a plain board, in which a cell's offset is its *slot*.

mod adjacency;
mod board;
mod flood;
mod graph;
mod into_cell;
mod layers;
mod marks;
mod masks;
mod offset_table;
mod open_cells;
mod outline;
mod padded;
mod polyform;
mod space_trait;
#[cfg(feature = "serde")]
mod stored;
mod symmetry;

pub(crate) use adjacency::Adjacency;
pub use board::{Board, BoardBorder, BoardNeighbors};
pub(crate) use flood::FAR;
pub use graph::{Graph, GraphEdges, GraphError, GraphNeighbors};
pub use into_cell::IntoCell;
pub(crate) use into_cell::{BeyondEdge, for_each_cell_form, indices_within};
pub use layers::Layers;
pub(crate) use marks::Marks;
pub(crate) use masks::NeighborMasks;
pub(crate) use offset_table::OffsetTable;
pub(crate) use padded::Padded;
pub use space_trait::{Cells, Space};
pub(crate) use space_trait::{Token, cell_on_board};

/// The most cells in a space. Engines hold indices in `u32`, and need the values above this as
/// markers.
pub(crate) const MAX_CELLS: usize = (1 << 31) - 1;
pub use polyform::{FormPositions, Polyform};
pub use symmetry::Symmetry;
