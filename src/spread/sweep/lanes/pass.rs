//! One pass runs a batch: it places the walls, spreads, counts the cells and clears up.
//!
//! All the lanes spread together, tick by tick. A cell's word for a colour holds every lane in
//! which it has ever passed that colour on. Old bits do no harm, since their lanes settled the
//! neighbours long ago. So a visit is just an OR of the neighbours' words, masked by the cell's
//! free lanes. Gains are stored only after all the visits of a tick, or a colour could take two
//! steps.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::buffers::{Aligned, LaneBuffers, Lanes};
use super::seeds::{LaneSeed, LaneSeeds, MAX_COLORS};
use crate::spread::fate::TieRule;
use crate::spread::single::Settings;
use crate::spread::sweep::backend::Instructions;
use crate::spread::sweep::batch::MOST_LISTS;
use crate::spread::sweep::lane_bits::count_lanes;
use crate::util::to_u32;

pub(super) struct LanePass<'a> {
    pub settings: &'a Settings,
    pub instructions: Instructions,
    pub seeds: &'a LaneSeeds,
    /// The colour of each plane.
    pub palette: &'a [usize],
    pub lists: usize,
}

/// The totals of each lane of a batch, over the counted cells.
#[derive(Clone, Debug)]
pub(super) struct LaneTotals {
    /// The cells of each colour plane. Under [`TieRule::Share`](crate::TieRule::Share), tied cells
    /// count for every plane.
    pub colors: [[u32; MOST_LISTS]; MAX_COLORS],
    /// The settled cells, among which the walls count too.
    pub settled: [u32; MOST_LISTS],
    pub walls: [u32; MOST_LISTS],
    /// This has a meaning only in the lanes that reached something.
    pub last_tick: [u64; MOST_LISTS],
}

impl LaneTotals {
    pub const ZERO: Self =
        Self { colors: [[0; _]; _], settled: [0; _], walls: [0; _], last_tick: [0; _] };
}

impl LanePass<'_> {
    /// Returns the number of visits.
    pub fn run(&self, buffers: &mut LaneBuffers, totals: &mut LaneTotals) -> usize {
        for wall in self.seeds.walls() {
            let settled = &mut buffers.settled[wall.seed.cell as usize].0;
            *settled = *settled | wall.lanes;
        }
        if !self.seeds.walls().is_empty() {
            self.count(&buffers.settled, 1, &mut totals.walls);
        }
        buffers.is_idle.clone_from(&buffers.is_open);
        let planes = self.palette.len().next_power_of_two();
        let spread = match planes {
            1 => spread::<1>,
            2 => spread::<2>,
            4 => spread::<4>,
            _ => spread::<MAX_COLORS>,
        };
        let visits = spread(self, buffers, &mut totals.last_tick);
        self.count(&buffers.settled, 1, &mut totals.settled);
        for (plane, counts) in totals.colors[..planes].iter_mut().enumerate() {
            self.count(&buffers.colors[plane..], planes, counts);
        }
        buffers.colors.fill(Aligned(Lanes::NONE));
        buffers.settled.fill(Aligned(Lanes::NONE));
        visits
    }

    /// Adds up, for each lane, the counted cells in a table that has `stride` words for each slot.
    fn count(&self, words: &[Aligned], stride: usize, counts: &mut [u32]) {
        let slots = 0..self.settings.layout.slots();
        let counted = slots.filter(|&slot| self.settings.scope.counts(slot));
        let lanes = counted.map(|slot| words[slot * stride].0);
        count_lanes(self.instructions, lanes, &mut counts[..self.lists]);
    }
}

/// Spreads with `C` colour words, and returns the number of visits.
fn spread<const C: usize>(
    pass: &LanePass<'_>,
    buffers: &mut LaneBuffers,
    last_ticks: &mut [u64],
) -> usize {
    pass.instructions.vectorize(
        #[inline(always)]
        || LaneKernel::<C>::new(pass, buffers).run(last_ticks),
    )
}

/// The buffers as slices of words. See [`LaneBuffers`] for their meaning.
struct LaneKernel<'a, const C: usize> {
    pass: &'a LanePass<'a>,
    settings: &'a Settings,
    rule: TieRule,
    in_use: Lanes,
    /// The lanes that settled a counted cell in this tick.
    active: Lanes,
    settled: &'a mut [Aligned],
    colors: &'a mut [[Aligned; C]],
    gains: &'a mut [[Aligned; C]],
    front: &'a mut [u32],
    front_len: usize,
    queue: &'a mut [u32],
    queue_len: usize,
    is_idle: &'a mut [bool],
}

impl<'a, const C: usize> LaneKernel<'a, C> {
    #[inline(always)]
    fn new(pass: &'a LanePass<'a>, buffers: &'a mut LaneBuffers) -> Self {
        // Equal lengths let one bounds check serve all the slices.
        let len = buffers.is_idle.len();
        Self {
            pass,
            settings: pass.settings,
            rule: pass.settings.rule,
            in_use: Lanes::first(pass.lists),
            active: Lanes::NONE,
            settled: &mut buffers.settled[..len],
            colors: &mut buffers.colors.as_chunks_mut().0[..len],
            gains: &mut buffers.gains.as_chunks_mut().0[..len],
            front: &mut buffers.front[..len],
            front_len: 0,
            queue: &mut buffers.queue[..len],
            queue_len: 0,
            is_idle: &mut buffers.is_idle[..len],
        }
    }

    #[inline(always)]
    fn run(mut self, last_ticks: &mut [u64]) -> usize {
        let mut sources = self.pass.seeds.sources();
        let mut tick = 0;
        let mut visits = 0;
        loop {
            let next_tick = match sources.first() {
                _ if self.queue_len > 0 => tick + 1,
                Some(source) => source.start(),
                None => break,
            };
            if next_tick > self.settings.until {
                break;
            }
            let was_active = std::mem::replace(&mut self.active, Lanes::NONE);
            self.front_len = 0;
            if sources.first().is_some_and(|source| source.start() == next_tick) {
                let due = take_due(&mut sources, self.queue, &mut self.queue_len);
                self.visit_sources(due);
            }
            for index in 0..self.queue_len {
                let cell = self.queue[index] as usize;
                self.settle(cell, self.arrivals(cell));
            }
            visits += self.queue_len;
            self.store_gains();
            let ended = was_active & !self.active;
            if ended.any() {
                set_last_tick(ended, tick, last_ticks);
            }
            tick = next_tick;
        }
        set_last_tick(self.active, tick, last_ticks);
        visits
    }

    /// A source counts as one more arrival on its cell, so it can tie with those from the
    /// neighbours.
    #[inline(always)]
    fn visit_sources(&mut self, due: &[LaneSeed]) {
        for on_cell in due.chunk_by(|a, b| a.seed.cell == b.seed.cell) {
            let cell = on_cell[0].seed.cell as usize;
            let mut arrivals = self.arrivals(cell);
            for source in on_cell {
                let plane = source.plane(self.pass.palette);
                arrivals[plane] = arrivals[plane] | source.lanes;
            }
            self.settle(cell, arrivals);
        }
    }

    /// For each colour, the lanes in which a neighbour passes it on.
    #[inline(always)]
    fn arrivals(&self, cell: usize) -> [Lanes; C] {
        let mut arrivals = [Lanes::NONE; C];
        self.settings.layout.for_each_arc(
            cell,
            #[inline(always)]
            |_, neighbor| {
                for (lanes, &passed_on) in arrivals.iter_mut().zip(&self.colors[neighbor]) {
                    *lanes = *lanes | passed_on.0;
                }
            },
        );
        arrivals
    }

    #[inline(always)]
    fn settle(&mut self, cell: usize, mut colors: [Lanes; C]) {
        let settled = self.settled[cell].0;
        let free = self.in_use & !settled;
        let reached = self.apply_tie_rule(&mut colors, free);
        self.is_idle[cell] = (free ^ reached).any();
        if !reached.any() {
            return;
        }
        self.settled[cell].0 = settled | reached;
        for (gain, lanes) in self.gains[self.front_len].iter_mut().zip(colors) {
            gain.0 = lanes;
        }
        self.front[self.front_len] = to_u32(cell);
        self.front_len += 1;
        if self.settings.scope.counts(cell) {
            self.active = self.active | reached;
        }
    }

    /// Turns the arriving `colors` into those that the cell passes on, and returns the lanes that
    /// are settled now.
    #[inline(always)]
    fn apply_tie_rule(&self, colors: &mut [Lanes; C], free: Lanes) -> Lanes {
        let mut reached = Lanes::NONE;
        if C == 1 || self.rule == TieRule::Priority {
            for lanes in colors {
                *lanes = *lanes & free & !reached;
                reached = reached | *lanes;
            }
            return reached;
        }
        let mut tied = Lanes::NONE;
        for &lanes in &*colors {
            tied = tied | (reached & lanes);
            reached = reached | lanes;
        }
        // A shared tie passes every colour on, so whatever it reaches is tied in turn.
        let shared = if self.rule == TieRule::Share { tied & free } else { Lanes::NONE };
        for lanes in colors {
            *lanes = (*lanes & free & !tied) | shared;
        }
        reached & free
    }

    /// Stores the gains of this tick, and queues the neighbours that still have a free lane.
    #[inline(always)]
    fn store_gains(&mut self) {
        let mut queue_len = 0;
        for (&cell, gains) in self.front[..self.front_len].iter().zip(&*self.gains) {
            let cell = cell as usize;
            for (lanes, &gain) in self.colors[cell].iter_mut().zip(gains) {
                lanes.0 = lanes.0 | gain.0;
            }
            // Write every neighbour, and advance the end only for an idle one. A branch would be
            // mispredicted.
            self.settings.layout.for_each_arc(
                cell,
                #[inline(always)]
                |_, neighbor| {
                    self.queue[queue_len] = to_u32(neighbor);
                    queue_len += usize::from(std::mem::take(&mut self.is_idle[neighbor]));
                },
            );
        }
        self.queue_len = queue_len;
    }
}

/// Splits off the `sources` that start first. Their cells leave the queue, since a cell gets one
/// visit in a tick.
#[inline(never)]
fn take_due<'a>(
    sources: &mut &'a [LaneSeed],
    queue: &mut [u32],
    queue_len: &mut usize,
) -> &'a [LaneSeed] {
    let start = sources[0].start();
    let (due, later) = sources.split_at(sources.partition_point(|source| source.start() == start));
    *sources = later;
    for index in 0..std::mem::take(queue_len) {
        let cell = queue[index];
        queue[*queue_len] = cell;
        *queue_len +=
            usize::from(due.binary_search_by_key(&cell, |source| source.seed.cell).is_err());
    }
    due
}

/// A lane that becomes active again, through a later source, is set again.
#[inline(never)]
fn set_last_tick(lanes: Lanes, tick: u64, last_ticks: &mut [u64]) {
    lanes.for_each_lane(|lane| last_ticks[lane] = tick);
}
