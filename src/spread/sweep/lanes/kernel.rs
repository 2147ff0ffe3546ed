//! One pass: all lanes of a word, spread to the end and counted.
//!
//! A cell's colour words hold every lane in which it has ever passed that colour on. Old bits do no
//! harm, as their lanes settled the neighbours long ago. So a tick needs no front words: each woken
//! cell ORs its neighbours' words and masks with its own free lanes. Gains are stored only once all
//! cells have looked, lest a colour travel two steps in one tick.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::abort_check::AbortCheck;
use super::buffers::LaneBuffers;
use super::dense::NeighborTable;
use super::seeds::{LaneSeed, MAX_COLORS};
use crate::spread::fate::TieRule;
use crate::spread::seed::SeedKind;
use crate::spread::single::Settings;
use crate::spread::sweep::batch::MOST_LISTS;
use crate::spread::sweep::counter::{BLOCK, BitSlicedCounter};
use crate::spread::sweep::words::Lanes;
use crate::util::to_u32;

/// One cell in this many has the lanes that it settled counted, to tell how far the pass has come.
const SAMPLING: usize = 32;

pub(crate) struct LaneInput<'a> {
    pub settings: &'a Settings,
    pub counted: Option<&'a [bool]>,
    /// Sorted by `LaneSeeds::finish`.
    pub lane_seeds: &'a [LaneSeed],
    pub palette: &'a [usize],
    /// The colour words of a cell: the palette's length, rounded up to a power of two.
    pub planes: usize,
    /// The part of the batch to run; it starts on a limb.
    pub lanes: std::ops::Range<usize>,
}

/// For each lane of a batch, over the counted cells.
#[derive(Clone, Debug)]
pub(crate) struct LaneTotals {
    /// Under [`TieRule::Share`], tied cells count for every plane.
    pub colors: [[u32; MOST_LISTS]; MAX_COLORS],
    /// Walls included.
    pub settled: [u32; MOST_LISTS],
    pub walls: [u32; MOST_LISTS],
    /// Meaningful where something was reached.
    pub last_tick: [u64; MOST_LISTS],
}

pub(crate) struct LaneKernel<'a, B: Lanes<L>, A, const L: usize, const C: usize> {
    lanes: B,
    adjacency: A,
    input: &'a LaneInput<'a>,
    rule: TieRule,
    counted: Option<&'a [bool]>,
    in_use: B::Word,
    /// The lanes that settled a counted cell in this tick.
    active: B::Word,
    settled: &'a mut [[u64; L]],
    colors: &'a mut [[[u64; L]; C]],
    gains: &'a mut [[[u64; L]; C]],
    front: &'a mut [u32],
    front_len: usize,
    woken: &'a mut [u32],
    woken_len: usize,
    asleep: &'a mut [bool],
    dirty: &'a mut [bool],
}

impl<'a, B: Lanes<L>, A: NeighborTable, const L: usize, const C: usize> LaneKernel<'a, B, A, L, C> {
    #[inline(always)]
    pub fn new(
        lanes: B,
        adjacency: A,
        input: &'a LaneInput<'a>,
        buffers: &'a mut LaneBuffers,
    ) -> Self {
        let in_use = std::array::from_fn(|limb| {
            let unused = (64 * (limb + 1)).saturating_sub(input.lanes.len());
            u64::MAX.unbounded_shr(to_u32(unused))
        });
        // Equal lengths let one bounds check serve all the arrays.
        let slots = buffers.asleep.len();
        Self {
            lanes,
            adjacency,
            input,
            rule: input.settings.rule,
            counted: input.counted,
            in_use: lanes.load(&in_use),
            active: lanes.zero(),
            settled: &mut buffers.settled.words()[..slots],
            colors: &mut buffers.colors.words().as_chunks_mut().0[..slots],
            gains: &mut buffers.gains.words().as_chunks_mut().0[..slots],
            front: &mut buffers.front[..slots],
            front_len: 0,
            woken: &mut buffers.woken[..slots],
            woken_len: 0,
            asleep: &mut buffers.asleep[..slots],
            dirty: &mut buffers.dirty,
        }
    }

    /// Gives up, and leaves the arena unfit for use, once the `abort_check` are against it.
    #[inline(always)]
    pub fn run(mut self, totals: &mut LaneTotals, abort_check: &mut AbortCheck) -> Option<()> {
        let lane_seeds = self.input.lane_seeds;
        let (walls, sources) = lane_seeds.split_at(
            lane_seeds.partition_point(|lane_seed| lane_seed.seed.kind == SeedKind::Wall),
        );
        let first = self.input.lanes.start;
        self.build(walls, &mut totals.walls[first..]);
        self.spread(sources, &mut totals.last_tick[first..], abort_check)?;
        self.count_and_clear(totals);
        Some(())
    }

    #[inline(always)]
    fn lanes_of(&self, lane_seed: &LaneSeed) -> B::Word {
        self.lanes.load(&lane_seed.lanes.as_chunks().0[self.input.lanes.start / (64 * L)])
    }

    #[inline(always)]
    fn is_counted(&self, cell: usize) -> bool {
        self.counted.is_none_or(|counted| counted[cell])
    }

    #[inline(always)]
    fn build(&mut self, walls: &[LaneSeed], counts: &mut [u32]) {
        let mut counter =
            BitSlicedCounter::new(self.lanes, walls.len().min(self.input.settings.cells));
        for wall in walls {
            let cell = wall.seed.cell as usize;
            let before = self.lanes.load(&self.settled[cell]);
            let lanes = self.lanes_of(wall);
            self.settled[cell] = B::limbs(before | lanes);
            self.dirty[cell / BLOCK] = true;
            if self.is_counted(cell) {
                counter.add(lanes & !before, 0);
            }
        }
        counter.write_to(counts);
    }

    #[inline(always)]
    fn spread(
        &mut self,
        mut sources: &[LaneSeed],
        last_ticks: &mut [u64],
        abort_check: &mut AbortCheck,
    ) -> Option<()> {
        let start_of = |lane_seed: &LaneSeed| lane_seed.seed.start().map_or(0, u64::from);
        let mut tick = 0;
        loop {
            let last_tick = tick;
            let was_active = self.active;
            tick = match sources.first() {
                _ if self.woken_len > 0 => tick + 1,
                Some(source) => start_of(source),
                None => break,
            };
            if tick > self.input.settings.until {
                tick = last_tick;
                break;
            }
            self.active = self.lanes.zero();
            self.front_len = 0;
            if sources.first().is_some_and(|source| start_of(source) == tick) {
                let due;
                (due, sources) =
                    sources.split_at(sources.partition_point(|source| start_of(source) == tick));
                self.fire(due);
            }
            for place in 0..self.woken_len {
                let cell = self.woken[place] as usize;
                self.settle(cell, self.pull(cell));
            }
            abort_check.allow(self.woken_len, || self.settled_now())?;
            self.commit();
            self.stamp(was_active & !self.active, last_tick, last_ticks);
        }
        self.stamp(self.active, tick, last_ticks);
        for &cell in &self.woken[..self.woken_len] {
            self.asleep[cell as usize] = true;
        }
        Some(())
    }

    /// About how many cells were settled in this tick, over all lanes.
    #[inline(always)]
    fn settled_now(&self) -> usize {
        let mut lanes = 0;
        let mut samples = 0;
        for gains in self.gains[..self.front_len].iter().step_by(SAMPLING) {
            let any_color = |limb| gains.iter().fold(0, |any, plane: &[u64; L]| any | plane[limb]);
            lanes += (0..L).map(|limb| u64::count_ones(any_color(limb)) as usize).sum::<usize>();
            samples += 1;
        }
        lanes * self.front_len / samples.max(1)
    }

    /// Settles the cells of this tick's sources, which meet the fronts' arrivals there as equals.
    #[inline(always)]
    fn fire(&mut self, due: &[LaneSeed]) {
        let mut kept = 0;
        for place in 0..self.woken_len {
            let cell = self.woken[place];
            self.woken[kept] = cell;
            kept +=
                usize::from(due.binary_search_by_key(&cell, |source| source.seed.cell).is_err());
        }
        self.woken_len = kept;
        for on_cell in due.chunk_by(|a, b| a.seed.cell == b.seed.cell) {
            let cell = on_cell[0].seed.cell as usize;
            let mut arriving = self.pull(cell);
            for source in on_cell {
                let plane =
                    self.input.palette.partition_point(|&color| Some(color) < source.seed.color());
                arriving[plane] = arriving[plane] | self.lanes_of(source);
            }
            self.settle(cell, arriving);
        }
    }

    #[inline(always)]
    fn pull(&self, cell: usize) -> [B::Word; C] {
        let mut arriving = [self.lanes.zero(); C];
        for &neighbor in self.adjacency.around(cell) {
            for (word, limbs) in arriving.iter_mut().zip(&self.colors[neighbor as usize]) {
                *word = *word | self.lanes.load(limbs);
            }
        }
        arriving
    }

    #[inline(always)]
    fn settle(&mut self, cell: usize, arriving: [B::Word; C]) {
        let settled = self.lanes.load(&self.settled[cell]);
        let free = self.in_use & !settled;
        let (reached, passed_on) = self.resolve(arriving, free);
        self.asleep[cell] = self.lanes.any(free ^ reached);
        if !self.lanes.any(reached) {
            return;
        }
        self.settled[cell] = B::limbs(settled | reached);
        for (limbs, word) in self.gains[self.front_len].iter_mut().zip(passed_on) {
            *limbs = B::limbs(word);
        }
        self.front[self.front_len] = to_u32(cell);
        self.front_len += 1;
        if self.is_counted(cell) {
            self.active = self.active | reached;
        }
    }

    /// Applies the tie rule: the lanes that are settled now, and what each colour passes on.
    #[inline(always)]
    fn resolve(&self, mut words: [B::Word; C], free: B::Word) -> (B::Word, [B::Word; C]) {
        let mut reached = self.lanes.zero();
        let mut tied = self.lanes.zero();
        if self.rule == TieRule::Priority {
            for word in &mut words {
                *word = *word & free & !reached;
                reached = reached | *word;
            }
            return (reached, words);
        }
        for word in words {
            tied = tied | (reached & word);
            reached = reached | word;
        }
        for word in &mut words {
            // A shared tie passes every colour on, so whatever it reaches is tied in turn.
            *word = if self.rule == TieRule::Share {
                (*word | tied) & free
            } else {
                *word & (free & !tied)
            };
        }
        (reached & free, words)
    }

    /// Stores the gains, and wakes the neighbours that still have a free lane.
    #[inline(always)]
    fn commit(&mut self) {
        let mut woken_len = 0;
        for (&cell, gains) in self.front[..self.front_len].iter().zip(&*self.gains) {
            let cell = cell as usize;
            for (limbs, gain) in self.colors[cell].iter_mut().zip(gains) {
                *limbs = B::limbs(self.lanes.load(limbs) | self.lanes.load(gain));
            }
            self.dirty[cell / BLOCK] = true;
            // Whether a neighbour sleeps is a coin toss, so it is written down either way, and kept
            // by moving the end of the list: a branch would cost more than the store.
            for &neighbor in self.adjacency.around(cell) {
                self.woken[woken_len] = neighbor;
                woken_len += usize::from(std::mem::take(&mut self.asleep[neighbor as usize]));
            }
        }
        self.woken_len = woken_len;
    }

    /// Notes `tick` as the last one of the given lanes; a lane that goes on later is noted again.
    #[inline(always)]
    fn stamp(&self, lanes: B::Word, tick: u64, last_ticks: &mut [u64]) {
        if !self.lanes.any(lanes) {
            return;
        }
        for (limb, mut bits) in B::limbs(lanes).into_iter().enumerate() {
            while bits != 0 {
                last_ticks[64 * limb + bits.trailing_zeros() as usize] = tick;
                bits &= bits - 1;
            }
        }
    }

    #[inline(always)]
    fn count_and_clear(self, totals: &mut LaneTotals) {
        let lanes = self.lanes;
        let cells = self.input.settings.cells;
        let mut settled_counter = BitSlicedCounter::new(lanes, cells);
        let mut color_counters = [settled_counter; C];
        let settled = self.settled.as_chunks_mut::<1>().0.as_chunks_mut::<BLOCK>().0;
        let blocks = settled.iter_mut().zip(self.colors.as_chunks_mut::<BLOCK>().0);
        for (block, (settled, colors)) in blocks.enumerate() {
            if !std::mem::take(&mut self.dirty[block]) {
                continue;
            }
            let range = block * BLOCK..cells.min((block + 1) * BLOCK);
            if let Some(counted) = self.counted {
                for (offset, _) in
                    counted[range.clone()].iter().enumerate().filter(|&(_, &counts)| !counts)
                {
                    settled[offset] = [[0; L]];
                    colors[offset] = [[0; L]; C];
                }
            }
            settled_counter.add_block(lanes, settled, 0);
            for (plane, counter) in color_counters.iter_mut().enumerate() {
                counter.add_block(lanes, colors, plane);
            }
            *settled = [[[0; L]]; BLOCK];
            *colors = [[[0; L]; C]; BLOCK];
            self.asleep[range].fill(true);
        }
        let first = self.input.lanes.start;
        settled_counter.write_to(&mut totals.settled[first..]);
        for (counter, counts) in color_counters.iter().zip(&mut totals.colors) {
            counter.write_to(&mut counts[first..]);
        }
    }
}
