//! A set of cells from which a random one can be drawn. Every operation takes constant time.

use crate::util::to_u32;

#[derive(Clone)]
pub(super) struct IndexedSet {
    cells: Vec<u32>,
    /// By cell; meaningful only for those in the set.
    positions: Vec<u32>,
}

impl IndexedSet {
    pub fn new(cell_count: usize) -> Self {
        Self { cells: Vec::with_capacity(cell_count), positions: vec![0; cell_count] }
    }

    #[inline]
    pub fn cells(&self) -> &[u32] {
        &self.cells
    }

    /// Adds a `cell` that is absent, or removes one that is present.
    #[inline]
    pub fn set(&mut self, cell: u32, is_present: bool) {
        if is_present {
            self.positions[cell as usize] = to_u32(self.cells.len());
            self.cells.push(cell);
        } else {
            let position = self.positions[cell as usize];
            self.positions[self.cells[self.cells.len() - 1] as usize] = position;
            self.cells.swap_remove(position as usize);
        }
    }
}
