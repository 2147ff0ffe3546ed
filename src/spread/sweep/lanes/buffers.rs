//! The memory of the lanes, kept between passes.

use crate::spread::sweep::batch::MOST_LISTS;
use crate::spread::sweep::lane_bits::LaneBits;

/// A word has a bit for each list of a batch, and fills one cache line.
pub(super) const LIMBS: usize = MOST_LISTS / 64;
pub(super) type Lanes = LaneBits<LIMBS>;

/// A stored word. It starts on a cache line, so that it does not lie across two.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Aligned(pub Lanes);

/// The tables are by slot. Between passes, `settled` and `colors` are zero.
#[derive(Clone, Debug, Default)]
pub(super) struct LaneBuffers {
    pub settled: Vec<Aligned>,
    pub colors: Vec<Aligned>,
    /// The cells that settled a lane in this tick, and the colours that each gained.
    pub front: Vec<u32>,
    pub gains: Vec<Aligned>,
    /// The cells to visit in the coming tick.
    pub queue: Vec<u32>,
    /// Whether a cell has a free lane and is not in the queue.
    pub is_idle: Vec<bool>,
    pub is_open: Vec<bool>,
}

impl LaneBuffers {
    pub fn new(slots: usize, open_slots: impl Iterator<Item = usize>) -> Self {
        // The queue is written one entry beyond its end.
        let len = slots + 1;
        let mut is_open = vec![false; len];
        open_slots.for_each(|slot| is_open[slot] = true);
        Self { front: vec![0; len], queue: vec![0; len], is_open, ..Self::default() }
    }

    /// The most that a pass can take, with so many colour words for each cell.
    pub fn bytes(slots: usize, planes: usize) -> usize {
        const OTHER_BYTES_PER_SLOT: usize = 10;
        let words = (2 * planes + 1) * size_of::<Lanes>();
        slots.saturating_mul(words + OTHER_BYTES_PER_SLOT)
    }

    /// Tells whether new memory was needed.
    pub fn prepare(&mut self, planes: usize) -> bool {
        let lens = [1, planes].map(|planes| planes * self.is_open.len());
        let is_new = [self.settled.len(), self.colors.len()] != lens;
        if is_new {
            // Free the old buffers first, or the old and the new together could pass the limit.
            [self.settled, self.colors, self.gains] = Default::default();
            [self.settled, self.colors] = lens.map(|len| vec![Aligned(Lanes::NONE); len]);
            self.gains = self.colors.clone();
        }
        is_new
    }
}
