//! One pass runs as many lists as a word has lanes: it places their walls, spreads, counts the cells and clears up.

use std::ops::Range;

use super::abort_check::AbortCheck;
use super::buffers::{CHUNK, LaneBuffers, LaneLayout};
use super::dense::DenseSpace;
use super::kernel::spread;
use super::seeds::{LaneSeed, LaneSeeds, MAX_COLORS};
use crate::spread::single::Settings;
use crate::spread::sweep::backend::{Instructions, WIDE_LIMBS};
use crate::spread::sweep::batch::MOST_LISTS;
use crate::spread::sweep::counter::count_lanes;
use crate::spread::sweep::lane_bits::LaneBits;

pub(super) struct LanePass<'a> {
    pub settings: &'a Settings,
    pub dense: &'a DenseSpace,
    pub instructions: Instructions,
    pub seeds: &'a LaneSeeds,
    /// The colour of each plane.
    pub palette: &'a [usize],
    pub layout: LaneLayout,
    /// The part of the batch to run. It starts at a multiple of a word's lanes.
    pub lanes: Range<usize>,
}

/// For each lane of a batch, over the counted cells.
#[derive(Clone, Debug)]
pub(super) struct LaneTotals {
    /// By plane. Under [`TieRule::Share`](crate::TieRule::Share), tied cells count for every plane.
    pub colors: [[u32; MOST_LISTS]; MAX_COLORS],
    /// Walls included.
    pub settled: [u32; MOST_LISTS],
    pub walls: [u32; MOST_LISTS],
    /// Meaningful only where something was reached.
    pub last_tick: [u64; MOST_LISTS],
}

impl LaneTotals {
    pub const ZERO: Self =
        Self { colors: [[0; _]; _], settled: [0; _], walls: [0; _], last_tick: [0; _] };
}

impl LanePass<'_> {
    /// Returns the number of chunks that it used. If the `check` gives up, the buffers are unfit for another pass.
    pub fn run(
        &self,
        buffers: &mut LaneBuffers,
        totals: &mut LaneTotals,
        check: &mut AbortCheck,
    ) -> Option<usize> {
        if self.layout.limbs == 1 {
            self.run_on::<1>(buffers, totals, check)
        } else {
            self.run_on::<WIDE_LIMBS>(buffers, totals, check)
        }
    }

    /// The lanes of this pass that have `seed`.
    #[inline]
    pub fn lanes_of<const L: usize>(&self, seed: &LaneSeed) -> LaneBits<L> {
        LaneBits(seed.lanes.0.as_chunks().0[self.lanes.start / (64 * L)])
    }

    fn run_on<const L: usize>(
        &self,
        buffers: &mut LaneBuffers,
        totals: &mut LaneTotals,
        check: &mut AbortCheck,
    ) -> Option<usize> {
        let settled = buffers.settled.words::<L>();
        for wall in self.seeds.walls() {
            let cell = wall.seed.cell as usize;
            settled[cell] = (LaneBits(settled[cell]) | self.lanes_of(wall)).0;
            buffers.is_dirty[cell / CHUNK] = true;
        }
        let spread = match self.layout.planes {
            1 => spread::<L, 1>,
            2 => spread::<L, 2>,
            4 => spread::<L, 4>,
            _ => spread::<L, MAX_COLORS>,
        };
        let is_finished = spread(self, buffers, &mut totals.last_tick[self.lanes.start..], check);
        is_finished.then(|| self.count_and_clear::<L>(buffers, totals))
    }

    fn count_and_clear<const L: usize>(
        &self,
        buffers: &mut LaneBuffers,
        totals: &mut LaneTotals,
    ) -> usize {
        let planes = self.layout.planes;
        let settled = buffers.settled.words::<L>();
        let colors = buffers.colors.words::<L>();
        // The queue is empty now, so it can hold the first cell of each dirty chunk.
        let mut chunks = 0;
        for (is_dirty, first) in buffers.is_dirty.iter_mut().zip((0..).step_by(CHUNK)) {
            buffers.queue[chunks] = first;
            chunks += usize::from(std::mem::take(is_dirty));
        }
        let dirty =
            buffers.queue[..chunks].iter().map(|&first| first as usize..first as usize + CHUNK);
        let count = |words: &[[u64; L]], stride: usize, counts: &mut [u32]| {
            let counted = dirty.clone().flatten().filter(|&cell| self.dense.is_counted(cell));
            let words = counted.map(|cell| LaneBits(words[cell * stride]));
            count_lanes(self.instructions, words, &mut counts[self.lanes.clone()]);
        };
        count(settled, 1, &mut totals.settled);
        for (plane, counts) in totals.colors[..planes].iter_mut().enumerate() {
            count(&colors[plane..], planes, counts);
        }
        for cells in dirty {
            colors[cells.start * planes..cells.end * planes].fill([0; L]);
            settled[cells.clone()].fill([0; L]);
            buffers.is_idle[cells.start..cells.end.min(self.settings.cells)].fill(true);
        }
        chunks
    }
}
