//! The kernel's view of the neighbours.

use std::sync::Arc;

use crate::space::{Adjacency, narrow};
use crate::spread::flood::Flood;
use crate::spread::layout::Layout;
use crate::spread::settings::Settings;

/// The space by index instead of slot, as a closed cell would waste a whole row of words.
#[derive(Debug)]
pub(in crate::spread::sweep) struct Dense {
    pub(super) links: Links,
    pub(super) index_by_slot: Vec<u32>,
    pub(super) counted: Option<Vec<bool>>,
}

#[derive(Debug)]
pub(super) enum Links {
    /// Exactly four a cell, so that loops unroll. The index past the last cell fills the gaps; no
    /// colour ever comes from there, and it never wakes.
    Quads(Vec<[u32; 4]>),
    Table(Arc<Adjacency>),
}

impl Dense {
    pub fn new(settings: &Settings, flood: &Flood) -> Self {
        let (layout, nowhere) = (&settings.layout, narrow(settings.cells));
        let mut index_by_slot = vec![nowhere; layout.slots()];
        flood.open_slots().zip(0..).for_each(|(slot, index)| index_by_slot[slot] = index);
        let quad = |slot| {
            let (mut quad, mut len) = ([nowhere; 4], 0);
            layout.for_each_arc(slot, |_, to| (quad[len], len) = (index_by_slot[to], len + 1));
            quad
        };
        let links = match layout {
            Layout::Table(table) if flood.open_slots().any(|cell| table.arcs(cell).len() > 4) => {
                Links::Table(Arc::clone(table))
            }
            _ => Links::Quads(flood.open_slots().map(quad).collect()),
        };
        let by_index = |counted: &[bool]| flood.open_slots().map(|slot| counted[slot]).collect();
        Self { links, counted: settings.scope.counted.as_deref().map(by_index), index_by_slot }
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
