//! Spaces of at most 64 cells, where a set of cells is one word.

use super::adjacency::Adjacency;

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
    pub fn around(&self, cell: usize) -> u64 {
        self.0[cell % 64]
    }

    #[inline]
    pub fn is_connected(&self, set: u64) -> bool {
        set != 0 && self.reaches_all(lowest_bit(set), set)
    }

    /// Whether a flood within `set`, from its cells that are `open`, fills it.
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

pub(crate) fn mask_of(cells: impl Iterator<Item = usize>) -> u64 {
    cells.fold(0, |mask, cell| mask | 1 << cell)
}

#[inline]
fn lowest_bit(mask: u64) -> u64 {
    mask & mask.wrapping_neg()
}

/// Takes the lowest cell out of a mask that is not empty.
#[inline]
pub(crate) fn pop_lowest(mask: &mut u64) -> usize {
    let cell = mask.trailing_zeros() as usize;
    *mask &= *mask - 1;
    cell
}

#[inline]
pub(crate) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || (mask != 0).then(|| pop_lowest(&mut mask)))
}
