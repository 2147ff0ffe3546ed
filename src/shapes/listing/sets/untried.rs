//! The untried cells of Redelmeier's method.
//!
//! Near the top of the tree, all nodes share one list, and a node is a range of it. A child keeps
//! what its parent has left, and appends its own cells. So nothing is copied, and the list is also
//! the log of what to undo.
//!
//! Further down, a set has room for only a few more cells, which must lie close by. Once there are
//! at most 64 such cells, they are numbered afresh as a *window*. Every node below is then two bit
//! masks, with nothing to undo, however large the space is:
//!
//! ```text
//!   . . 3 . .      The window of a set that has room for two more cells.
//!   x x 0 4 .      The untried cells come first, and then their new neighbours.
//!   x # # 1 5
//!   . x 2 6 .
//!   . . 7 . .
//! ```

use super::tables::{AVOIDED, SearchTables};
use crate::util::{first_bits, pop_lowest, set_bits};

pub(super) const WINDOW_CELLS: usize = 64;

#[derive(Clone, Copy)]
pub(crate) enum Node {
    /// A range of the list, and whether its window was found to be too large.
    Listed {
        start: usize,
        end: usize,
        is_too_wide: bool,
    },
    Masked(Masks),
}

/// A node's cells, by their numbers in the window.
#[derive(Clone, Copy)]
pub(crate) struct Masks {
    pub untried: u64,
    /// The cells that were never untried on the way to this node, and so may still become untried.
    pub fresh: u64,
}

#[derive(Clone)]
pub(crate) struct Window {
    pub cells: [u32; WINDOW_CELLS],
    pub len: usize,
    /// The neighbours of each cell that a set can reach before it is full.
    around: [u64; WINDOW_CELLS],
}

impl Window {
    /// The child that holds the cell with this `number`, which was just taken from `node`.
    #[inline]
    pub fn child(&self, node: Masks, number: usize) -> Masks {
        let found = self.around[number % WINDOW_CELLS] & node.fresh;
        Masks { untried: node.untried | found, fresh: node.fresh ^ found }
    }

    #[inline]
    pub fn cell(&self, number: usize) -> u32 {
        self.cells[number % WINDOW_CELLS]
    }

    #[inline]
    pub fn cells_of(&self, mask: u64) -> impl Iterator<Item = u32> {
        set_bits(mask).map(|number| self.cell(number))
    }
}

impl Node {
    pub const EMPTY: Self = Self::Masked(Masks { untried: 0, fresh: 0 });

    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Listed { start, end, .. } => end - start,
            Self::Masked(masks) => masks.untried.count_ones() as usize,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Untried {
    pub list: Vec<u32>,
    /// Each cell's place in the order of the roots, or [`AVOIDED`] while it is in the list.
    order: Vec<u32>,
    /// The place of the present root. A cell is new if it has a later one.
    root_order: u32,
    pub window: Window,
    /// Each cell's number in the last window that held it. The window tells if that is stale.
    numbers: Vec<u8>,
}

impl Untried {
    pub const BYTES_PER_CELL: usize = size_of::<u32>() + size_of::<u8>();

    pub fn new(tables: &SearchTables) -> Self {
        Self {
            list: Vec::new(),
            order: tables.root_order.clone(),
            root_order: 0,
            window: Window { cells: [0; _], len: 0, around: [0; _] },
            numbers: vec![0; tables.root_order.len()],
        }
    }

    /// The node of the empty set, with `root` alone untried. Every child must have been undone.
    pub fn root(&mut self, root: u32) -> Node {
        self.list.clear();
        self.list.push(root);
        self.root_order = self.order[root as usize];
        Node::Listed { start: 0, end: 1, is_too_wide: false }
    }

    /// Removes an untried cell from `node`.
    #[inline]
    pub fn pop(&self, node: &mut Node) -> Option<usize> {
        let cell = match node {
            Node::Listed { start, end, .. } if *start < *end => {
                self.list[std::mem::replace(start, *start + 1)]
            }
            Node::Masked(Masks { untried: untried @ 1.., .. }) => {
                self.window.cell(pop_lowest(untried))
            }
            _ => return None,
        };
        Some(cell as usize)
    }

    /// The child that holds `cell`, which was just taken from `node`.
    #[inline]
    pub fn child(&mut self, tables: &SearchTables, node: Node, cell: usize) -> Node {
        match node {
            Node::Masked(masks) => {
                Node::Masked(self.window.child(masks, self.numbers[cell].into()))
            }
            Node::Listed { start, .. } => {
                for &other in tables.problem.adjacency.around(cell) {
                    if self.order[other as usize] > self.root_order {
                        self.order[other as usize] = AVOIDED;
                        self.list.push(other);
                    }
                }
                Node::Listed { start, end: self.list.len(), is_too_wide: false }
            }
        }
    }

    /// Returns to the `parent` from its child.
    #[inline]
    pub fn undo(&mut self, tables: &SearchTables, parent: Node) {
        if let Node::Listed { end, .. } = parent {
            for added in self.list.drain(end..) {
                self.order[added as usize] = tables.root_order[added as usize];
            }
        }
    }

    /// Makes the window of a range of the list, for a set that has room for `cells_left` more
    /// cells. Returns `None` if it would be too large.
    pub fn open_window(
        &mut self,
        tables: &SearchTables,
        range: std::ops::Range<usize>,
        cells_left: usize,
    ) -> Option<Masks> {
        let Self { list, order, root_order, window, numbers } = self;
        let Window { cells, len, around } = window;
        cells.get_mut(..range.len())?.copy_from_slice(&list[range.clone()]);
        *len = range.len();
        cells[..*len].iter().zip(0..).for_each(|(&cell, number)| numbers[cell as usize] = number);
        let mut ring = 0..*len;
        for _ in 1..cells_left {
            for inner in ring.clone() {
                let mut mask = 0;
                for &other in tables.problem.adjacency.around(cells[inner] as usize) {
                    if order[other as usize] > *root_order {
                        let number = &mut numbers[other as usize];
                        if cells[..*len].get(usize::from(*number)) != Some(&other) {
                            *cells.get_mut(*len)? = other;
                            *number = u8::try_from(*len).ok()?;
                            *len += 1;
                        }
                        mask |= 1 << *number;
                    }
                }
                around[inner] = mask;
            }
            ring = ring.end..*len;
        }
        let ([untried], [all]) = (first_bits(range.len()), first_bits(*len));
        Some(Masks { untried, fresh: all ^ untried })
    }
}
