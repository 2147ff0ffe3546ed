//! Contested cells where a tie stops, and so delays what lies behind it. They are simulated alone, fed by
//! their uncontested neighbours, with one lane for each list of the group.
//!
//! A lane's colour is its rank in the palette, in binary: one word for each bit. Two arrivals then tie
//! in the lanes where any of their words differ.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::atlas::Site;
use super::binder::Binder;
use super::bits::{has, ones};
use super::colorings::{Colorings, MOST_COLORINGS};
use super::key::Key;
use super::stack::Stack;
use super::tally::{Tally, Word, any};
use crate::space::narrow;
use crate::spread::agenda::{Agenda, Arrival};
use crate::spread::clock::Moment;
use crate::spread::seed::Role;
use crate::spread::settings::Settings;
use crate::spread::sweep::words::Limbs;

const NONE: Word = Limbs([0; _]);

/// What arrives at a cell, in `P` bits of colour.
#[derive(Clone, Copy, Debug)]
struct Front<const P: usize> {
    lanes: Word,
    color: [Word; P],
}

#[derive(Clone, Copy, Debug)]
struct Cell<const P: usize> {
    slot: usize,
    /// When an uncontested neighbour settles all lanes that are left. Nothing later matters.
    deadline: Moment,
    settled: Word,
    /// What has arrived at this moment, and where it disagrees.
    arriving: Front<P>,
    tied: Word,
}

#[derive(Clone, Debug)]
pub(super) struct Contest<const P: usize> {
    cells: Vec<Cell<P>>,
    /// For each block, the contested cells in the blocks before it.
    before: Vec<u32>,
    /// For each block, the bits of the level whose territory holds each cell.
    owners: Vec<[u64; 6]>,
    /// The first are those of the sites, by place.
    fronts: Vec<Front<P>>,
    reached: Vec<usize>,
    agenda: Agenda,
}

pub(super) struct Field<'a, K> {
    pub contested: &'a [u64],
    pub sites: &'a [Site],
    pub colorings: &'a Colorings,
    pub stack: &'a Stack<K>,
    pub binder: &'a Binder<K>,
}

impl<const P: usize> Contest<P> {
    /// The most that it takes for each contested cell that has so many neighbours.
    pub fn bytes_each(degree: usize) -> usize {
        2 * (size_of::<Cell<P>>() + 2 * size_of::<Front<P>>() + degree * size_of::<Arrival>())
    }

    pub fn new() -> Self {
        Self {
            cells: Vec::new(),
            before: Vec::new(),
            owners: Vec::new(),
            fronts: Vec::new(),
            reached: Vec::new(),
            agenda: Agenda::new(),
        }
    }

    /// Returns how often a cell settled some of its lanes.
    #[inline(always)]
    pub fn run<K: Key>(&mut self, field: &Field<'_, K>, tally: &mut Tally<'_>) -> usize {
        self.agenda.restart(std::iter::empty());
        self.paint(field.colorings);
        self.survey(field);
        self.feed(field);
        self.fire(field);
        let (settings, mut events) = (&field.binder.atlas.settings, 0);
        let Self { cells, fronts, reached, agenda, before, .. } = self;
        while let Some(now) = agenda.advance(
            settings.until,
            #[inline(always)]
            |(cell, front)| {
                if cells[cell as usize].receive(&fronts[front as usize]) {
                    reached.push(cell as usize);
                }
            },
        ) {
            events += reached.len();
            while let Some(cell) = reached.pop() {
                let Cell { slot, arriving, tied, .. } = cells[cell];
                let passed_on = Front { lanes: arriving.lanes & !tied, ..arriving };
                cells[cell].close();
                tally.add(slot, now.tick, arriving.lanes, passed_on.lanes, &passed_on.color);
                let (front, mut is_sent) = (narrow(fronts.len()), false);
                settings.layout.for_each_arc(
                    slot,
                    #[inline(always)]
                    |arc, to| {
                        if has(field.contested, to)
                            && let Some(ticks) = settings.ticks_of(arc, to)
                        {
                            let (moment, next) =
                                (now.after(ticks), number(field.contested, before, to));
                            let Cell { deadline, settled, .. } = &cells[next as usize];
                            if moment <= *deadline && any(passed_on.lanes & !*settled) {
                                agenda.send(Arrival { moment, cargo: (next, front) });
                                is_sent = true;
                            }
                        }
                    },
                );
                if is_sent {
                    fronts.push(passed_on);
                }
            }
        }
        events
    }

    #[inline(always)]
    fn paint(&mut self, colorings: &Colorings) {
        let lanes = Limbs(std::array::from_fn(|limb| {
            u64::MAX.unbounded_shr(narrow((64 * (limb + 1)).saturating_sub(colorings.len())))
        }));
        self.fronts.clear();
        for ranks in &colorings.ranks[..colorings.places] {
            let mut color = [NONE; P];
            for (bit, word) in color.iter_mut().enumerate() {
                *word = bit_of_each(ranks, colorings.len(), bit);
            }
            self.fronts.push(Front { lanes, color });
        }
    }

    /// Numbers the contested cells, and notes who holds the others.
    #[inline(always)]
    fn survey<K: Key>(&mut self, field: &Field<'_, K>) {
        self.before.clear();
        let mut count = 0;
        for word in field.contested {
            self.before.push(count);
            count += word.count_ones();
        }
        self.owners.clear();
        self.owners.resize(field.contested.len(), [0; _]);
        for (level, territory) in field.stack.territories().iter().enumerate() {
            for bit in ones(level as u64) {
                for (owner, word) in self.owners[territory.first..].iter_mut().zip(&territory.words)
                {
                    owner[bit] |= word;
                }
            }
        }
    }

    /// Sends each contested cell the first arrivals from its uncontested neighbours.
    #[inline(always)]
    fn feed<K: Key>(&mut self, field: &Field<'_, K>) {
        let Field { contested, stack, binder, .. } = *field;
        let (atlas, reach) = (&*binder.atlas, stack.reach(binder));
        self.cells.clear();
        for (block, &word) in contested.iter().enumerate() {
            for slot in ones(word).map(|place| 64 * block + place) {
                let (mut deadline, mut first) = (Moment::NEVER, 0_u64);
                atlas.settings.layout.for_each_arc(
                    slot,
                    #[inline(always)]
                    |_, from| {
                        if has(reach, from)
                            && !has(contested, from)
                            && let Some(ticks) = atlas.settings.ticks(from, slot)
                        {
                            let level = owner(&self.owners[from / 64], from % 64);
                            let key = binder.map(stack.numbers[level]).keys[from / 64][from % 64];
                            let moment = atlas.packing.unpack(key.into()).after(ticks);
                            if moment < deadline {
                                (deadline, first) = (moment, 0);
                            }
                            first |= u64::from(moment == deadline) << level;
                        }
                    },
                );
                for level in ones(first) {
                    let cargo = (narrow(self.cells.len()), narrow(stack.places[level]));
                    self.agenda.send(Arrival { moment: deadline, cargo });
                }
                let arriving = Front { lanes: NONE, color: [NONE; P] };
                self.cells.push(Cell { slot, deadline, settled: NONE, arriving, tied: NONE });
            }
        }
    }

    /// Sends the sources that lie on contested cells.
    #[inline(always)]
    fn fire<K: Key>(&mut self, field: &Field<'_, K>) {
        let atlas = &*field.binder.atlas;
        let Settings { common, .. } = &atlas.settings;
        let mut send = |slot: u32, start: u32, place: usize| {
            if has(field.contested, slot as usize) {
                let cargo = (number(field.contested, &self.before, slot as usize), narrow(place));
                self.agenda.send(Arrival { moment: Moment::at(start), cargo });
            }
        };
        for seed in common.iter() {
            if let Role::Source { start, color } = seed.role {
                send(seed.cell, start, atlas.common_colors.partition_point(|&other| other < color));
            }
        }
        for (place, site) in field.sites.iter().enumerate().filter(|(_, site)| !site.is_common()) {
            send(site.slot, site.start, place);
        }
    }
}

impl<const P: usize> Cell<P> {
    /// Tells whether these are the first lanes to arrive at this moment.
    #[inline(always)]
    fn receive(&mut self, front: &Front<P>) -> bool {
        let (before, fresh) = (self.arriving.lanes, front.lanes & !self.settled);
        let mut differ = NONE;
        for (held, &brought) in self.arriving.color.iter_mut().zip(&front.color) {
            differ = differ | (*held ^ brought);
            *held = (*held & before) | (brought & !before);
        }
        self.tied = self.tied | (differ & before & fresh);
        self.arriving.lanes = before | fresh;
        any(fresh) && !any(before)
    }

    #[inline(always)]
    fn close(&mut self) {
        self.settled = self.settled | self.arriving.lanes;
        (self.arriving.lanes, self.tied) = (NONE, NONE);
    }
}

/// The place of a contested slot among all of them.
#[inline(always)]
fn number(contested: &[u64], before: &[u32], slot: usize) -> u32 {
    before[slot / 64] + (contested[slot / 64] & ((1 << (slot % 64)) - 1)).count_ones()
}

#[inline(always)]
fn owner(bits: &[u64; 6], place: usize) -> usize {
    let mut level = 0;
    for (bit, word) in bits.iter().enumerate() {
        level |= usize::from(word >> place & 1 != 0) << bit;
    }
    level
}

/// One bit of each of the first `len` ranks.
#[inline(always)]
fn bit_of_each(ranks: &[u8; MOST_COLORINGS], len: usize, bit: usize) -> Word {
    let mut word = NONE;
    for (index, &eight) in ranks.as_chunks().0[..len.div_ceil(8)].iter().enumerate() {
        // The product moves the lowest bit of each byte into the top byte, and no two carries meet.
        let spread = u64::from_le_bytes(eight) >> bit & 0x0101_0101_0101_0101;
        word.0[index / 8] |= (spread.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (index % 8 * 8);
    }
    word
}
