//! Settles the equidistant cells where a tie stops, and so delays the cells behind it.
//!
//! The search is run on those cells alone, for all lists of the group at once, with one bit (a
//! *lane*) for each list. It starts from their neighbours in the regions, whose times and colours
//! the maps give. It is Dijkstra's method, in which a cell may be settled several times, each time
//! in other lanes.
//!
//! A colour id is stored in binary, with two words for each bit: the lanes in which it is 0, and
//! those in which it is 1. Arrivals then merge by OR, and tie in the lanes that are in both words.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::cache::DistanceCache;
use super::colorings::{Colorings, MOST_COLORINGS};
use super::key::{Key, TIED};
use super::totals::GroupTotals;
use super::voronoi::VoronoiStack;
use crate::space::Padded;
use crate::spread::seed::SeedKind;
use crate::spread::single::{Arcs, Layout};
use crate::spread::sweep::batch::Site;
use crate::spread::sweep::lane_bits::{LaneBits, count_lanes};
use crate::util::{BucketQueue, pack_flags, set_bits, to_u32};

const NOT_SIMULATED: u32 = u32::MAX;

/// A bit for each list of a group.
type Lanes = LaneBits<{ MOST_COLORINGS / 64 }>;

/// Some lanes, each with a colour id of `BITS` bits.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Colors<const BITS: usize>([[Lanes; 2]; BITS]);

impl<const BITS: usize> Colors<BITS> {
    #[inline(always)]
    fn lanes(&self) -> Lanes {
        self.0[0][0] | self.0[0][1]
    }

    #[inline(always)]
    fn merge(&mut self, other: &Self) {
        for (own, &other) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *own = *own | other;
        }
    }

    /// Keeps those of the `lanes` that are not tied, and returns them.
    #[inline(always)]
    fn keep_untied(&mut self, mut lanes: Lanes) -> Lanes {
        for &[zeros, ones] in &self.0 {
            lanes = lanes & (zeros ^ ones);
        }
        for word in self.0.as_flattened_mut() {
            *word = *word & lanes;
        }
        lanes
    }

    #[inline(always)]
    fn with_color(&self, id: usize) -> Lanes {
        (0..BITS).fold(!Lanes::NONE, |lanes, bit| lanes & self.0[bit][id >> bit & 1])
    }
}

#[derive(Clone, Copy, Debug)]
struct EquidistantCell {
    /// The lanes in which it is not settled yet.
    free: Lanes,
    slot: u32,
    /// The index of its last settlement.
    last_settlement: u32,
}

/// A cell is settled at one time in some of the lanes.
#[derive(Clone, Copy, Debug)]
struct Settlement<const BITS: usize> {
    /// All that arrives at that time, and afterwards only the settled lanes that are not tied.
    colors: Colors<BITS>,
    settled: Lanes,
    slot: usize,
    tick: u64,
}

/// The colours of a settlement arrive at a cell. Both are given by their indices.
#[derive(Clone, Copy, Debug)]
struct Message {
    settlement: u32,
    cell: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct TieSimulation<const BITS: usize> {
    cells: Vec<EquidistantCell>,
    /// For each slot, its index in `cells`, or `NOT_SIMULATED`.
    index_by_slot: Vec<u32>,
    /// The settlements in order of time, after one that stands for each level's site.
    settlements: Vec<Settlement<BITS>>,
    queue: BucketQueue<Message>,
}

impl<const BITS: usize> TieSimulation<BITS> {
    /// The memory for so many equidistant `cells`, with the spare capacity of the vectors.
    pub fn bytes(cells: usize, layout: &Layout) -> usize {
        let degree = layout.arcs().div_ceil(layout.slots());
        let each_cell = size_of::<EquidistantCell>()
            + 2 * size_of::<Settlement<BITS>>()
            + 2 * degree * size_of::<(u64, Message)>();
        2 * cells * each_cell + 8 * layout.slots()
    }

    /// Adds the equidistant `slots` to `totals`, and returns the number of settlements.
    pub fn run<K: Key>(
        &mut self,
        slots: &[u32],
        stack: &VoronoiStack<K>,
        colorings: &Colorings,
        totals: &mut GroupTotals,
    ) -> usize {
        let cache = &*stack.cache;
        self.settle_sites(colorings, &stack.positions);
        self.list_cells(slots, Lanes::first(colorings.len()), 64 * cache.blocks());
        self.send_sources(&stack.sites, cache);
        let keys = stack.keys();
        match (&cache.settings.layout, &cache.settings.costs) {
            // Two colours on a plain board are the common case, and get loops of their own.
            (&Layout::Padded(padded), None) if BITS == 1 => self.spread(keys, cache, &padded),
            _ => self.spread(keys, cache, cache),
        }
        self.queue.clear(drop);
        for &slot in slots {
            self.index_by_slot[slot as usize] = NOT_SIMULATED;
        }
        let (count, sites, scope) =
            (self.settlements.len(), colorings.sites, &cache.settings.scope);
        if scope.counted.is_some() {
            self.settlements.extract_if(sites.., |it| !scope.counts(it.slot)).for_each(drop);
        }
        add_up(&self.settlements[sites..], cache, totals);
        count
    }

    fn settle_sites(&mut self, colorings: &Colorings, positions: &[usize]) {
        self.settlements.clear();
        for &position in positions {
            let ids = &colorings.color_ids[position].as_chunks().0[..colorings.len().div_ceil(64)];
            let colors = Colors(std::array::from_fn(|bit| {
                let mut ones = Lanes::NONE;
                ones.0.iter_mut().zip(ids).for_each(|(limb, ids)| *limb = pack_flags(ids, bit));
                [!ones, ones]
            }));
            self.settlements.push(Settlement { colors, settled: Lanes::NONE, slot: 0, tick: 0 });
        }
    }

    fn list_cells(&mut self, slots: &[u32], free: Lanes, slot_count: usize) {
        self.cells.clear();
        self.cells.extend(slots.iter().map(|&slot| EquidistantCell {
            free,
            slot,
            last_settlement: 0,
        }));
        self.index_by_slot.resize(slot_count, NOT_SIMULATED);
        for (&slot, index) in slots.iter().zip(0..) {
            self.index_by_slot[slot as usize] = index;
        }
    }

    /// Sends the sources that lie on equidistant cells.
    fn send_sources(&mut self, sites: &[Site], cache: &DistanceCache) {
        let mut send = |slot: u32, start: u32, settlement| {
            let (cell, time) =
                (self.index_by_slot[slot as usize], cache.packing.time_at(start.into()));
            if cell != NOT_SIMULATED {
                self.queue.push(time, time, Message { settlement, cell });
            }
        };
        for (site, level) in sites.iter().zip(0..) {
            let Some(index) = site.common_index() else {
                send(site.slot, site.start, level);
                continue;
            };
            for seed in cache.settings.common.iter() {
                if let SeedKind::Source { start, color } = seed.kind
                    && color == cache.common_colors[index]
                {
                    send(seed.cell, start, level);
                }
            }
        }
    }

    /// Sends each cell the earliest arrivals from its neighbours in the regions, and spreads them.
    /// They come in every lane, so no later one matters.
    fn spread<K: Key>(&mut self, keys: &[K], cache: &DistanceCache, steps: &impl Steps) {
        for (own, cell) in self.cells.iter().zip(0..) {
            let mut earliest = u64::MAX;
            let mut levels = 0_u64;
            steps.toward(
                own.slot as usize,
                #[inline(always)]
                |from, duration| {
                    let (time, tag) = (keys[from].time().into(), keys[from].tag());
                    if tag & TIED == 0 && time + duration <= earliest {
                        levels =
                            if time + duration < earliest { 0 } else { levels } | 1 << (tag % TIED);
                        earliest = time + duration;
                    }
                },
            );
            for level in set_bits(levels) {
                self.queue.push(earliest, earliest, Message { settlement: to_u32(level), cell });
            }
        }
        self.propagate(cache, steps);
    }

    /// This is not inlined, so that it is compiled once and not for each type of key.
    #[inline(never)]
    fn propagate(&mut self, cache: &DistanceCache, steps: &impl Steps) {
        cache.instructions.vectorize(
            #[inline(always)]
            || loop {
                let tick = cache.packing.tick_at(self.queue.now());
                if tick > cache.settings.until {
                    break;
                }
                let first_new = self.settlements.len();
                self.receive(tick);
                self.settle(first_new, steps);
                if !self.queue.advance() {
                    break;
                }
            },
        );
    }

    /// Gathers the arrivals of the present time into one new settlement for each cell.
    #[inline(always)]
    fn receive(&mut self, tick: u64) {
        let Self { cells, settlements, queue, .. } = self;
        let first_new = to_u32(settlements.len());
        for message in queue.due().drain(..) {
            let cell = &mut cells[message.cell as usize];
            let colors = settlements[message.settlement as usize].colors;
            if cell.last_settlement >= first_new {
                settlements[cell.last_settlement as usize].colors.merge(&colors);
            } else if (colors.lanes() & cell.free).any() {
                cell.last_settlement = to_u32(settlements.len());
                let (settled, slot) = (Lanes::NONE, cell.slot as usize);
                settlements.push(Settlement { colors, settled, slot, tick });
            }
        }
    }

    /// Settles the free lanes of the settlements from `first_new` on, and passes their colours on.
    #[inline(always)]
    fn settle(&mut self, first_new: usize, steps: &impl Steps) {
        let (cells, index_by_slot) = (self.cells.as_mut_slice(), self.index_by_slot.as_slice());
        let now = self.queue.now();
        for (new, settlement) in self.settlements[first_new..].iter_mut().zip(to_u32(first_new)..) {
            let free = &mut cells[index_by_slot[new.slot] as usize].free;
            new.settled = new.colors.lanes() & *free;
            *free = *free ^ new.settled;
            let untied = new.colors.keep_untied(new.settled);
            steps.out_of(
                new.slot,
                #[inline(always)]
                |to, duration| {
                    let cell = index_by_slot[to];
                    if cells.get(cell as usize).is_some_and(|next| (untied & next.free).any()) {
                        self.queue.push(duration, now + duration, Message { settlement, cell });
                    }
                },
            );
        }
    }
}

/// Each method calls `visit` with the other slot and the duration of each step that is allowed.
trait Steps {
    fn out_of(&self, slot: usize, visit: impl FnMut(usize, u64));

    #[inline(always)]
    fn toward(&self, slot: usize, visit: impl FnMut(usize, u64)) {
        self.out_of(slot, visit);
    }
}

impl Steps for Padded {
    #[inline(always)]
    fn out_of(&self, slot: usize, mut visit: impl FnMut(usize, u64)) {
        self.for_each_arc(
            slot,
            #[inline(always)]
            |_, to| visit(to, 1),
        );
    }
}

impl Steps for DistanceCache {
    #[inline(always)]
    fn out_of(&self, slot: usize, mut visit: impl FnMut(usize, u64)) {
        self.settings.layout.for_each_arc(
            slot,
            #[inline(always)]
            |arc, to| {
                if let Some(ticks) = self.settings.ticks_of(arc, to) {
                    visit(to, self.packing.duration(ticks));
                }
            },
        );
    }

    #[inline(always)]
    fn toward(&self, slot: usize, mut visit: impl FnMut(usize, u64)) {
        self.settings
            .for_each_step_into(slot, |from, ticks| visit(from, self.packing.duration(ticks)));
    }
}

/// Adds the `settlements` to the totals of each list. They must be of counted cells, and in order
/// of time.
fn add_up<const BITS: usize>(
    settlements: &[Settlement<BITS>],
    cache: &DistanceCache,
    totals: &mut GroupTotals,
) {
    let lists = totals.lists;
    totals.settled.resize(lists, 0);
    if totals.only_ties {
        let tied =
            settlements.iter().map(|settlement| settlement.settled ^ settlement.colors.lanes());
        return count_lanes(cache.instructions, tied, &mut totals.settled);
    }
    let settled = settlements.iter().map(|settlement| settlement.settled);
    count_lanes(cache.instructions, settled, &mut totals.settled);
    for (id, cells) in totals.cells.chunks_mut(lists).enumerate() {
        let lanes = settlements.iter().map(|settlement| settlement.colors.with_color(id));
        count_lanes(cache.instructions, lanes, cells);
    }

    let last_in_regions = totals.base.last_tick;
    let mut done = Lanes::NONE;
    for settlement in settlements.iter().rev().take_while(|late| Some(late.tick) > last_in_regions)
    {
        totals.last_ticks.resize(lists, None);
        (settlement.settled & !done)
            .for_each_lane(|lane| totals.last_ticks[lane] = Some(settlement.tick));
        done = done | settlement.settled;
    }

    if let Some(by_slot) = &cache.settings.scope.weights {
        totals.weighted_times.resize(lists, 0);
        for settlement in settlements {
            let weight = u64::from(by_slot[settlement.slot]);
            let time = u128::from(weight) * u128::from(settlement.tick);
            settlement.settled.for_each_lane(|lane| totals.weighted_times[lane] += time);
            for (id, weights) in totals.weights.chunks_mut(lists).enumerate() {
                settlement.colors.with_color(id).for_each_lane(|lane| weights[lane] += weight);
            }
        }
    }
}
