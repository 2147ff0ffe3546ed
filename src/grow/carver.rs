//! Listing partitions, by carving one part after another out of the free cells.
//!
//! A part grows from a *root*. Each free cell beside it is *offered*, in turn, and taken if it fits; on the
//! way back it is *barred* instead, and so every part with that root comes once:
//!
//! ```text
//!   a a b b o .      a  an earlier part     o  offered
//!   a a b x . .      b  this part           x  barred
//!   a a o . . .
//! ```
//!
//! The way down is greedy and checks nothing. Each turn on the way back must pass a `survey` of the free
//! cells, and free cells that proved hopeless are remembered.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::quarry::{FREE, Quarry};
use super::survey::{Growing, Survey};
use crate::limits::{Engine, Halt, Meter, Share, Stage, scramble};
use crate::problem::Load;
use crate::space::narrow;

/// Past this many, the hopeless ones are forgotten.
const MOST_REMEMBERED: usize = 1 << 20;

#[derive(Clone, Copy)]
struct Offer {
    cell: u32,
    /// What `offered_at` held before.
    earlier: usize,
}

#[derive(Clone, Copy)]
struct Take {
    offer: usize,
    /// The offers before its own neighbours'.
    offers: usize,
}

#[derive(Clone, Copy)]
struct Part {
    /// The offer of its root.
    first_offer: usize,
    /// No cell before this place in the quarry's order is free.
    first_free: usize,
    load: Load,
    least: Load,
    most: Load,
    found_before: u64,
}

#[derive(Clone)]
pub(crate) struct Carver {
    quarry: Arc<Quarry>,
    /// The number of each cell's part.
    owners: Vec<u32>,
    free: Load,
    /// The sum of the taken cells' keys. At 128 bits, two sets do not share one in practice.
    key: u128,
    parts: Vec<Part>,
    offers: Vec<Offer>,
    next_offer: usize,
    /// By cell: 1 more than the place of its last offer, or 0.
    offered_at: Vec<usize>,
    takes: Vec<Take>,
    found: u64,
    has_begun: bool,
    /// Whether a dead end was met since the last partition. Each part then starts with a survey too.
    is_wary: bool,
    hopeless: FxHashSet<(u128, usize)>,
    survey: Survey,
    /// Those that are not booked yet.
    pub(super) steps: u64,
}

fn key_of(cell: usize) -> u128 {
    u128::from(scramble(2 * cell as u64)) << 64 | u128::from(scramble(2 * cell as u64 + 1))
}

impl Carver {
    pub fn new(quarry: Arc<Quarry>) -> Self {
        let cells = quarry.order.len();
        Self {
            owners: vec![FREE; cells],
            free: quarry.rules.total,
            key: 0,
            parts: Vec::new(),
            offers: Vec::new(),
            next_offer: 0,
            offered_at: vec![0; cells],
            takes: Vec::new(),
            found: 0,
            has_begun: false,
            is_wary: false,
            hopeless: FxHashSet::default(),
            survey: Survey::new(cells),
            steps: 0,
            quarry,
        }
    }

    /// The next partition, as a number for each cell that it shares with its part alone.
    pub fn next(&mut self, stage: &Stage<'_>) -> Result<Option<&[u32]>, Halt> {
        let mut goes_on = if std::mem::replace(&mut self.has_begun, true) {
            self.turn(stage)?
        } else {
            self.smallest_region(None).is_some()
        };
        while goes_on {
            if self.descend(stage)? {
                (self.found, self.is_wary) = (self.found + 1, false);
                return Ok(Some(&self.owners));
            }
            self.is_wary = true;
            goes_on = self.turn(stage)?;
        }
        Ok(None)
    }

    pub fn next_unmetered(&mut self) -> Option<&[u32]> {
        self.next(&Meter::unlimited().counting(Engine::Listing, u64::MAX, Share::NONE)).ok()?
    }

    /// Takes all that fits, part after part. Tells whether that made a partition.
    fn descend(&mut self, stage: &Stage<'_>) -> Result<bool, Halt> {
        loop {
            match self.next_choice(stage)? {
                Continue(()) => self.take(),
                Break(is_partition) => return Ok(is_partition),
            }
        }
    }

    /// Goes on to an offer that fits; or else to the end, and tells whether that is a partition.
    pub(super) fn next_choice(&mut self, stage: &Stage<'_>) -> Result<ControlFlow<bool>, Halt> {
        loop {
            stage.spend_if_due(&mut self.steps)?;
            if let Some(part) = self.parts.last() {
                if self.next_offer < self.offers.len() && part.load.size() < part.most.size() {
                    let load =
                        self.quarry.rules.load_of(self.offers[self.next_offer].cell as usize);
                    if (part.load + load).is_within(part.most) {
                        return Ok(Continue(()));
                    }
                    self.next_offer += 1;
                    continue;
                } else if !part.least.is_within(part.load) {
                    return Ok(Break(false));
                }
            }
            if self.free.size() == 0 {
                return Ok(Break(self.parts_left().is_none_or(|left| left == 0)));
            } else if self.begin_part().is_none() {
                return Ok(Break(false));
            }
        }
    }

    /// Bars the next offer. Tells whether a partition might still come of that.
    pub(super) fn bar(&mut self) -> bool {
        self.next_offer += 1;
        self.parts_left() != Some(0) && self.smallest_region(self.parts.last().copied()).is_some()
    }

    /// A copy that goes on with the same partitions, without what was remembered.
    pub fn bookmark(&mut self) -> Self {
        let hopeless = std::mem::take(&mut self.hopeless);
        let copy = self.clone();
        self.hopeless = hopeless;
        copy
    }

    fn parts_left(&self) -> Option<usize> {
        self.quarry.rules.count.map(|count| count - self.parts.len())
    }

    fn situation(&self) -> (u128, usize) {
        (self.key, self.parts_left().unwrap_or(0))
    }

    fn first_free(&self) -> usize {
        self.parts.last().map_or(0, |part| part.first_free)
    }

    fn begin_part(&mut self) -> Option<()> {
        let (least, most) = match self.parts_left() {
            Some(left) => self.quarry.rules.beside(left.checked_sub(1)?, self.free),
            None => (self.quarry.rules.least, self.quarry.rules.most),
        };
        let passed = self.first_free();
        let is_free = |&cell: &u32| self.owners[cell as usize] == FREE;
        let first_free = passed + self.quarry.order[passed..].iter().position(is_free)?;
        self.steps += 8 + (first_free - passed) as u64;
        if self.hopeless.contains(&self.situation()) {
            return None;
        }
        // A dead end shows soonest in the smallest region.
        let root =
            if self.is_wary { self.smallest_region(None)? } else { self.quarry.order[first_free] };
        self.quarry.rules.load_of(root as usize).is_within(most).then_some(())?;
        let (first_offer, load, found_before) = (self.offers.len(), Load::default(), self.found);
        self.parts.push(Part { first_offer, first_free, load, least, most, found_before });
        self.offer(root);
        self.next_offer = first_offer;
        self.take();
        Some(())
    }

    fn offer(&mut self, cell: u32) {
        let earlier = std::mem::replace(&mut self.offered_at[cell as usize], self.offers.len() + 1);
        self.offers.push(Offer { cell, earlier });
    }

    /// Takes the next offer, and offers its neighbours.
    pub(super) fn take(&mut self) {
        let (cell, number) = (self.offers[self.next_offer].cell as usize, self.parts.len() - 1);
        let (load, part) = (self.quarry.rules.load_of(cell), &mut self.parts[number]);
        (part.load, self.free, self.key) =
            (part.load + load, self.free - load, self.key ^ key_of(cell));
        self.owners[cell] = narrow(number);
        self.takes.push(Take { offer: self.next_offer, offers: self.offers.len() });
        let (first_offer, degree) = (part.first_offer, self.quarry.problem.table.arcs(cell).len());
        for place in 0..degree {
            let other = self.quarry.problem.table.around(cell)[place];
            if self.owners[other as usize] == FREE && self.offered_at[other as usize] <= first_offer
            {
                self.offer(other);
            }
        }
        self.next_offer += 1;
        self.steps += 8 + degree as u64;
    }

    /// Goes back to the last take that can be barred instead. Tells whether there is one.
    fn turn(&mut self, stage: &Stage<'_>) -> Result<bool, Halt> {
        while let Some(Take { offer, offers }) = self.takes.pop() {
            stage.spend_if_due(&mut self.steps)?;
            for Offer { cell, earlier } in self.offers.drain(offers..) {
                self.offered_at[cell as usize] = earlier;
            }
            let (Offer { cell, earlier }, number) = (self.offers[offer], self.parts.len() - 1);
            let (load, part) = (self.quarry.rules.load_of(cell as usize), &mut self.parts[number]);
            (part.load, self.free) = (part.load - load, self.free + load);
            (self.owners[cell as usize], self.key) = (FREE, self.key ^ key_of(cell as usize));
            let part = *part;
            if offer == part.first_offer {
                self.offered_at[cell as usize] = earlier;
                self.offers.pop();
                self.parts.pop();
                self.remember_if(part.found_before == self.found);
            } else {
                self.next_offer = offer;
                if self.bar() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn remember_if(&mut self, is_hopeless: bool) {
        if is_hopeless {
            if self.hopeless.len() == MOST_REMEMBERED {
                self.hopeless.clear();
            }
            self.hopeless.insert(self.situation());
        }
    }

    /// A cell of the smallest region of free cells. `None` if they cannot be cut up, beside a `growing` part.
    fn smallest_region(&mut self, growing: Option<Part>) -> Option<u32> {
        let growing = growing.map(|part| Growing {
            lacking: part.least - part.load,
            spare: part.most - part.load,
            offered_at: &self.offered_at,
            barred: part.first_offer + 1..self.next_offer + 1,
        });
        let (cells, left) = (&self.quarry.order[self.first_free()..], self.parts_left());
        self.steps += 20 + cells.len() as u64 + 8 * self.free.size();
        self.survey.smallest_region(&self.quarry, (cells, &self.owners), left, growing.as_ref())
    }
}
