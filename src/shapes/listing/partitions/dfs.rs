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
//! The way down is greedy and checks nothing. Each turn on the way back must pass a `feasibility` of the free
//! cells, and free cells that proved hopeless are remembered.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::feasibility::{FeasibilityCheck, Growing};
use crate::limits::{Abort, Engine, Meter, MeterScope, ProgressRange};
use crate::shapes::problem::{FREE, Measure, PartitionProblem};
use crate::space::to_u32;
use crate::util::splitmix64;

/// Past this many, the hopeless ones are forgotten.
const MOST_REMEMBERED: usize = 1 << 20;

#[derive(Clone, Copy)]
struct Candidate {
    cell: u32,
    /// What `candidate_at` held before.
    earlier: usize,
}

#[derive(Clone, Copy)]
struct Take {
    candidate: usize,
    /// The offers before its own neighbours'.
    candidates: usize,
}

#[derive(Clone, Copy)]
struct Part {
    /// The offer of its root.
    first_candidate: usize,
    /// No cell before this place in the quarry's order is free.
    first_free: usize,
    measure: Measure,
    least: Measure,
    most: Measure,
    found_before: u64,
}

#[derive(Clone)]
pub(crate) struct PartitionDfs {
    problem: Arc<PartitionProblem>,
    /// The number of each cell's part.
    owners: Vec<u32>,
    free: Measure,
    /// The sum of the taken cells' keys. At 128 bits, two sets do not share one in practice.
    key: u128,
    parts: Vec<Part>,
    candidates: Vec<Candidate>,
    next_candidate: usize,
    /// By cell: 1 more than the place of its last offer, or 0.
    candidate_at: Vec<usize>,
    takes: Vec<Take>,
    found: u64,
    has_begun: bool,
    /// Whether a dead end was met since the last partition. Each part then starts with a survey too.
    prune_eagerly: bool,
    nogoods: FxHashSet<(u128, usize)>,
    feasibility: FeasibilityCheck,
    /// Those that are not booked yet.
    pub steps: u64,
}

fn key_of(cell: usize) -> u128 {
    u128::from(splitmix64(2 * cell as u64)) << 64 | u128::from(splitmix64(2 * cell as u64 + 1))
}

impl PartitionDfs {
    pub fn new(problem: Arc<PartitionProblem>) -> Self {
        let cells = problem.order.len();
        Self {
            owners: vec![FREE; cells],
            free: problem.rules.total,
            key: 0,
            parts: Vec::new(),
            candidates: Vec::new(),
            next_candidate: 0,
            candidate_at: vec![0; cells],
            takes: Vec::new(),
            found: 0,
            has_begun: false,
            prune_eagerly: false,
            nogoods: FxHashSet::default(),
            feasibility: FeasibilityCheck::new(cells),
            steps: 0,
            problem,
        }
    }

    /// The next partition, as a number for each cell that it shares with its part alone.
    pub fn next(&mut self, scope: &MeterScope<'_>) -> Result<Option<&[u32]>, Abort> {
        let mut goes_on = if std::mem::replace(&mut self.has_begun, true) {
            self.turn(scope)?
        } else {
            self.smallest_region(None).is_some()
        };
        while goes_on {
            if self.descend(scope)? {
                self.found += 1;
                self.prune_eagerly = false;
                return Ok(Some(&self.owners));
            }
            self.prune_eagerly = true;
            goes_on = self.turn(scope)?;
        }
        Ok(None)
    }

    pub fn next_unmetered(&mut self) -> Option<&[u32]> {
        self.next(&Meter::unlimited().counting(Engine::Listing, u64::MAX, ProgressRange::NONE))
            .ok()?
    }

    /// Takes all that fits, part after part. Tells whether that made a partition.
    fn descend(&mut self, scope: &MeterScope<'_>) -> Result<bool, Abort> {
        loop {
            match self.next_choice(scope)? {
                Continue(()) => self.take(),
                Break(is_partition) => return Ok(is_partition),
            }
        }
    }

    /// Goes on to an offer that fits; or else to the end, and tells whether that is a partition.
    pub fn next_choice(&mut self, scope: &MeterScope<'_>) -> Result<ControlFlow<bool>, Abort> {
        loop {
            scope.spend_if_due(&mut self.steps)?;
            if let Some(part) = self.parts.last() {
                if self.next_candidate < self.candidates.len()
                    && part.measure.size() < part.most.size()
                {
                    let measure = self
                        .problem
                        .rules
                        .measure_of(self.candidates[self.next_candidate].cell as usize);
                    if (part.measure + measure).is_within(part.most) {
                        return Ok(Continue(()));
                    }
                    self.next_candidate += 1;
                    continue;
                } else if !part.least.is_within(part.measure) {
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
    pub fn exclude(&mut self) -> bool {
        self.next_candidate += 1;
        self.parts_left() != Some(0) && self.smallest_region(self.parts.last().copied()).is_some()
    }

    /// A copy that goes on with the same partitions, without what was remembered.
    pub fn checkpoint(&mut self) -> Self {
        let nogoods = std::mem::take(&mut self.nogoods);
        let copy = self.clone();
        self.nogoods = nogoods;
        copy
    }

    fn parts_left(&self) -> Option<usize> {
        self.problem.rules.count.map(|count| count - self.parts.len())
    }

    fn situation(&self) -> (u128, usize) {
        (self.key, self.parts_left().unwrap_or(0))
    }

    fn first_free(&self) -> usize {
        self.parts.last().map_or(0, |part| part.first_free)
    }

    fn begin_part(&mut self) -> Option<()> {
        let (least, most) = match self.parts_left() {
            Some(left) => self.problem.rules.beside(left.checked_sub(1)?, self.free),
            None => (self.problem.rules.least, self.problem.rules.most),
        };
        let passed = self.first_free();
        let is_free = |&cell: &u32| self.owners[cell as usize] == FREE;
        let first_free = passed + self.problem.order[passed..].iter().position(is_free)?;
        self.steps += 8 + (first_free - passed) as u64;
        if self.nogoods.contains(&self.situation()) {
            return None;
        }
        // A dead end shows soonest in the smallest region.
        let root = if self.prune_eagerly {
            self.smallest_region(None)?
        } else {
            self.problem.order[first_free]
        };
        self.problem.rules.measure_of(root as usize).is_within(most).then_some(())?;
        let first_candidate = self.candidates.len();
        let measure = Measure::default();
        let found_before = self.found;
        self.parts.push(Part { first_candidate, first_free, measure, least, most, found_before });
        self.candidate(root);
        self.next_candidate = first_candidate;
        self.take();
        Some(())
    }

    fn candidate(&mut self, cell: u32) {
        let earlier =
            std::mem::replace(&mut self.candidate_at[cell as usize], self.candidates.len() + 1);
        self.candidates.push(Candidate { cell, earlier });
    }

    /// Takes the next offer, and offers its neighbours.
    pub fn take(&mut self) {
        let cell = self.candidates[self.next_candidate].cell as usize;
        let number = self.parts.len() - 1;
        let measure = self.problem.rules.measure_of(cell);
        let part = &mut self.parts[number];
        part.measure = part.measure + measure;
        self.free = self.free - measure;
        self.key ^= key_of(cell);
        self.owners[cell] = to_u32(number);
        self.takes.push(Take { candidate: self.next_candidate, candidates: self.candidates.len() });
        let first_candidate = part.first_candidate;
        let degree = self.problem.problem.table.arcs(cell).len();
        for place in 0..degree {
            let other = self.problem.problem.table.around(cell)[place];
            if self.owners[other as usize] == FREE
                && self.candidate_at[other as usize] <= first_candidate
            {
                self.candidate(other);
            }
        }
        self.next_candidate += 1;
        self.steps += 8 + degree as u64;
    }

    /// Goes back to the last take that can be barred instead. Tells whether there is one.
    fn turn(&mut self, scope: &MeterScope<'_>) -> Result<bool, Abort> {
        while let Some(Take { candidate, candidates }) = self.takes.pop() {
            scope.spend_if_due(&mut self.steps)?;
            for Candidate { cell, earlier } in self.candidates.drain(candidates..) {
                self.candidate_at[cell as usize] = earlier;
            }
            let Candidate { cell, earlier } = self.candidates[candidate];
            let number = self.parts.len() - 1;
            let measure = self.problem.rules.measure_of(cell as usize);
            let part = &mut self.parts[number];
            part.measure = part.measure - measure;
            self.free = self.free + measure;
            self.owners[cell as usize] = FREE;
            self.key ^= key_of(cell as usize);
            let part = *part;
            if candidate == part.first_candidate {
                self.candidate_at[cell as usize] = earlier;
                self.candidates.pop();
                self.parts.pop();
                self.remember_if(part.found_before == self.found);
            } else {
                self.next_candidate = candidate;
                if self.exclude() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn remember_if(&mut self, is_hopeless: bool) {
        if is_hopeless {
            if self.nogoods.len() == MOST_REMEMBERED {
                self.nogoods.clear();
            }
            self.nogoods.insert(self.situation());
        }
    }

    /// A cell of the smallest region of free cells. `None` if they cannot be cut up, beside a `growing` part.
    fn smallest_region(&mut self, growing: Option<Part>) -> Option<u32> {
        let growing = growing.map(|part| Growing {
            lacking: part.least - part.measure,
            spare: part.most - part.measure,
            candidate_at: &self.candidate_at,
            excluded: part.first_candidate + 1..self.next_candidate + 1,
        });
        let cells = &self.problem.order[self.first_free()..];
        let left = self.parts_left();
        self.steps += 20 + cells.len() as u64 + 8 * self.free.size();
        self.feasibility.smallest_region(
            &self.problem,
            (cells, &self.owners),
            left,
            growing.as_ref(),
        )
    }
}
