//! Settles the equidistant cells where a tie stops, and so delays the cells behind it.
//!
//! The search is run on those cells alone, for all lists of the group at once, with one bit (a
//! *lane*) for each list. It starts from their neighbours in the regions, whose times and colours
//! the maps give. It is Dijkstra's method, in which a cell may be settled several times, each time
//! in other lanes.
//!
//! A lane's colour id is stored in binary, with one word for each bit. Two arrivals then tie in the
//! lanes where any of their words differ.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::colorings::{Colorings, MOST_COLORINGS, MOST_SITES};
use super::key::Key;
use super::tables::SpaceTables;
use super::totals::GroupTotals;
use super::voronoi::VoronoiStack;
use crate::space::Padded;
use crate::spread::seed::SeedKind;
use crate::spread::single::{Arrival, ArrivalTime, Layout, Settings, TimingWheel};
use crate::spread::sweep::batch::Site;
use crate::spread::sweep::lane_bits::{LaneBits, count_lanes};
use crate::util::{pack_flags, set_bits, to_u32};

const NOT_SIMULATED: u32 = u32::MAX;
const POSITION_BITS: usize = MOST_SITES.ilog2() as usize;

#[derive(Clone, Copy, Debug)]
struct EquidistantCell {
    slot: usize,
    /// The key at which a neighbour in a region settles all the lanes that are left. No later
    /// arrival matters.
    deadline: u64,
    /// The index of its last settlement.
    last_settlement: usize,
    /// The lanes of all its settlements.
    settled: Lanes,
}

/// The coloured lanes of a settlement arrive at a cell. Both are given by their indices.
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
    /// For each block, the position of the site whose region holds each cell, bit-sliced.
    owners: Vec<[u64; POSITION_BITS]>,
    /// The settlements in order of time, after one that stands for each site.
    settlements: Vec<Settlement<BITS>>,
    wheel: TimingWheel<Message>,
}

pub(super) struct TieInput<'a, K> {
    pub equidistant: &'a [u64],
    pub sites: &'a [Site],
    pub colorings: &'a Colorings,
    /// The keys of the equidistant cells must have been erased.
    pub stack: &'a VoronoiStack<K>,
    pub tables: &'a SpaceTables,
}

impl<const BITS: usize> TieSimulation<BITS> {
    /// The memory for so many equidistant `cells`, with the spare capacity of the vectors.
    pub fn bytes(cells: usize, layout: &Layout) -> usize {
        let degree = layout.arcs().div_ceil(layout.slots());
        let each_cell = size_of::<EquidistantCell>()
            + 2 * size_of::<Settlement<BITS>>()
            + 2 * degree * size_of::<Arrival<Message>>();
        2 * cells * each_cell + 5 * layout.slots()
    }

    /// Adds the equidistant cells to `totals`, and returns the number of settlements.
    pub fn run<K: Key>(&mut self, input: &TieInput<'_, K>, totals: &mut GroupTotals) -> usize {
        let tables = input.tables;
        self.wheel.clear();
        self.settle_sites(input.colorings);
        self.find_owners(input);
        // Two colours on a plain board are the common case, and the only one that gets loops of its
        // own.
        if const { BITS == 1 }
            && let (&Layout::Padded(padded), None) =
                (&tables.settings.layout, &tables.settings.costs)
        {
            let steps = UnitSteps(padded);
            self.start(input, &steps);
            self.propagate_by_unit_steps(tables, &steps);
        } else {
            self.start(input, &tables.settings);
            self.propagate_by_table(tables);
        }
        let count = self.settlements.len();
        let sites = input.sites.len();
        if !tables.planes.counts_all {
            let is_uncounted =
                |settlement: &mut Settlement<BITS>| !tables.planes.is_counted(settlement.slot);
            self.settlements.extract_if(sites.., is_uncounted).for_each(drop);
        }
        add_up(&self.settlements[sites..], tables, totals);
        count
    }

    fn settle_sites(&mut self, colorings: &Colorings) {
        let lanes = Lanes::first(colorings.len());
        self.settlements.clear();
        for ids in &colorings.color_ids[..colorings.sites] {
            let mut color = [Lanes::NONE; BITS];
            for (bit, word) in color.iter_mut().enumerate() {
                let limbs = &ids.as_chunks().0[..colorings.len().div_ceil(64)];
                for (limb, ids) in word.0.iter_mut().zip(limbs) {
                    *limb = pack_flags(ids, bit);
                }
            }
            let colored = ColoredLanes { lanes, color };
            self.settlements.push(Settlement { slot: 0, tick: 0, settled: Lanes::NONE, colored });
        }
    }

    fn find_owners<K: Key>(&mut self, input: &TieInput<'_, K>) {
        self.owners.clear();
        self.owners.resize(input.equidistant.len(), [0; _]);
        for (region, &position) in input.stack.regions().iter().zip(&input.stack.positions) {
            for bit in set_bits(position as u64) {
                for (owner, word) in self.owners.iter_mut().skip(region.first).zip(&region.words) {
                    owner[bit] |= word;
                }
            }
        }
    }

    /// Lists the equidistant cells, and sends each the earliest arrivals from its neighbours in the
    /// regions.
    fn start<K: Key>(&mut self, input: &TieInput<'_, K>, steps: &impl Steps) {
        let keys = input.stack.keys().as_flattened();
        let packing = input.tables.packing;
        self.index_by_slot.resize(keys.len(), NOT_SIMULATED);
        self.cells.clear();
        for (block, &word) in input.equidistant.iter().enumerate() {
            for slot in set_bits(word).map(|bit| 64 * block + bit) {
                let cell = to_u32(self.cells.len());
                let mut deadline = u64::MAX;
                steps.toward(slot, |from, ticks| {
                    deadline = deadline.min(packing.after(keys[from], ticks));
                });
                self.index_by_slot[slot] = cell;
                self.cells.push(EquidistantCell {
                    slot,
                    deadline,
                    last_settlement: 0,
                    settled: Lanes::NONE,
                });
                if deadline == u64::MAX {
                    continue;
                }
                let mut positions = 0_u64;
                steps.toward(
                    slot,
                    #[inline(always)]
                    |from, ticks| {
                        if packing.after(keys[from], ticks) == deadline {
                            positions |= 1 << owner(&self.owners, from);
                        }
                    },
                );
                for position in set_bits(positions) {
                    self.wheel.insert(
                        packing.unpack(deadline),
                        Message { settlement: to_u32(position), cell },
                    );
                }
            }
        }
        self.send_sources(input.sites, input.tables);
    }

    /// Sends the sources that lie on equidistant cells.
    fn send_sources(&mut self, sites: &[Site], tables: &SpaceTables) {
        let mut send = |site: Site, position: usize| {
            let cell = self.index_by_slot[site.slot as usize];
            if cell != NOT_SIMULATED {
                self.wheel.insert(
                    ArrivalTime::at(site.start),
                    Message { settlement: to_u32(position), cell },
                );
            }
        };
        for seed in tables.settings.common.iter() {
            if let SeedKind::Source { start, color } = seed.kind {
                let position = tables.common_colors.partition_point(|&other| other < color);
                send(Site { slot: seed.cell, start }, position);
            }
        }
        for (position, &site) in sites.iter().enumerate().skip(tables.common_colors.len()) {
            send(site, position);
        }
    }

    /// This is not inlined, so that it is compiled once and not for each type of key.
    #[inline(never)]
    fn propagate_by_unit_steps(&mut self, tables: &SpaceTables, steps: &UnitSteps) {
        tables.instructions.vectorize(
            #[inline(always)]
            || self.propagate(tables, false, steps),
        );
    }

    #[inline(never)]
    fn propagate_by_table(&mut self, tables: &SpaceTables) {
        self.propagate(tables, tables.packing.zero_cost_bits > 0, &tables.settings);
    }

    #[inline(always)]
    fn propagate(&mut self, tables: &SpaceTables, has_free_steps: bool, steps: &impl Steps) {
        let Self { cells, settlements, wheel, index_by_slot, .. } = self;
        let cells = cells.as_mut_slice();
        let index_by_slot = index_by_slot.as_mut_slice();
        // The settlements from this one on are those of the present time.
        let mut first_new = settlements.len();
        while let Some(now) = wheel.advance(
            tables.settings.until,
            has_free_steps,
            #[inline(always)]
            |Message { settlement, cell }| {
                cells[cell as usize].receive(settlement as usize, settlements, first_new);
            },
        ) {
            for (index, settlement) in (to_u32(first_new)..).zip(&mut settlements[first_new..]) {
                settlement.tick = now.tick;
                steps.out_of(
                    settlement.slot,
                    #[inline(always)]
                    |to, ticks| {
                        let time = now.after(ticks);
                        if let Some(cell) = cells.get(index_by_slot[to] as usize)
                            && tables.packing.pack_wrapping(time) <= cell.deadline
                            && (settlement.colored.lanes & !cell.settled).any()
                        {
                            wheel.insert(
                                time,
                                Message { settlement: index, cell: index_by_slot[to] },
                            );
                        }
                    },
                );
            }
            first_new = settlements.len();
        }
        for cell in cells {
            index_by_slot[cell.slot] = NOT_SIMULATED;
        }
    }
}

impl EquidistantCell {
    /// Takes the lanes of the settlement `from`. The settlements of the present time start at
    /// `first_new`.
    #[inline(always)]
    fn receive<const BITS: usize>(
        &mut self,
        from: usize,
        settlements: &mut Vec<Settlement<BITS>>,
        first_new: usize,
    ) {
        let arriving = settlements[from].colored;
        let fresh = arriving.lanes & !self.settled;
        if self.last_settlement >= first_new {
            // Something else has arrived at the same time. Where their colours differ, the cell is
            // tied.
            let Settlement { settled, colored, .. } = &mut settlements[self.last_settlement];
            let mut differ = Lanes::NONE;
            for (own, &other) in colored.color.iter_mut().zip(&arriving.color) {
                differ = differ | (*own ^ other);
                *own = (*own & *settled) | (other & !*settled);
            }
            colored.lanes = (colored.lanes & !(differ & arriving.lanes)) | fresh;
            *settled = *settled | fresh;
        } else if fresh.any() {
            self.last_settlement = settlements.len();
            let colored = ColoredLanes { lanes: fresh, ..arriving };
            settlements.push(Settlement { slot: self.slot, tick: 0, settled: fresh, colored });
        }
        self.settled = self.settled | fresh;
    }
}

/// The position of the site whose region holds `slot`.
#[inline(always)]
fn owner(owners: &[[u64; POSITION_BITS]], slot: usize) -> usize {
    let mut position = 0;
    for (bit, word) in owners[slot / 64].iter().enumerate() {
        position |= usize::from(word >> (slot % 64) & 1 != 0) << bit;
    }
    position
}

/// The steps into and out of an equidistant cell, with their ticks.
trait Steps {
    /// Both call `visit` with the other slot and the ticks of each step that is allowed.
    fn out_of(&self, slot: usize, visit: impl FnMut(usize, u64));
    fn toward(&self, slot: usize, visit: impl FnMut(usize, u64));
}

/// A board with four neighbours and no costs, where nothing needs looking up.
struct UnitSteps(pub Padded);

impl Steps for UnitSteps {
    #[inline(always)]
    fn out_of(&self, slot: usize, mut visit: impl FnMut(usize, u64)) {
        let [up, left, right, down] = self.0.around(slot);
        visit(up, 1);
        visit(left, 1);
        visit(right, 1);
        visit(down, 1);
    }

    #[inline(always)]
    fn toward(&self, slot: usize, visit: impl FnMut(usize, u64)) {
        self.out_of(slot, visit);
    }
}

impl Steps for Settings {
    #[inline(always)]
    fn out_of(&self, slot: usize, mut visit: impl FnMut(usize, u64)) {
        self.layout.for_each_arc(
            slot,
            #[inline(always)]
            |arc, to| {
                if let Some(ticks) = self.ticks_of(arc, to) {
                    visit(to, ticks);
                }
            },
        );
    }

    #[inline(always)]
    fn toward(&self, slot: usize, visit: impl FnMut(usize, u64)) {
        self.for_each_step_into(slot, visit);
    }
}

/// A bit for each list of a group.
pub(super) type Lanes = LaneBits<{ MOST_COLORINGS / 64 }>;

/// Some lanes, each with a colour id of `BITS` bits.
#[derive(Clone, Copy, Debug)]
struct ColoredLanes<const BITS: usize> {
    pub lanes: Lanes,
    /// Bit-sliced: word `i` holds bit `i` of every lane's id.
    pub color: [Lanes; BITS],
}

impl<const BITS: usize> ColoredLanes<BITS> {
    #[inline]
    fn with_color(&self, id: usize) -> Lanes {
        let mut lanes = self.lanes;
        for (bit, &word) in self.color.iter().enumerate() {
            let flip_unless_set = LaneBits([(id as u64 >> bit & 1).wrapping_sub(1); _]);
            lanes = lanes & (word ^ flip_unless_set);
        }
        lanes
    }
}

/// A cell is settled at one time in some of the lanes.
#[derive(Clone, Copy, Debug)]
struct Settlement<const BITS: usize> {
    pub slot: usize,
    pub tick: u64,
    pub settled: Lanes,
    /// Those of the lanes in which it is not tied.
    pub colored: ColoredLanes<BITS>,
}

/// Adds the `settlements` to the totals of each list. They must be of counted cells, and in order
/// of time.
fn add_up<const BITS: usize>(
    settlements: &[Settlement<BITS>],
    tables: &SpaceTables,
    totals: &mut GroupTotals,
) {
    let Some(first) = settlements.first() else { return };
    let stride = totals.stride;
    totals.settled.resize(stride, 0);
    let settled = settlements.iter().map(|settlement| settlement.settled);
    // Mostly every cell is settled in all lanes at once.
    if settled.clone().any(|lanes| (lanes ^ first.settled).any()) {
        count_lanes(tables.instructions, settled, &mut totals.settled);
    } else {
        first.settled.for_each_lane(|lane| totals.settled[lane] = to_u32(settlements.len()));
    }
    for (id, cells) in totals.cells.chunks_mut(stride).enumerate() {
        let lanes = settlements.iter().map(|settlement| settlement.colored.with_color(id));
        count_lanes(tables.instructions, lanes, cells);
    }

    let last_in_regions = totals.base.last_tick;
    let mut done = Lanes::NONE;
    for settlement in settlements.iter().rev().take_while(|late| Some(late.tick) > last_in_regions)
    {
        totals.last_ticks.resize(stride, None);
        (settlement.settled & !done)
            .for_each_lane(|lane| totals.last_ticks[lane] = Some(settlement.tick));
        done = done | settlement.settled;
    }

    if tables.planes.has_weights() {
        totals.weighted_times.resize(stride, 0);
        for settlement in settlements {
            let weight = u64::from(tables.planes.weights.as_flattened()[settlement.slot]);
            let time = u128::from(weight) * u128::from(settlement.tick);
            settlement.settled.for_each_lane(|lane| totals.weighted_times[lane] += time);
            for (id, weights) in totals.weights.chunks_mut(stride).enumerate() {
                settlement.colored.with_color(id).for_each_lane(|lane| weights[lane] += weight);
            }
        }
    }
}
