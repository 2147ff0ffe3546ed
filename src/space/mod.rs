//! What algorithms run on: cells, and which of them touch.

mod adjacency;
mod board;
mod graph;
mod into_cell;
mod padded;
mod space_trait;

pub use board::{Board, BoardNeighbors};
pub use graph::{Edges, Graph, GraphError, GraphNeighbors};
pub use into_cell::IntoCell;
pub use space_trait::{Cells, Space};

pub(crate) use adjacency::Adjacency;
pub(crate) use into_cell::for_each_cell_form;
pub(crate) use padded::Padded;
pub(crate) use space_trait::Token;

/// The most cells in a space. Engines hold indices in `u32`, with room left for their markers.
pub(crate) const MAX_CELLS: usize = (1 << 31) - 1;

/// An index or a count that [`MAX_CELLS`] bounds.
#[inline]
#[expect(clippy::cast_possible_truncation, reason = "spaces are checked against MAX_CELLS")]
pub(crate) fn narrow(index: usize) -> u32 {
    debug_assert!(u32::try_from(index).is_ok(), "{index} is past the size of any space");
    index as u32
}
