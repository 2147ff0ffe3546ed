//! The kernel's view of the neighbours.

use std::sync::Arc;

use crate::space::{Adjacency, Space, narrow};
use crate::spread::layout::Layout;

#[derive(Debug)]
pub(in crate::spread) enum Links {
    /// Exactly four a cell, so that loops unroll. The index past the last cell fills the gaps; no
    /// colour ever comes from there, and it never wakes.
    Quads(Vec<[u32; 4]>),
    Table(Arc<Adjacency>),
}

impl Links {
    pub fn new(space: &impl Space, layout: &Layout) -> Self {
        let nowhere = narrow(space.cell_count());
        match layout {
            Layout::Padded(padded) => {
                let slots: Vec<u32> = (0..space.cell_count())
                    .map(|index| narrow(layout.slot_of_index(space, index)))
                    .collect();
                let mut index_by_slot = vec![nowhere; padded.slots()];
                for (index, &slot) in slots.iter().enumerate() {
                    index_by_slot[slot as usize] = narrow(index);
                }
                Self::Quads(
                    slots
                        .iter()
                        .map(|&slot| padded.around(slot as usize).map(|slot| index_by_slot[slot]))
                        .collect(),
                )
            }
            Layout::Table(table) => {
                let rows = (0..table.cell_count()).map(|cell| table.around(cell));
                if rows.clone().any(|row| row.len() > 4) {
                    return Self::Table(Arc::clone(table));
                }
                Self::Quads(
                    rows.map(|row| std::array::from_fn(|i| row.get(i).copied().unwrap_or(nowhere)))
                        .collect(),
                )
            }
        }
    }
}

pub(super) trait Around: Copy {
    fn around(&self, cell: usize) -> &[u32];
}

impl Around for &[[u32; 4]] {
    #[inline]
    fn around(&self, cell: usize) -> &[u32] {
        &self[cell]
    }
}

impl Around for &Adjacency {
    #[inline]
    fn around(&self, cell: usize) -> &[u32] {
        Adjacency::around(self, cell)
    }
}
