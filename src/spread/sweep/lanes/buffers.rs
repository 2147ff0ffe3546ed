//! The memory of the lanes, kept between passes.

const LIMBS_PER_CACHE_LINE: usize = 8;
/// Cells are counted and cleared in chunks of this many, so that a short run need not pay for the
/// whole space.
pub(super) const CHUNK: usize = 16;

/// The size of the words of a cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct LaneLayout {
    /// The colour words: the number of colours, rounded up to a power of two.
    pub planes: usize,
    pub limbs: usize,
}

/// Between passes, `settled` and `colors` are zero, every cell is idle, and no chunk is dirty.
#[derive(Clone, Debug, Default)]
pub(super) struct LaneBuffers {
    pub settled: Aligned,
    pub colors: Aligned,
    /// The cells that settled a lane in this tick, and the colours that each gained.
    pub front: Vec<u32>,
    pub gains: Aligned,
    /// The cells to visit in the coming tick.
    pub queue: Vec<u32>,
    /// Whether a cell has a free lane and is not in the queue.
    pub is_idle: Vec<bool>,
    /// Whether anything in a chunk was settled.
    pub is_dirty: Vec<bool>,
}

impl LaneBuffers {
    /// The most that a pass can take, with its table of neighbours.
    pub fn bytes(cells: usize, layout: LaneLayout) -> usize {
        const OTHER_BYTES_PER_CELL: usize = 26;
        let words = (2 * layout.planes + 1) * layout.limbs * size_of::<u64>();
        padded(cells).saturating_mul(words + OTHER_BYTES_PER_CELL)
    }

    /// Tells whether new memory was needed.
    pub fn prepare(&mut self, cells: usize, layout: LaneLayout) -> bool {
        let len = padded(cells);
        if self.is_idle.is_empty() {
            self.is_idle = (0..len).map(|cell| cell < cells).collect();
            self.is_dirty = vec![false; len / CHUNK];
            self.front = vec![0; len];
            self.queue = vec![0; len];
        }
        let limbs = len * layout.limbs;
        let is_new = self.settled.len != limbs || self.colors.len != limbs * layout.planes;
        if is_new {
            // Free the old buffers first, or the old and the new together could pass the limit.
            for words in [&mut self.settled, &mut self.colors, &mut self.gains] {
                *words = Aligned::default();
            }
            self.settled = Aligned::zeroed(limbs);
            self.colors = Aligned::zeroed(limbs * layout.planes);
            self.gains = Aligned::zeroed(limbs * layout.planes);
        }
        is_new
    }
}

/// The cells, one more that stands for a missing neighbour, and enough to end on a whole chunk.
fn padded(cells: usize) -> usize {
    (cells + 1).next_multiple_of(CHUNK)
}

/// Limbs that start on a cache line. They come from zeroed memory, so pages that stay unused cost
/// nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Aligned {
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
