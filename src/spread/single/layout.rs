//! Numbers the cells for a run, and lists the steps between them. A cell's number is its *slot*.
//! Slots are in the order of the space's indices, but may have gaps, for closed cells and a frame.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::sync::Arc;

use crate::space::{Adjacency, OffsetTable, Padded, Space, Token, cell_on_board};

#[derive(Clone, Debug)]
pub(crate) enum Layout {
    /// A board with four neighbours and no wrap.
    Padded(Padded),
    /// Any other board.
    Offsets(Arc<OffsetTable>),
    /// A slot is an index. The rows are sorted, unless the user gave the steps.
    Table(Arc<Adjacency>),
}

/// The steps of one kind of layout, for loops that are compiled once for each kind.
pub(crate) trait Arcs {
    /// Calls `visit` with the number and the far slot of each step out of `slot`. That may be
    /// closed.
    fn for_each_arc(&self, slot: usize, visit: impl FnMut(usize, usize));
}

impl Arcs for Padded {
    #[inline(always)]
    fn for_each_arc(&self, slot: usize, mut visit: impl FnMut(usize, usize)) {
        // The compiler would not unroll a loop with a large closure in it.
        let [up, left, right, down] = self.around(slot);
        visit(4 * slot, up);
        visit(4 * slot + 1, left);
        visit(4 * slot + 2, right);
        visit(4 * slot + 3, down);
    }
}

impl Arcs for OffsetTable {
    #[inline(always)]
    fn for_each_arc(&self, slot: usize, mut visit: impl FnMut(usize, usize)) {
        for (arc, &offset) in (self.degree * slot..).zip(self.offsets(slot)) {
            visit(arc, slot.wrapping_add(offset));
        }
    }
}

impl Arcs for Adjacency {
    #[inline(always)]
    fn for_each_arc(&self, slot: usize, mut visit: impl FnMut(usize, usize)) {
        for (arc, to) in self.arcs(slot).zip(self.indices_around(slot)) {
            visit(arc, to);
        }
    }
}

/// Evaluates `$body` with `$arcs` as the [`Arcs`] of a layout.
macro_rules! with_arcs {
    ($layout:expr, |$arcs:ident| $body:expr) => {
        match $layout {
            &Layout::Padded(padded) => {
                let $arcs = &padded;
                $body
            }
            Layout::Offsets(table) => {
                let $arcs = &**table;
                $body
            }
            Layout::Table(table) => {
                let $arcs = &**table;
                $body
            }
        }
    };
}

pub(super) use with_arcs;

impl Layout {
    pub fn of_space(space: &impl Space) -> Self {
        let offsets =
            || Some(Self::Offsets(Arc::new(OffsetTable::of_board(space.as_board(Token)?)?)));
        let on_board = Padded::of_space(space).map(Self::Padded).or_else(offsets);
        on_board.unwrap_or_else(|| Self::Table(Arc::new(Adjacency::of_space(space).sorted())))
    }

    /// Where the positions of a board lie, unless slots are indices.
    #[inline]
    pub fn padded(&self) -> Option<Padded> {
        match self {
            Self::Padded(padded) => Some(*padded),
            Self::Offsets(table) => Some(table.padded),
            Self::Table(_) => None,
        }
    }

    pub fn slots(&self) -> usize {
        match self {
            Self::Padded(padded) => padded.slots(),
            Self::Offsets(table) => table.padded.slots(),
            Self::Table(table) => table.cell_count(),
        }
    }

    /// The numbers of all steps are below this.
    pub fn arcs(&self) -> usize {
        match self {
            Self::Padded(padded) => 4 * padded.slots(),
            Self::Offsets(table) => table.degree * table.padded.slots(),
            Self::Table(table) => table.arc_count(),
        }
    }

    #[inline]
    pub fn slot<S: Space>(&self, space: &S, cell: S::Cell) -> Option<usize> {
        self.padded().map_or_else(|| space.index_of(cell), |padded| padded.slot(space, cell))
    }

    /// Only for the slot of a cell.
    #[inline]
    pub fn cell<S: Space>(&self, space: &S, slot: usize) -> S::Cell {
        let on_board = |padded: Padded| cell_on_board::<S>(padded.pos_at(slot));
        self.padded().map_or_else(|| space.cell_at(slot), on_board)
    }

    /// Calls `visit` with each cell and its slot, by index.
    #[inline]
    pub fn for_each_cell<S: Space>(&self, space: &S, mut visit: impl FnMut(S::Cell, usize)) {
        match (self.padded(), space.as_board(Token)) {
            (Some(padded), Some(board)) => {
                padded.for_each_open(board, |pos, slot| visit(cell_on_board::<S>(pos), slot));
            }
            _ => space.cells().zip(0..).for_each(|(cell, slot)| visit(cell, slot)),
        }
    }

    /// As [`Arcs::for_each_arc`], for code that is not compiled for each kind of layout.
    #[inline(always)]
    pub fn for_each_arc(&self, slot: usize, visit: impl FnMut(usize, usize)) {
        with_arcs!(self, |arcs| arcs.for_each_arc(slot, visit));
    }

    /// Calls `visit` with each step between two cells, as the cells, its number and the slot that
    /// it enters. They come in the order of their numbers.
    #[inline]
    pub fn for_each_step<S: Space>(
        &self,
        space: &S,
        mut visit: impl FnMut([S::Cell; 2], usize, usize),
    ) {
        let on_board = self.padded().zip(space.as_board(Token));
        self.for_each_cell(space, |from, slot| {
            self.for_each_arc(
                slot,
                #[inline(always)]
                |arc, to_slot| {
                    let to = match on_board.map(|(padded, board)| (padded.pos_at(to_slot), board)) {
                        Some((pos, board)) if !board.contains(pos) => return,
                        Some((pos, _)) => cell_on_board::<S>(pos),
                        None => space.cell_at(to_slot),
                    };
                    visit([from, to], arc, to_slot);
                },
            );
        });
    }

    /// The number of the step between two slots, if they are neighbours. It needs sorted rows.
    #[inline]
    pub fn arc(&self, from: usize, to: usize) -> Option<usize> {
        match self {
            // Only `to` is sure to be open, and so to have slots all around it.
            Self::Padded(padded) => {
                Some(4 * from + padded.around(to).iter().rev().position(|&other| other == from)?)
            }
            Self::Offsets(table) => {
                let is_step = |&offset: &usize| from.wrapping_add(offset) == to;
                Some(table.degree * from + table.offsets(from).iter().position(is_step)?)
            }
            Self::Table(table) => {
                let offset = table.around(from).binary_search(&u32::try_from(to).ok()?).ok()?;
                Some(table.arcs(from).start + offset)
            }
        }
    }
}
