//! Numbers the cells for a run. A cell's number is its *slot*. Slots are in the order of the space's indices, but may
//! have gaps, for closed cells and a border.

use std::sync::Arc;

use crate::space::{Adjacency, Padded, Space};

#[derive(Clone, Debug)]
pub(crate) enum Layout {
    Padded(Padded),
    /// A slot is an index, and rows are sorted.
    Table(Arc<Adjacency>),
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

    /// `None` for a closed slot.
    #[inline]
    pub fn index(&self, space: &impl Space, slot: usize) -> Option<usize> {
        match self {
            Self::Padded(padded) => padded.index(space, slot),
            Self::Table(_) => Some(slot),
        }
    }

    /// Each cell with its slot, by index.
    pub fn cells<S: Space>(&self, space: &S) -> impl Iterator<Item = (S::Cell, usize)> {
        space.cells().filter_map(move |cell| Some((cell, self.slot(space, cell)?)))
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

    /// Calls `visit` with the number and the far cell of each step out of `cell`, which is in `slot`.
    #[inline]
    pub fn for_each_step<S: Space>(
        &self,
        space: &S,
        cell: S::Cell,
        slot: usize,
        mut visit: impl FnMut(usize, S::Cell),
    ) {
        match self {
            Self::Padded(_) => {
                Padded::for_each_side(space, cell, |side, to| visit(4 * slot + side, to));
            }
            Self::Table(_) => self.for_each_arc(slot, |arc, to| visit(arc, space.cell_at(to))),
        }
    }

    /// The number of the step between two slots, if they are neighbours.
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
