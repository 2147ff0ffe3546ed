//! Where a single run keeps each cell: its slot.

use std::sync::Arc;

use crate::space::{Adjacency, Padded, Space};

#[derive(Clone, Debug)]
pub(super) enum Layout {
    Padded(Padded),
    /// A slot is an index.
    Table(Arc<Adjacency>),
}

impl Layout {
    pub fn of_space(space: &impl Space) -> Self {
        Padded::of_space(space)
            .map_or_else(|| Self::Table(Arc::new(Adjacency::of_space(space))), Self::Padded)
    }

    pub fn slots(&self) -> usize {
        match self {
            Self::Padded(padded) => padded.slots(),
            Self::Table(table) => table.cell_count(),
        }
    }

    #[inline]
    pub fn slot<S: Space>(&self, space: &S, cell: S::Cell) -> Option<usize> {
        match self {
            Self::Padded(padded) => padded.slot(space, cell),
            Self::Table(_) => space.index_of(cell),
        }
    }

    #[inline]
    pub fn slot_of_index(&self, space: &impl Space, index: usize) -> usize {
        match self {
            Self::Padded(padded) => {
                padded.slot(space, space.cell_at(index)).expect("an index names an open cell")
            }
            Self::Table(_) => index,
        }
    }
}
