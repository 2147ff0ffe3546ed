//! Spaces of at most 64 cells, where a set of cells is one word.

use super::adjacency::Adjacency;
use crate::util::{mask_of, pop_lowest};

#[derive(Clone, Debug)]
pub(crate) struct NeighborMasks([u64; 64]);

impl NeighborMasks {
    pub const MAX_CELLS: usize = 64;

    pub fn new(table: &Adjacency) -> Self {
        let mut around = [0; 64];
        for (cell, mask) in around.iter_mut().enumerate().take(table.cell_count()) {
            *mask = mask_of(table.indices_around(cell));
        }
        Self(around)
    }

    #[inline]
    fn around(&self, cell: usize) -> u64 {
        self.0[cell % 64]
    }

    #[inline]
    pub fn is_connected(&self, set: u64) -> bool {
        set != 0 && self.reaches_all(1 << set.trailing_zeros(), set)
    }

    /// Whether a flood that starts from the cells of `open`, and stays within `set`, reaches all of
    /// `set`.
    #[inline]
    pub fn reaches_all(&self, mut open: u64, set: u64) -> bool {
        let mut unreached = set ^ open;
        while open != 0 && unreached != 0 {
            let found = self.around(pop_lowest(&mut open)) & unreached;
            open |= found;
            unreached ^= found;
        }
        unreached == 0
    }
}
