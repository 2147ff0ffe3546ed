//! The space as the lanes see it. Cells go by index and not by slot, since a closed slot would
//! waste its words.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::sync::Arc;

use crate::space::Adjacency;
use crate::spread::single::{Layout, SearchState, Settings};
use crate::util::to_u32;

#[derive(Debug)]
pub(crate) struct DenseSpace {
    pub(super) adjacency: LaneAdjacency,
    pub(super) index_by_slot: Vec<u32>,
    /// The cells that a summary counts, unless it counts all.
    counted: Option<Vec<bool>>,
}

#[derive(Debug)]
pub(super) enum LaneAdjacency {
    /// Exactly four neighbours for each cell, so that loops unroll. A missing one is the index past
    /// the last cell, which never has a colour and is never visited.
    Four(Vec<[u32; 4]>),
    Table(Arc<Adjacency>),
}

impl DenseSpace {
    pub fn new(settings: &Settings, search: &SearchState) -> Self {
        let layout = &settings.layout;
        let missing = to_u32(settings.cells);
        let mut index_by_slot = vec![missing; layout.slots()];
        search.open_slots().zip(0..).for_each(|(slot, index)| index_by_slot[slot] = index);
        let four_around = |slot| {
            let mut around = [missing; 4];
            let mut len = 0;
            layout.for_each_arc(slot, |_, to| {
                around[len] = index_by_slot[to];
                len += 1;
            });
            around
        };
        let adjacency = match layout {
            Layout::Table(table) if search.open_slots().any(|cell| table.arcs(cell).len() > 4) => {
                LaneAdjacency::Table(Arc::clone(table))
            }
            Layout::Offsets(table) if table.degree > 4 => {
                let mut by_index =
                    Adjacency::with_capacity(settings.cells, table.degree * settings.cells);
                for slot in search.open_slots() {
                    let around =
                        table.offsets(slot).iter().map(|&by| index_by_slot[slot.wrapping_add(by)]);
                    by_index.push_row(around.filter(|&index| index != missing));
                }
                LaneAdjacency::Table(Arc::new(by_index))
            }
            _ => LaneAdjacency::Four(search.open_slots().map(four_around).collect()),
        };
        let by_index = |counted: &[bool]| search.open_slots().map(|slot| counted[slot]).collect();
        Self { adjacency, counted: settings.scope.counted.as_deref().map(by_index), index_by_slot }
    }

    /// The padding after the last cell may get either answer, since its words stay zero.
    #[inline(always)]
    pub(super) fn is_counted(&self, cell: usize) -> bool {
        self.counted.as_ref().is_none_or(|counted| counted.get(cell) == Some(&true))
    }
}

impl LaneAdjacency {
    #[inline(always)]
    pub fn for_each_neighbor(&self, cell: usize, mut visit: impl FnMut(usize)) {
        match self {
            Self::Four(neighbors) => {
                for neighbor in neighbors[cell] {
                    visit(neighbor as usize);
                }
            }
            Self::Table(table) => {
                for &neighbor in table.around(cell) {
                    visit(neighbor as usize);
                }
            }
        }
    }
}
