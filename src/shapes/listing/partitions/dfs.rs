//! The depth-first search through partitions. Its stacks are on the heap, so it can pause after
//! each one.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::feasibility::{FreeCells, Region, RegionFinder, smallest_region};
use super::state::{
    Candidate, FREE, Nogood, Nogoods, Part, Take, key_of, most_candidates, most_parts,
};
use crate::limits::{Abort, MeterScope};
use crate::shapes::interval::Interval;
use crate::shapes::problem::{Measure, PartitionProblem};
use crate::util::{VEC_GROWTH, to_u32};

/// The fixed work of taking a cell or starting a part, and of checking one free cell.
const WORK_PER_CELL: u64 = 8;

#[derive(Clone)]
pub(crate) struct PartitionDfs {
    problem: Arc<PartitionProblem>,
    /// The number of each cell's part, or [`FREE`].
    owners: Vec<u32>,
    free: Measure,
    /// See [`Nogood::key`].
    key: u128,
    parts: Vec<Part>,
    candidates: Vec<Candidate>,
    next_candidate: u32,
    /// For each cell, 1 more than its latest index among the candidates, or 0.
    candidate_at: Vec<u32>,
    takes: Vec<Take>,
    pub(super) found: u64,
    /// Whether what lies below the present node is still to be searched.
    is_descending: bool,
    /// The search never undoes its first so many takes, so it keeps to one subtree.
    floor: usize,
    /// Whether a dead end was met since the last partition. Each new part is then checked for
    /// feasibility too.
    prune_eagerly: bool,
    /// Whether parts up to the mean come before larger ones. Large parts first would leave no slack
    /// to the last ones.
    aims_at_mean: bool,
    /// After a restart, this picks the neighbour of each cell that comes first.
    random: Option<Xoshiro256PlusPlus>,
    pub(super) nogoods: Nogoods,
    regions: RegionFinder,
    /// The work that is not reported yet.
    work: u64,
}

impl PartitionDfs {
    /// The search takes its [`bytes`](Self::bytes), and up to `spare_bytes` more for nogoods.
    pub fn new(problem: Arc<PartitionProblem>, spare_bytes: usize) -> Self {
        let cells = problem.order.len();
        Self {
            owners: vec![FREE; cells],
            free: problem.rules.total,
            key: 0,
            parts: Vec::with_capacity(most_parts(&problem)),
            candidates: Vec::with_capacity(most_candidates(&problem)),
            next_candidate: 0,
            candidate_at: vec![0; cells],
            takes: Vec::with_capacity(cells),
            found: 0,
            is_descending: true,
            floor: 0,
            prune_eagerly: false,
            aims_at_mean: false,
            random: None,
            nogoods: Nogoods::within(spare_bytes),
            regions: RegionFinder::new(cells),
            work: 0,
            problem,
        }
    }

    /// The same search, in an order that finds a first partition sooner.
    pub fn aiming_at_mean(self) -> Self {
        Self { aims_at_mean: true, ..self }
    }

    /// Starts over in another order, and returns the search as it was. The nogoods still hold, so
    /// the new search takes them along.
    pub fn restart(&mut self) -> Self {
        let random = self.random.get_or_insert_with(|| Xoshiro256PlusPlus::seed_from_u64(0));
        let mut fresh = Self::new(Arc::clone(&self.problem), 0).aiming_at_mean();
        fresh.random = Some(Xoshiro256PlusPlus::from_rng(random));
        std::mem::swap(&mut fresh.nogoods, &mut self.nogoods);
        std::mem::replace(self, fresh)
    }

    pub fn bytes(problem: &PartitionProblem) -> usize {
        let each_cell = 2 * size_of::<u32>() + size_of::<Take>() + RegionFinder::BYTES_PER_CELL;
        size_of::<Self>()
            + each_cell * problem.order.len()
            + size_of::<Part>() * most_parts(problem)
            + size_of::<Candidate>() * most_candidates(problem)
    }

    /// How many subtrees or particles may be kept in so many `bytes`. The stacks of a clone grow
    /// anew.
    pub(super) fn copies_within(problem: &PartitionProblem, bytes: usize) -> usize {
        const ENOUGH_BYTES: usize = 1 << 26;
        bytes.min(ENOUGH_BYTES) / (VEC_GROWTH * Self::bytes(problem))
    }

    /// Enough work to check the space and find one partition without a dead end.
    pub fn work_for_one(problem: &PartitionProblem) -> u64 {
        4 * WORK_PER_CELL * problem.order.len() as u64 + problem.graph.adjacency.arc_count() as u64
    }

    /// The number of partitions that are left.
    pub fn count(mut self, scope: &MeterScope<'_>) -> Result<u64, Abort> {
        while self.advance(scope)? {}
        Ok(self.found)
    }

    /// The same search, for the subtree below its present node alone.
    pub(super) fn into_subtree(self) -> Self {
        Self { floor: self.takes.len(), ..self }
    }

    /// The search that takes the next candidate, and the one that excludes it if that is feasible.
    pub(super) fn branches(
        mut self,
        scope: &MeterScope<'_>,
    ) -> Result<impl Iterator<Item = Self> + use<>, Abort> {
        self.report_work(scope)?;
        let mut other = self.clone();
        let is_feasible = other.exclude(scope)?;
        other.report_work(scope)?;
        self.take();
        Ok([self].into_iter().chain(is_feasible.then_some(other)))
    }

    pub(super) fn report_work(&mut self, scope: &MeterScope<'_>) -> Result<(), Abort> {
        scope.spend(std::mem::take(&mut self.work))
    }

    /// Checks the whole space, if the search is at its top. Tells whether the present node is still
    /// open.
    pub(super) fn begin(&mut self, scope: &MeterScope<'_>) -> Result<bool, Abort> {
        if self.is_descending && self.parts.is_empty() {
            scope.spend(1)?;
            self.is_descending = self.smallest_region(false, scope)?.is_some();
        }
        Ok(self.is_descending)
    }

    /// Goes to the next partition, and tells whether there is one. After an error, another call
    /// resumes where this one stopped.
    pub fn advance(&mut self, scope: &MeterScope<'_>) -> Result<bool, Abort> {
        self.begin(scope)?;
        while self.is_descending || self.backtrack(scope)? {
            self.is_descending = true;
            let is_partition = self.descend(scope)?;
            self.is_descending = false;
            self.prune_eagerly = !is_partition;
            if is_partition {
                self.found += 1;
                self.aims_at_mean = false;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the search has given the partition with these `owners` already. The first choice at
    /// which they differ tells, since taking a candidate comes before excluding it.
    pub(super) fn has_passed(&self, owners: &[u32]) -> bool {
        let mut measures = vec![Measure::ZERO; owners.len()];
        for (cell, &owner) in owners.iter().enumerate() {
            measures[owner as usize] += self.problem.rules.measure_of(cell);
        }
        let ends = self.parts.iter().skip(1).map(|next| next.first_candidate);
        for ((part, end), number) in
            self.parts.iter().zip(ends.chain([self.next_candidate])).zip(0..)
        {
            let tried = &self.candidates[part.first_candidate as usize..end as usize];
            let owner = owners[tried[0].cell as usize];
            // Only a part that aims at the mean has bounds that a partition can miss.
            if !part.bounds.contains(measures[owner as usize]) {
                return measures[owner as usize].is_within(part.bounds.most);
            }
            let mut cells = tried.iter().map(|candidate| candidate.cell as usize);
            let differs = |&cell: &usize| (owners[cell] == owner) != (self.owners[cell] == number);
            if let Some(cell) = cells.find(differs) {
                return owners[cell] == owner;
            }
        }
        !self.is_descending
    }

    /// The number of each cell's part in the current partition. Cells that are still free form the
    /// last part.
    pub fn owners(&self) -> Vec<u32> {
        self.owners.iter().map(|&owner| owner.min(to_u32(self.parts.len()))).collect()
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

    /// Goes on to the next candidate that fits, and starts new parts on the way. If there is none,
    /// it breaks with whether the parts make a partition.
    pub(super) fn next_choice(
        &mut self,
        scope: &MeterScope<'_>,
    ) -> Result<ControlFlow<bool>, Abort> {
        loop {
            scope.spend_if_due(&mut self.work)?;
            if let Some(&Part { measure, bounds, .. }) = self.parts.last() {
                let candidate = self.candidates.get(self.next_candidate as usize);
                if let Some(candidate) = candidate.filter(|_| measure.size < bounds.most.size) {
                    let own = self.problem.rules.measure_of(candidate.cell as usize);
                    if (measure + own).is_within(bounds.most) {
                        return Ok(Continue(()));
                    }
                    self.next_candidate += 1;
                    continue;
                } else if !bounds.least.is_within(measure) {
                    return Ok(Break(false));
                }
            }
            if self.free.size == 0 {
                return Ok(Break(self.parts_left().is_none_or(|left| left == 0)));
            } else if self.parts_left() == Some(1) {
                // The last part has no choice, and the check is exact for it.
                return Ok(Break(self.smallest_region(false, scope)?.is_some()));
            } else if !self.begin_part(scope)? {
                return Ok(Break(false));
            }
        }
    }

    /// Excludes the next candidate. Tells whether a partition is still possible.
    fn exclude(&mut self, scope: &MeterScope<'_>) -> Result<bool, Abort> {
        self.next_candidate += 1;
        let Part { measure, bounds, .. } = self.parts[self.parts.len() - 1];
        // A part that must take all the free cells cannot do without this one.
        let needs_all = (measure + self.free).size <= bounds.least.size;
        Ok(!needs_all && self.smallest_region(true, scope)?.is_some())
    }

    fn parts_left(&self) -> Option<usize> {
        self.problem.rules.count.map(|count| count - self.parts.len())
    }

    fn nogood(&self) -> Nogood {
        Nogood { key: self.key, parts_left: self.parts_left().unwrap_or(0) }
    }

    fn first_free(&self) -> usize {
        self.parts.last().map_or(0, |part| part.first_free as usize)
    }

    /// Tells whether a new part could be started.
    fn begin_part(&mut self, scope: &MeterScope<'_>) -> Result<bool, Abort> {
        let passed = self.first_free();
        let is_free = |&cell: &u32| self.owners[cell as usize] == FREE;
        let first_free =
            passed + self.problem.order[passed..].iter().position(is_free).expect("a cell is free");
        self.work += WORK_PER_CELL + (first_free - passed) as u64;
        if self.nogoods.contains(self.nogood()) {
            return Ok(false);
        }
        let mut region = Region {
            root: self.problem.order[first_free],
            measure: self.free,
            ..Region::default()
        };
        if self.prune_eagerly {
            // A dead end shows soonest in the smallest region.
            let Some(smallest) = self.smallest_region(false, scope)? else { return Ok(false) };
            region = if smallest.measure == self.free { region } else { smallest };
        }
        let Some(part) = self.part_in(region, first_free) else { return Ok(false) };
        self.parts.push(part);
        self.add_candidate(region.root);
        self.next_candidate = part.first_candidate;
        self.take();
        Ok(true)
    }

    /// A new part, with bounds such that the rest of its `region` still adds up to whole parts.
    /// Without those, the search would fill each part to the brim, and find out only at the last
    /// one that too little is left.
    fn part_in(&self, region: Region, first_free: usize) -> Option<Part> {
        let rules = &self.problem.rules;
        let allowed = self.parts_left().map_or(Interval::ANY, |left| Interval {
            least: if region.measure == self.free { left } else { 1 },
            most: left,
        });
        let parts = rules.parts_for(region.measure).intersect(allowed);
        let bounds = (!parts.is_empty()).then(|| rules.bounds_among(parts, region.measure))?;
        let root = rules.measure_of(region.root as usize);
        let mut part = Part {
            first_candidate: to_u32(self.candidates.len()),
            first_free: to_u32(first_free),
            measure: Measure::ZERO,
            bounds,
            postponed_most: None,
            found_before: self.found,
        };
        if self.aims_at_mean {
            part.postpone_above_mean(rules, region.measure, parts, root);
        }
        root.is_within(bounds.most).then_some(part)
    }

    fn add_candidate(&mut self, cell: u32) {
        let number = to_u32(self.candidates.len() + 1);
        let earlier = std::mem::replace(&mut self.candidate_at[cell as usize], number);
        self.candidates.push(Candidate { cell, earlier });
    }

    /// Takes the next candidate, and makes its neighbours candidates.
    fn take(&mut self) {
        let cell = self.candidates[self.next_candidate as usize].cell as usize;
        let number = self.parts.len() - 1;
        let measure = self.problem.rules.measure_of(cell);
        let part = &mut self.parts[number];
        part.measure += measure;
        self.free -= measure;
        self.key ^= key_of(cell as u64);
        self.owners[cell] = to_u32(number);
        let candidates = to_u32(self.candidates.len());
        self.takes.push(Take { candidate: self.next_candidate, candidates });
        let first_candidate = part.first_candidate;
        let degree = self.problem.graph.adjacency.arcs(cell).len();
        let turn = self.random.as_mut().map_or(0, |random| random.random_range(..degree.max(1)));
        for index in (turn..degree).chain(0..turn) {
            let other = self.problem.graph.adjacency.around(cell)[index];
            if self.owners[other as usize] == FREE
                && self.candidate_at[other as usize] <= first_candidate
            {
                self.add_candidate(other);
            }
        }
        self.next_candidate += 1;
        self.work += WORK_PER_CELL + degree as u64;
    }

    /// Goes back to the last choice that has another branch, and takes that. Tells whether there is
    /// one.
    fn backtrack(&mut self, scope: &MeterScope<'_>) -> Result<bool, Abort> {
        while let Some(&Take { candidate, candidates }) = self.takes[self.floor..].last() {
            scope.spend_if_due(&mut self.work)?;
            self.takes.pop();
            for Candidate { cell, earlier } in self.candidates.drain(candidates as usize..) {
                self.candidate_at[cell as usize] = earlier;
            }
            let Candidate { cell, earlier } = self.candidates[candidate as usize];
            let number = self.parts.len() - 1;
            let measure = self.problem.rules.measure_of(cell as usize);
            let part = &mut self.parts[number];
            part.measure -= measure;
            self.free += measure;
            self.key ^= key_of(cell.into());
            self.owners[cell as usize] = FREE;
            self.next_candidate = candidate;
            if candidate != part.first_candidate {
                // The check only prunes. If it is interrupted, the search resumes without it.
                self.is_descending = true;
                self.is_descending = self.exclude(scope)?;
                if self.is_descending {
                    return Ok(true);
                }
            } else if part.resume_above_mean(&self.problem.rules) {
                self.take();
                return Ok(true);
            } else {
                let is_nogood = part.found_before == self.found;
                self.candidate_at[cell as usize] = earlier;
                self.candidates.pop();
                self.parts.pop();
                if is_nogood {
                    self.nogoods.insert(self.nogood());
                }
            }
        }
        Ok(false)
    }

    /// The smallest region of free cells. `None` if they cannot complete a partition.
    fn smallest_region(
        &mut self,
        is_growing: bool,
        scope: &MeterScope<'_>,
    ) -> Result<Option<Region>, Abort> {
        let in_order = &self.problem.order[self.first_free()..];
        self.work += 20 + in_order.len() as u64 + WORK_PER_CELL * self.free.size;
        // On a large space, one check can be far more work than a trial may take. So it is reported
        // first.
        scope.spend_if_due(&mut self.work)?;
        let growing = self.parts.last().filter(|_| is_growing);
        let (tried, untried) = growing.map_or_else(Default::default, |part| {
            let (earlier, untried) = self.candidates.split_at(self.next_candidate as usize);
            (&earlier[part.first_candidate as usize..], untried)
        });
        let free = FreeCells { owners: &self.owners, in_order, tried, untried };
        let others = self.parts_left();
        Ok(smallest_region(&self.problem, &mut self.regions, &free, growing, others))
    }
}
