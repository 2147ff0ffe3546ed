//! The kernel's view of the neighbours.

use std::sync::Arc;

use crate::space::{Adjacency, Space, narrow};
use crate::spread::layout::Layout;
use crate::spread::seed::Seed;
use crate::spread::settings::Settings;

/// The settings by index instead of slot, as a closed cell would waste a whole row of words.
#[derive(Debug)]
pub(in crate::spread) struct Dense {
    pub links: Links,
    pub common: Vec<Seed<u32>>,
    pub counted: Option<Vec<bool>>,
}

impl Dense {
    pub fn new(space: &impl Space, settings: &Settings) -> Self {
        let layout = &settings.layout;
        let by_index = |seed: &Seed<u32>| {
            Some(seed.with_cell(narrow(layout.index(space, seed.cell as usize)?)))
        };
        let counted = settings.scope.counted.as_ref();
        Self {
            links: Links::new(space, layout),
            common: settings.common.iter().filter_map(by_index).collect(),
            counted: counted
                .map(|counted| layout.cells(space).map(|(_, slot)| counted[slot]).collect()),
        }
    }
}

#[derive(Debug)]
pub(in crate::spread) enum Links {
    /// Exactly four a cell, so that loops unroll. The index past the last cell fills the gaps; no
    /// colour ever comes from there, and it never wakes.
    Quads(Vec<[u32; 4]>),
    Table(Arc<Adjacency>),
}

impl Links {
    fn new(space: &impl Space, layout: &Layout) -> Self {
        let nowhere = narrow(space.cell_count());
        match layout {
            Layout::Padded(padded) => {
                let slots: Vec<u32> = layout.cells(space).map(|(_, slot)| narrow(slot)).collect();
                let mut index_by_slot = vec![nowhere; padded.slots()];
                for (index, &slot) in slots.iter().enumerate() {
                    index_by_slot[slot as usize] = narrow(index);
                }
                let quad =
                    |&slot: &u32| padded.around(slot as usize).map(|slot| index_by_slot[slot]);
                Self::Quads(slots.iter().map(quad).collect())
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
