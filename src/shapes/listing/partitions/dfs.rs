//! The search itself, which can pause after each partition.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::feasibility::{FREE, FeasibilityCheck, Growing};
use crate::limits::{Abort, Engine, Meter, MeterScope, ProgressRange};
use crate::shapes::problem::{Measure, PartitionProblem};
use crate::util::{splitmix64, to_u32};

/// At this many nogoods, the cache is cleared.
const MAX_NOGOODS: usize = 1 << 20;

#[derive(Clone, Copy)]
struct Candidate {
    cell: u32,
    /// What `candidate_at` held before.
    earlier: usize,
}

#[derive(Clone, Copy)]
struct Take {
    candidate: usize,
    /// How many candidates there were before this cell's neighbours were added.
    candidates: usize,
}

#[derive(Clone, Copy)]
struct Part {
    /// The index of its root among the candidates.
    first_candidate: usize,
    /// No cell before this index in the problem's order is free.
    first_free: usize,
    measure: Measure,
    least: Measure,
    most: Measure,
    found_before: u64,
}

#[derive(Clone)]
pub(crate) struct PartitionDfs {
    problem: Arc<PartitionProblem>,
    /// The number of each cell's part, or [`FREE`].
    owners: Vec<u32>,
    free: Measure,
    /// A Zobrist hash of the cells that are taken. At 128 bits, a collision does not happen in practice.
    key: u128,
    parts: Vec<Part>,
    candidates: Vec<Candidate>,
    next_candidate: usize,
    /// By cell: 1 more than its latest index among the candidates, or 0.
    candidate_at: Vec<usize>,
    takes: Vec<Take>,
    found: u64,
    has_begun: bool,
    /// Whether a dead end was met since the last partition. Each new part is then checked for feasibility too.
    prune_eagerly: bool,
    nogoods: FxHashSet<(u128, usize)>,
    feasibility: FeasibilityCheck,
    /// The work that is not reported yet.
    pub work: u64,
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
            work: 0,
            problem,
        }
    }

    /// The number of partitions that are left.
    pub fn count(mut self, scope: &MeterScope<'_>) -> Result<u64, Abort> {
        scope.spend(1)?;
        while self.next(scope)?.is_some() {}
        Ok(self.found)
    }

    /// The next partition, as the number of each cell's part.
    pub fn next(&mut self, scope: &MeterScope<'_>) -> Result<Option<&[u32]>, Abort> {
        let mut goes_on = if std::mem::replace(&mut self.has_begun, true) {
            self.backtrack(scope)?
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
            goes_on = self.backtrack(scope)?;
        }
        Ok(None)
    }

    pub fn next_unmetered(&mut self) -> Option<&[u32]> {
        self.next(&Meter::unlimited().counting(Engine::Listing, u64::MAX, ProgressRange::NONE))
            .ok()?
    }

    /// Takes every candidate that fits, part after part. Tells whether that made a partition.
    fn descend(&mut self, scope: &MeterScope<'_>) -> Result<bool, Abort> {
        loop {
            match self.next_choice(scope)? {
                Continue(()) => self.take(),
                Break(is_partition) => return Ok(is_partition),
            }
        }
    }

    /// Goes on to the next candidate that fits, and starts new parts on the way. If there is none, it breaks with
    /// whether the parts make a partition.
    pub fn next_choice(&mut self, scope: &MeterScope<'_>) -> Result<ControlFlow<bool>, Abort> {
        loop {
            scope.spend_if_due(&mut self.work)?;
            if let Some(part) = self.parts.last() {
                if self.next_candidate < self.candidates.len() && part.measure.size < part.most.size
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
            if self.free.size == 0 {
                return Ok(Break(self.parts_left().is_none_or(|left| left == 0)));
            } else if !self.begin_part() {
                return Ok(Break(false));
            }
        }
    }

    /// Excludes the next candidate. Tells whether a partition is still possible.
    pub fn exclude(&mut self) -> bool {
        self.next_candidate += 1;
        self.parts_left() != Some(0) && self.smallest_region(self.parts.last().copied()).is_some()
    }

    /// How many checkpoints or particles may be kept at once.
    pub fn copies_that_fit(problem: &PartitionProblem) -> usize {
        const BYTES_PER_CELL: usize = 96;
        const MAX_BYTES: usize = 1 << 24;
        (MAX_BYTES / BYTES_PER_CELL / (problem.order.len() + 4)).max(2)
    }

    /// A copy that goes on with the same partitions, without the nogoods.
    pub fn checkpoint(&mut self) -> Self {
        let nogoods = std::mem::take(&mut self.nogoods);
        let copy = self.clone();
        self.nogoods = nogoods;
        copy
    }

    fn parts_left(&self) -> Option<usize> {
        self.problem.rules.count.map(|count| count - self.parts.len())
    }

    fn nogood_key(&self) -> (u128, usize) {
        (self.key, self.parts_left().unwrap_or(0))
    }

    fn first_free(&self) -> usize {
        self.parts.last().map_or(0, |part| part.first_free)
    }

    /// Tells whether a new part could be started.
    fn begin_part(&mut self) -> bool {
        let (least, most) = match self.parts_left() {
            Some(0) => return false,
            Some(left) => self.problem.rules.bounds_given_others(left - 1, self.free),
            None => (self.problem.rules.least, self.problem.rules.most),
        };
        let passed = self.first_free();
        let is_free = |&cell: &u32| self.owners[cell as usize] == FREE;
        let first_free =
            passed + self.problem.order[passed..].iter().position(is_free).expect("a cell is free");
        self.work += 8 + (first_free - passed) as u64;
        if self.nogoods.contains(&self.nogood_key()) {
            return false;
        }
        // A dead end shows soonest in the smallest region.
        let root = if self.prune_eagerly {
            self.smallest_region(None)
        } else {
            Some(self.problem.order[first_free])
        };
        let Some(root) =
            root.filter(|&root| self.problem.rules.measure_of(root as usize).is_within(most))
        else {
            return false;
        };
        let first_candidate = self.candidates.len();
        let measure = Measure::default();
        let found_before = self.found;
        self.parts.push(Part { first_candidate, first_free, measure, least, most, found_before });
        self.add_candidate(root);
        self.next_candidate = first_candidate;
        self.take();
        true
    }

    fn add_candidate(&mut self, cell: u32) {
        let earlier =
            std::mem::replace(&mut self.candidate_at[cell as usize], self.candidates.len() + 1);
        self.candidates.push(Candidate { cell, earlier });
    }

    /// Takes the next candidate, and makes its neighbours candidates.
    pub fn take(&mut self) {
        let cell = self.candidates[self.next_candidate].cell as usize;
        let number = self.parts.len() - 1;
        let measure = self.problem.rules.measure_of(cell);
        let part = &mut self.parts[number];
        part.measure += measure;
        self.free -= measure;
        self.key ^= key_of(cell);
        self.owners[cell] = to_u32(number);
        self.takes.push(Take { candidate: self.next_candidate, candidates: self.candidates.len() });
        let first_candidate = part.first_candidate;
        let degree = self.problem.graph.adjacency.arcs(cell).len();
        for index in 0..degree {
            let other = self.problem.graph.adjacency.around(cell)[index];
            if self.owners[other as usize] == FREE
                && self.candidate_at[other as usize] <= first_candidate
            {
                self.add_candidate(other);
            }
        }
        self.next_candidate += 1;
        self.work += 8 + degree as u64;
    }

    /// Goes back to the last cell that was taken and can be excluded instead. Tells whether there is one.
    fn backtrack(&mut self, scope: &MeterScope<'_>) -> Result<bool, Abort> {
        while let Some(Take { candidate, candidates }) = self.takes.pop() {
            scope.spend_if_due(&mut self.work)?;
            for Candidate { cell, earlier } in self.candidates.drain(candidates..) {
                self.candidate_at[cell as usize] = earlier;
            }
            let Candidate { cell, earlier } = self.candidates[candidate];
            let number = self.parts.len() - 1;
            let measure = self.problem.rules.measure_of(cell as usize);
            let part = &mut self.parts[number];
            part.measure -= measure;
            self.free += measure;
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

    fn remember_if(&mut self, is_nogood: bool) {
        if is_nogood {
            if self.nogoods.len() == MAX_NOGOODS {
                self.nogoods.clear();
            }
            self.nogoods.insert(self.nogood_key());
        }
    }

    /// A cell of the smallest region of free cells. `None` if they cannot complete a partition.
    fn smallest_region(&mut self, growing: Option<Part>) -> Option<u32> {
        let growing = growing.map(|part| Growing {
            lacking: part.least - part.measure,
            capacity_left: part.most - part.measure,
            candidate_at: &self.candidate_at,
            excluded: part.first_candidate + 1..self.next_candidate + 1,
        });
        let cells = &self.problem.order[self.first_free()..];
        let left = self.parts_left();
        self.work += 20 + cells.len() as u64 + 8 * self.free.size;
        self.feasibility.smallest_region(&self.problem, cells, &self.owners, left, growing.as_ref())
    }
}
