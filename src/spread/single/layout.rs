//! Numbers the cells for a run. A cell's number is its *slot*. Slots are in the order of the space's indices, but may
//! have gaps, for closed cells and a border.

use std::sync::Arc;

use crate::space::{Adjacency, Padded, Space, Token, cell_on_board};

#[derive(Clone, Debug)]
pub(crate) enum Layout {
    Padded(Padded),
    /// A slot is an index. The rows are sorted, unless the user gave the steps.
    Table(Arc<Adjacency>),
}

pub(crate) struct CellStep<C> {
    pub from: C,
    pub to: C,
    /// The number of the step.
    pub arc: usize,
    pub to_slot: usize,
}

/// The compiler would not unroll a loop with a user's closure in it, and the positions would then go through memory.
#[inline]
fn for_each_side(mut visit: impl FnMut(usize)) {
    visit(0);
    visit(1);
    visit(2);
    visit(3);
}

impl Layout {
    pub fn of_space(space: &impl Space) -> Self {
        let table = || Self::Table(Arc::new(Adjacency::of_space(space).sorted()));
        Padded::of_space(space).map_or_else(table, Self::Padded)
    }

    pub fn slots(&self) -> usize {
        match self {
            Self::Padded(padded) => padded.slots(),
            Self::Table(table) => table.cell_count(),
        }
    }

    /// The number of steps out of all slots, into closed ones too.
    pub fn arcs(&self) -> usize {
        match self {
            Self::Padded(padded) => 4 * padded.slots(),
            Self::Table(table) => table.arc_count(),
        }
    }

    #[inline]
    pub fn slot<S: Space>(&self, space: &S, cell: S::Cell) -> Option<usize> {
        match self {
            Self::Padded(padded) => padded.slot(space, cell),
            Self::Table(_) => space.index_of(cell),
        }
    }

    /// Only for the slot of a cell.
    #[inline]
    pub fn cell<S: Space>(&self, space: &S, slot: usize) -> S::Cell {
        match self {
            Self::Padded(padded) => cell_on_board::<S>(padded.pos_at(slot)),
            Self::Table(_) => space.cell_at(slot),
        }
    }

    /// Calls `visit` with each cell and its slot, by index.
    #[inline]
    pub fn for_each_cell<S: Space>(&self, space: &S, mut visit: impl FnMut(S::Cell, usize)) {
        match (self, space.as_board(Token)) {
            (Self::Padded(padded), Some(board)) => {
                padded.for_each_open(board, |pos, slot| visit(cell_on_board::<S>(pos), slot));
            }
            _ => space.cells().zip(0..).for_each(|(cell, slot)| visit(cell, slot)),
        }
    }

    /// A table by slot, with one value for the cells and 0 for closed slots.
    pub fn table(&self, space: &impl Space, open: u32) -> Vec<u32> {
        match (self, space.as_board(Token)) {
            (Self::Padded(padded), Some(board)) => padded.table(board, open),
            _ => vec![open; self.slots()],
        }
    }

    /// Calls `visit` with the number and the far slot of each step out of `slot`.
    #[expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]
    #[inline(always)]
    pub fn for_each_arc(&self, slot: usize, mut visit: impl FnMut(usize, usize)) {
        match self {
            Self::Padded(padded) => {
                let [up, left, right, down] = padded.around(slot);
                visit(4 * slot, up);
                visit(4 * slot + 1, left);
                visit(4 * slot + 2, right);
                visit(4 * slot + 3, down);
            }
            Self::Table(table) => {
                for (arc, to) in table.arcs(slot).zip(table.indices_around(slot)) {
                    visit(arc, to);
                }
            }
        }
    }

    /// A neighbour of `slot` that lies at least `gap` slots further on: on a board, the one below it.
    pub fn below(&self, slot: usize, gap: usize) -> Option<usize> {
        match self {
            Self::Padded(padded) => Some(slot + padded.stride()).filter(|&to| to >= slot + gap),
            Self::Table(table) => table.indices_around(slot).find(|&to| to >= slot + gap),
        }
    }

    /// Calls `visit` with each step between two cells, in the order of their numbers.
    #[inline]
    pub fn for_each_step<S: Space>(&self, space: &S, mut visit: impl FnMut(CellStep<S::Cell>)) {
        let (Self::Padded(padded), Some(board)) = (self, space.as_board(Token)) else {
            return self.for_each_cell(space, |from, slot| {
                self.for_each_arc(slot, |arc, to_slot| {
                    visit(CellStep { from, to: space.cell_at(to_slot), arc, to_slot });
                });
            });
        };
        padded.for_each_open(board, |pos, slot| {
            let from = cell_on_board::<S>(pos);
            let positions = Padded::positions_around(pos);
            let slots = padded.around(slot);
            for_each_side(
                #[inline(always)]
                |side| {
                    if board.contains(positions[side]) {
                        let to = cell_on_board::<S>(positions[side]);
                        visit(CellStep { from, to, arc: 4 * slot + side, to_slot: slots[side] });
                    }
                },
            );
        });
    }

    /// The number of the step between two slots, if they are neighbours. It needs sorted rows.
    #[inline]
    pub fn arc(&self, from: usize, to: usize) -> Option<usize> {
        match self {
            Self::Padded(padded) => {
                // Only `to` is sure to be open, and so to have slots all around it.
                Some(4 * from + padded.around(to).iter().rev().position(|&other| other == from)?)
            }
            Self::Table(table) => {
                let offset = table.around(from).binary_search(&u32::try_from(to).ok()?).ok()?;
                Some(table.arcs(from).start + offset)
            }
        }
    }
}
