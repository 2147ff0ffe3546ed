//! Contested cells where a tie stops, and so delays what lies behind it. They are simulated alone, fed by
//! their uncontested neighbours, with one lane for each list of the group.
//!
//! A lane's colour is its rank in the palette, in binary: one word for each bit. Two arrivals then tie
//! in the lanes where any of their words differ.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::atlas::{Atlas, Site};
use super::bits::ones;
use super::colorings::Colorings;
use super::key::{Key, pack_flags};
use super::stack::Stack;
use super::steps::{Plain, Steps};
use super::tally::{self, Event, Front, NONE, Word, any};
use super::totals::Totals;
use crate::space::narrow;
use crate::spread::agenda::{Agenda, Arrival};
use crate::spread::clock::Moment;
use crate::spread::layout::Layout;
use crate::spread::seed::Role;
use crate::spread::sweep::words::Limbs;

const UNCONTESTED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Cell {
    slot: usize,
    /// The key at which an uncontested neighbour settles all lanes that are left. Nothing later matters.
    deadline: u64,
    /// Its latest event, and the lanes of those before.
    event: usize,
    settled: Word,
}

#[derive(Clone, Debug)]
pub(super) struct Contest<const P: usize> {
    cells: Vec<Cell>,
    /// For each slot, its place in `cells`, or `UNCONTESTED`.
    numbers: Vec<u32>,
    /// For each block, the bits of the place of the site whose territory holds each cell.
    owners: Vec<[u64; 6]>,
    /// An arrival names the event that it comes from. The first stand for the sites, by place.
    events: Vec<Event<P>>,
    agenda: Agenda,
}

pub(super) struct Field<'a, K> {
    pub contested: &'a [u64],
    pub sites: &'a [Site],
    pub colorings: &'a Colorings,
    /// Its keys leave out the contested cells.
    pub stack: &'a Stack<K>,
    pub atlas: &'a Atlas<K>,
}

impl<const P: usize> Contest<P> {
    /// What it takes for each contested cell with so many neighbours, and room to grow.
    pub fn bytes_each(degree: usize) -> usize {
        2 * (size_of::<Cell>() + 2 * size_of::<Event<P>>() + 2 * degree * size_of::<Arrival>())
    }

    pub fn new() -> Self {
        let (cells, numbers, owners, events) = Default::default();
        Self { cells, numbers, owners, events, agenda: Agenda::new() }
    }

    /// Adds the contested cells to `totals`, and returns how often one settled some of its lanes.
    #[inline(always)]
    pub fn run<K: Key>(&mut self, field: &Field<'_, K>, totals: &mut Totals) -> usize {
        self.agenda.restart(std::iter::empty());
        self.paint(field.colorings);
        self.find_owners(field);
        match (&field.atlas.settings.layout, &field.atlas.settings.costs) {
            (&Layout::Padded(padded), None) => self.simulate(field, &Plain(padded)),
            _ => self.simulate(field, &field.atlas.settings),
        }
        let (first, colors) = (field.sites.len(), field.colorings.palette.len());
        tally::add_up(&mut self.events, first, colors, &field.atlas.scales, totals);
        self.events.len()
    }

    #[inline(always)]
    fn paint(&mut self, colorings: &Colorings) {
        let lanes = Limbs(std::array::from_fn(|limb| {
            u64::MAX.unbounded_shr(narrow((64 * (limb + 1)).saturating_sub(colorings.len())))
        }));
        self.events.clear();
        for ranks in &colorings.ranks[..colorings.places] {
            let mut color = [NONE; P];
            for (bit, word) in color.iter_mut().enumerate() {
                let limbs = &ranks.as_chunks().0[..colorings.len().div_ceil(64)];
                for (limb, ranks) in word.0.iter_mut().zip(limbs) {
                    *limb = pack_flags(ranks, bit);
                }
            }
            self.events.push(Event {
                slot: 0,
                tick: 0,
                settled: NONE,
                held: Front { lanes, color },
            });
        }
    }

    #[inline(always)]
    fn find_owners<K: Key>(&mut self, field: &Field<'_, K>) {
        self.owners.clear();
        self.owners.resize(field.contested.len(), [0; _]);
        for (territory, &place) in field.stack.territories().iter().zip(&field.stack.places) {
            for bit in ones(place as u64) {
                for (owner, word) in
                    self.owners.iter_mut().skip(territory.first).zip(&territory.words)
                {
                    owner[bit] |= word;
                }
            }
        }
    }

    #[inline(always)]
    fn simulate<K: Key>(&mut self, field: &Field<'_, K>, steps: &impl Steps) {
        self.feed(field, steps);
        self.fire(field);
        let Atlas { settings, packing, .. } = field.atlas;
        let Self { cells, events, agenda, numbers, .. } = self;
        let (cells, numbers) = (cells.as_mut_slice(), numbers.as_mut_slice());
        let mut first = events.len();
        while let Some(now) = agenda.advance(
            settings.until,
            packing.free_bits > 0,
            #[inline(always)]
            |(cell, from)| cells[cell as usize].receive(from as usize, events, first),
        ) {
            for (from, event) in (narrow(first)..).zip(&mut events[first..]) {
                event.tick = now.tick;
                steps.out_of(
                    event.slot,
                    #[inline(always)]
                    |to, ticks| {
                        let moment = now.after(ticks);
                        if let Some(cell) = cells.get(numbers[to] as usize)
                            && packing.pack_roughly(moment) <= cell.deadline
                            && any(event.held.lanes & !cell.settled)
                        {
                            agenda.send(Arrival { moment, cargo: (numbers[to], from) });
                        }
                    },
                );
            }
            first = events.len();
        }
        for cell in cells {
            numbers[cell.slot] = UNCONTESTED;
        }
    }

    /// Numbers the contested cells, and sends each the first arrivals from its uncontested neighbours.
    #[inline(always)]
    fn feed<K: Key>(&mut self, field: &Field<'_, K>, steps: &impl Steps) {
        let (keys, packing) = (field.stack.keys().as_flattened(), field.atlas.packing);
        self.numbers.resize(keys.len(), UNCONTESTED);
        self.cells.clear();
        for (block, &word) in field.contested.iter().enumerate() {
            for slot in ones(word).map(|place| 64 * block + place) {
                let (number, mut deadline) = (narrow(self.cells.len()), u64::MAX);
                steps.toward(
                    slot,
                    #[inline(always)]
                    |from, ticks| deadline = deadline.min(packing.after(keys[from], ticks)),
                );
                self.numbers[slot] = number;
                self.cells.push(Cell { slot, deadline, event: 0, settled: NONE });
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
                for place in ones(places) {
                    let (moment, cargo) = (packing.unpack(deadline), (number, narrow(place)));
                    self.agenda.send(Arrival { moment, cargo });
                }
            }
        }
    }

    /// Sends the sources that lie on contested cells.
    #[inline(always)]
    fn fire<K: Key>(&mut self, field: &Field<'_, K>) {
        let mut send = |slot: u32, start: u32, place: usize| {
            let cargo = (self.numbers[slot as usize], narrow(place));
            if cargo.0 != UNCONTESTED {
                self.agenda.send(Arrival { moment: Moment::at(start), cargo });
            }
        };
        for seed in field.atlas.settings.common.iter() {
            if let Role::Source { start, color } = seed.role {
                send(
                    seed.cell,
                    start,
                    field.atlas.common_colors.partition_point(|&other| other < color),
                );
            }
        }
        for (place, site) in field.sites.iter().enumerate().filter(|(_, site)| !site.is_common()) {
            send(site.slot, site.start, place);
        }
    }
}

impl Cell {
    /// Takes what the event `from` passes on. Those of this moment start at `first`.
    #[inline(always)]
    fn receive<const P: usize>(&mut self, from: usize, events: &mut Vec<Event<P>>, first: usize) {
        let brought = events[from].held;
        let fresh = brought.lanes & !self.settled;
        if self.event >= first {
            let Event { settled, held, .. } = &mut events[self.event];
            let mut differ = NONE;
            for (own, &other) in held.color.iter_mut().zip(&brought.color) {
                differ = differ | (*own ^ other);
                *own = (*own & *settled) | (other & !*settled);
            }
            held.lanes = (held.lanes & !(differ & brought.lanes)) | fresh;
            *settled = *settled | fresh;
        } else if any(fresh) {
            self.event = events.len();
            events.push(Event {
                slot: self.slot,
                tick: 0,
                settled: fresh,
                held: Front { lanes: fresh, ..brought },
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
