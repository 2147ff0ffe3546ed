//! Contested cells where a tie stops, and so delays what lies behind it. They are simulated alone, fed by
//! their uncontested neighbours, with one lane for each list of the group.
//!
//! A lane's colour is its rank in the palette, in binary: one word for each bit. Two arrivals then tie
//! in the lanes where any of their words differ.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::cache::{DistanceCache, Site};
use super::colorings::Colorings;
use super::key::{Key, pack_flags};
use super::steps::{Steps, UnitSteps};
use super::tally;
use super::tally::{ColoredLanes, LaneWord, NONE, Settlement, any};
use super::totals::GroupTotals;
use super::voronoi::VoronoiStack;
use crate::spread::seed::SeedKind;
use crate::spread::single::{Arrival, ArrivalTime, Layout, TimingWheel};
use crate::spread::sweep::words::Limbs;
use crate::util::{set_bits, to_u32};

const UNCONTESTED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct ContestedCell {
    slot: usize,
    /// The key at which an uncontested neighbour settles all lanes that are left. Nothing later matters.
    deadline: u64,
    /// Its latest event, and the lanes of those before.
    settlement: usize,
    settled: LaneWord,
}

#[derive(Clone, Debug)]
pub(crate) struct TieSimulation<const P: usize> {
    cells: Vec<ContestedCell>,
    /// For each slot, its place in `cells`, or `UNCONTESTED`.
    numbers: Vec<u32>,
    /// For each block, the bits of the place of the site whose territory holds each cell.
    owners: Vec<[u64; 6]>,
    /// An arrival names the event that it comes from. The first stand for the sites, by place.
    settlements: Vec<Settlement<P>>,
    wheel: TimingWheel,
}

pub(crate) struct TieInput<'a, K> {
    pub contested: &'a [u64],
    pub sites: &'a [Site],
    pub colorings: &'a Colorings,
    /// Its keys leave out the contested cells.
    pub stack: &'a VoronoiStack<K>,
    pub cache: &'a DistanceCache<K>,
}

impl<const P: usize> TieSimulation<P> {
    /// What it takes for each contested cell with so many neighbours, and room to grow.
    pub fn bytes_each(degree: usize) -> usize {
        2 * (size_of::<ContestedCell>()
            + 2 * size_of::<Settlement<P>>()
            + 2 * degree * size_of::<Arrival>())
    }

    pub fn new() -> Self {
        let (cells, numbers, owners, settlements) = Default::default();
        Self { cells, numbers, owners, settlements, wheel: TimingWheel::new() }
    }

    /// Adds the contested cells to `totals`, and returns how often one settled some of its lanes.
    #[inline(always)]
    pub fn run<K: Key>(&mut self, field: &TieInput<'_, K>, totals: &mut GroupTotals) -> usize {
        self.wheel.restart(std::iter::empty());
        self.paint(field.colorings);
        self.find_owners(field);
        match (&field.cache.settings.layout, &field.cache.settings.costs) {
            (&Layout::Padded(padded), None) => self.simulate(field, &UnitSteps(padded)),
            _ => self.simulate(field, &field.cache.settings),
        }
        let first = field.sites.len();
        let colors = field.colorings.palette.len();
        tally::add_up(&mut self.settlements, first, colors, &field.cache.planes, totals);
        self.settlements.len()
    }

    #[inline(always)]
    fn paint(&mut self, colorings: &Colorings) {
        let lanes = Limbs(std::array::from_fn(|limb| {
            u64::MAX.unbounded_shr(to_u32((64 * (limb + 1)).saturating_sub(colorings.len())))
        }));
        self.settlements.clear();
        for ranks in &colorings.ranks[..colorings.places] {
            let mut color = [NONE; P];
            for (bit, word) in color.iter_mut().enumerate() {
                let limbs = &ranks.as_chunks().0[..colorings.len().div_ceil(64)];
                for (limb, ranks) in word.0.iter_mut().zip(limbs) {
                    *limb = pack_flags(ranks, bit);
                }
            }
            self.settlements.push(Settlement {
                slot: 0,
                tick: 0,
                settled: NONE,
                held: ColoredLanes { lanes, color },
            });
        }
    }

    #[inline(always)]
    fn find_owners<K: Key>(&mut self, field: &TieInput<'_, K>) {
        self.owners.clear();
        self.owners.resize(field.contested.len(), [0; _]);
        for (territory, &place) in field.stack.territories().iter().zip(&field.stack.places) {
            for bit in set_bits(place as u64) {
                for (owner, word) in
                    self.owners.iter_mut().skip(territory.first).zip(&territory.words)
                {
                    owner[bit] |= word;
                }
            }
        }
    }

    #[inline(always)]
    fn simulate<K: Key>(&mut self, field: &TieInput<'_, K>, steps: &impl Steps) {
        self.feed(field, steps);
        self.fire(field);
        let DistanceCache { settings, packing, .. } = field.cache;
        let Self { cells, settlements, wheel, numbers, .. } = self;
        let cells = cells.as_mut_slice();
        let numbers = numbers.as_mut_slice();
        let mut first = settlements.len();
        while let Some(now) = wheel.advance(
            settings.until,
            packing.free_bits > 0,
            #[inline(always)]
            |(cell, from)| cells[cell as usize].receive(from as usize, settlements, first),
        ) {
            for (from, settlement) in (to_u32(first)..).zip(&mut settlements[first..]) {
                settlement.tick = now.tick;
                steps.out_of(
                    settlement.slot,
                    #[inline(always)]
                    |to, ticks| {
                        let time = now.after(ticks);
                        if let Some(cell) = cells.get(numbers[to] as usize)
                            && packing.pack_roughly(time) <= cell.deadline
                            && any(settlement.held.lanes & !cell.settled)
                        {
                            wheel.send(Arrival { time, payload: (numbers[to], from) });
                        }
                    },
                );
            }
            first = settlements.len();
        }
        for cell in cells {
            numbers[cell.slot] = UNCONTESTED;
        }
    }

    /// Numbers the contested cells, and sends each the first arrivals from its uncontested neighbours.
    #[inline(always)]
    fn feed<K: Key>(&mut self, field: &TieInput<'_, K>, steps: &impl Steps) {
        let keys = field.stack.keys().as_flattened();
        let packing = field.cache.packing;
        self.numbers.resize(keys.len(), UNCONTESTED);
        self.cells.clear();
        for (block, &word) in field.contested.iter().enumerate() {
            for slot in set_bits(word).map(|place| 64 * block + place) {
                let number = to_u32(self.cells.len());
                let mut deadline = u64::MAX;
                steps.toward(
                    slot,
                    #[inline(always)]
                    |from, ticks| deadline = deadline.min(packing.after(keys[from], ticks)),
                );
                self.numbers[slot] = number;
                self.cells.push(ContestedCell { slot, deadline, settlement: 0, settled: NONE });
                if deadline == u64::MAX {
                    continue;
                }
                let mut places = 0_u64;
                steps.toward(
                    slot,
                    #[inline(always)]
                    |from, ticks| {
                        if packing.after(keys[from], ticks) == deadline {
                            places |= 1 << owner(&self.owners[from / 64], from % 64);
                        }
                    },
                );
                for place in set_bits(places) {
                    let time = packing.unpack(deadline);
                    let payload = (number, to_u32(place));
                    self.wheel.send(Arrival { time, payload });
                }
            }
        }
    }

    /// Sends the sources that lie on contested cells.
    #[inline(always)]
    fn fire<K: Key>(&mut self, field: &TieInput<'_, K>) {
        let mut send = |slot: u32, start: u32, place: usize| {
            let payload = (self.numbers[slot as usize], to_u32(place));
            if payload.0 != UNCONTESTED {
                self.wheel.send(Arrival { time: ArrivalTime::at(start), payload });
            }
        };
        for seed in field.cache.settings.common.iter() {
            if let SeedKind::Source { start, color } = seed.kind {
                send(
                    seed.cell,
                    start,
                    field.cache.common_colors.partition_point(|&other| other < color),
                );
            }
        }
        for (place, site) in field.sites.iter().enumerate().filter(|(_, site)| !site.is_common()) {
            send(site.slot, site.start, place);
        }
    }
}

impl ContestedCell {
    /// Takes what the event `from` passes on. Those of this moment start at `first`.
    #[inline(always)]
    fn receive<const P: usize>(
        &mut self,
        from: usize,
        settlements: &mut Vec<Settlement<P>>,
        first: usize,
    ) {
        let brought = settlements[from].held;
        let fresh = brought.lanes & !self.settled;
        if self.settlement >= first {
            let Settlement { settled, held, .. } = &mut settlements[self.settlement];
            let mut differ = NONE;
            for (own, &other) in held.color.iter_mut().zip(&brought.color) {
                differ = differ | (*own ^ other);
                *own = (*own & *settled) | (other & !*settled);
            }
            held.lanes = (held.lanes & !(differ & brought.lanes)) | fresh;
            *settled = *settled | fresh;
        } else if any(fresh) {
            self.settlement = settlements.len();
            settlements.push(Settlement {
                slot: self.slot,
                tick: 0,
                settled: fresh,
                held: ColoredLanes { lanes: fresh, ..brought },
            });
        }
        self.settled = self.settled | fresh;
    }
}

#[inline(always)]
fn owner(bits: &[u64; 6], place: usize) -> usize {
    let mut owner = 0;
    for (bit, word) in bits.iter().enumerate() {
        owner |= usize::from(word >> place & 1 != 0) << bit;
    }
    owner
}
