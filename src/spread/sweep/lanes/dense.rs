//! The kernel's view of the neighbours.

use std::sync::Arc;

use crate::space::Adjacency;
use crate::spread::single::{Layout, SearchState, Settings};
use crate::util::to_u32;

/// The space by index instead of slot, as a closed cell would waste a whole row of words.
#[derive(Debug)]
pub(crate) struct DenseSpace {
    pub adjacency: LaneAdjacency,
    pub index_by_slot: Vec<u32>,
    pub counted: Option<Vec<bool>>,
}

#[derive(Debug)]
pub(crate) enum LaneAdjacency {
    /// Exactly four a cell, so that loops unroll. The index past the last cell fills the gaps; no
    /// colour ever comes from there, and it never wakes.
    Quads(Vec<[u32; 4]>),
    Table(Arc<Adjacency>),
}

impl DenseSpace {
    pub fn new(settings: &Settings, search: &SearchState) -> Self {
        let layout = &settings.layout;
        let nowhere = to_u32(settings.cells);
        let mut index_by_slot = vec![nowhere; layout.slots()];
        search.open_slots().zip(0..).for_each(|(slot, index)| index_by_slot[slot] = index);
        let quad = |slot| {
            let mut quad = [nowhere; 4];
            let mut len = 0;
            layout.for_each_arc(slot, |_, to| (quad[len], len) = (index_by_slot[to], len + 1));
            quad
        };
        let adjacency = match layout {
            Layout::Table(table) if search.open_slots().any(|cell| table.arcs(cell).len() > 4) => {
                LaneAdjacency::Table(Arc::clone(table))
            }
            _ => LaneAdjacency::Quads(search.open_slots().map(quad).collect()),
        };
        let by_index = |counted: &[bool]| search.open_slots().map(|slot| counted[slot]).collect();
        Self { adjacency, counted: settings.scope.counted.as_deref().map(by_index), index_by_slot }
    }
}

pub(crate) trait NeighborTable: Copy {
    fn around(&self, cell: usize) -> &[u32];
}

impl NeighborTable for &[[u32; 4]] {
    #[inline]
    fn around(&self, cell: usize) -> &[u32] {
        &self[cell]
    }
}

impl NeighborTable for &Adjacency {
    #[inline]
    fn around(&self, cell: usize) -> &[u32] {
        Adjacency::around(self, cell)
    }
}
