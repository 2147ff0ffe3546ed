//! The kernel's memory, kept between passes and shared by all word widths.

use crate::spread::sweep::counter::BLOCK;

const LIMBS_PER_CACHE_LINE: usize = 8;

/// Between passes, every word of `settled` and `colors` is zero and every cell is asleep.
#[derive(Clone, Debug, Default)]
pub(crate) struct LaneBuffers {
    pub settled: Aligned,
    pub colors: Aligned,
    /// What the cells in `front` gained this tick.
    pub gains: Aligned,
    pub front: Vec<u32>,
    /// The cells to look at in the coming tick.
    pub woken: Vec<u32>,
    /// Whether a cell has a free lane and is not in `woken`.
    pub asleep: Vec<bool>,
    /// Whether anything in a block of cells was settled.
    pub dirty: Vec<bool>,
}

impl LaneBuffers {
    /// The most that a pass can take, with the table of links.
    pub fn bytes(cells: usize, planes: usize, limbs: usize) -> usize {
        const LISTS_AND_LINKS: usize = 26;
        slots(cells).saturating_mul((2 * planes + 1) * limbs * size_of::<u64>() + LISTS_AND_LINKS)
    }

    pub fn prepare(&mut self, cells: usize, planes: usize, limbs: usize) {
        let slots = slots(cells);
        if self.asleep.is_empty() {
            self.asleep = (0..slots).map(|slot| slot < cells).collect();
            self.dirty = vec![false; slots / BLOCK];
            self.front = vec![0; slots];
            self.woken = vec![0; slots];
        }
        // Buffers of another shape go first, or the old and the new could pass the limit together.
        if (self.settled.len, self.colors.len) != (slots * limbs, slots * limbs * planes) {
            (self.settled, self.colors, self.gains) = Default::default();
            self.settled = Aligned::zeroed(slots * limbs);
            self.colors = Aligned::zeroed(slots * limbs * planes);
            self.gains = Aligned::zeroed(slots * limbs * planes);
        }
    }
}

/// The cells, the one that fills gaps among links, and enough to end on a whole block.
fn slots(cells: usize) -> usize {
    (cells + 1).next_multiple_of(BLOCK)
}

/// Limbs that start on a cache line. As zeroed memory, pages that stay untouched cost nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Aligned {
    limbs: Vec<u64>,
    len: usize,
}

impl Aligned {
    fn zeroed(len: usize) -> Self {
        Self { limbs: vec![0; len + LIMBS_PER_CACHE_LINE], len }
    }

    pub fn words<const L: usize>(&mut self) -> &mut [[u64; L]] {
        let line = LIMBS_PER_CACHE_LINE * size_of::<u64>();
        let skip = self.limbs.as_ptr().align_offset(line).min(LIMBS_PER_CACHE_LINE);
        self.limbs[skip..][..self.len].as_chunks_mut().0
    }
}
