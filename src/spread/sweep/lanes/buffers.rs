//! The memory of the lanes, kept between passes.

const LIMBS_PER_CACHE_LINE: usize = 8;

/// The size of the words of a cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct LaneLayout {
    /// The colour words: the number of colours, rounded up to a power of two.
    pub planes: usize,
    pub limbs: usize,
}

/// The tables are by slot. Between passes, `settled` and `colors` are zero.
#[derive(Clone, Debug, Default)]
pub(super) struct LaneBuffers {
    pub settled: Vec<u64>,
    pub colors: Vec<u64>,
    /// The cells that settled a lane in this tick, and the colours that each gained.
    pub front: Vec<u32>,
    pub gains: Vec<u64>,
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

    /// The most that a pass can take.
    pub fn bytes(slots: usize, layout: LaneLayout) -> usize {
        const OTHER_BYTES_PER_SLOT: usize = 10;
        let words = (2 * layout.planes + 1) * layout.limbs * size_of::<u64>();
        slots.saturating_mul(words + OTHER_BYTES_PER_SLOT)
    }

    /// Tells whether new memory was needed.
    pub fn prepare(&mut self, layout: LaneLayout) -> bool {
        let limbs = self.is_open.len() * layout.limbs;
        let lens = [1, layout.planes].map(|planes| planes * limbs + LIMBS_PER_CACHE_LINE);
        let is_new = [self.settled.len(), self.colors.len()] != lens;
        if is_new {
            // Free the old buffers first, or the old and the new together could pass the limit.
            [self.settled, self.colors, self.gains] = Default::default();
            [self.settled, self.colors] = lens.map(|len| vec![0; len]);
            self.gains = vec![0; self.colors.len()];
        }
        is_new
    }
}

/// The words of a buffer, which has a cache line to spare. They start on a line, so that no wide
/// word lies across two.
pub(super) fn words<const L: usize>(limbs: &mut [u64]) -> &mut [[u64; L]] {
    let line = LIMBS_PER_CACHE_LINE * size_of::<u64>();
    let skip = limbs.as_ptr().align_offset(line).min(LIMBS_PER_CACHE_LINE);
    let len = limbs.len() - LIMBS_PER_CACHE_LINE;
    limbs[skip..][..len].as_chunks_mut().0
}
