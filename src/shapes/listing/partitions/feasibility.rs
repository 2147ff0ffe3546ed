//! Prunes the search by the sizes and weights of the *regions*: the connected components of the
//! free cells. Each region must split into whole parts, after the part that is still growing has
//! taken what it can of it.

use super::state::{Candidate, FREE, Part};
use crate::shapes::interval::Interval;
use crate::shapes::problem::{Measure, PartitionProblem};

/// The state of a search, as far as the regions go.
pub(super) struct FreeCells<'a> {
    pub owners: &'a [u32],
    /// All the cells in no part, in the problem's order, among others.
    pub in_order: &'a [u32],
    /// The candidates of the growing part: those that it has taken or excluded, and those that it
    /// may still take.
    pub tried: &'a [Candidate],
    pub untried: &'a [Candidate],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Region {
    /// Its first cell in the problem's order.
    pub root: u32,
    pub measure: Measure,
    /// What the growing part can still reach of it.
    pub in_reach: Measure,
}

/// The smallest region, which is empty if no cell is free. `None` if the regions cannot make up the
/// rest of the `growing` part and `others` more parts.
pub(super) fn smallest_region(
    problem: &PartitionProblem,
    finder: &mut RegionFinder,
    free: &FreeCells<'_>,
    growing: Option<&Part>,
    others: Option<usize>,
) -> Option<Region> {
    let rules = &problem.rules;
    let lacking = growing.map_or(Measure::ZERO, |part| part.bounds.least - part.measure);
    let capacity = growing.map_or(Measure::ZERO, |part| part.bounds.most - part.measure);
    let mut parts = Interval { least: 0, most: 0 };
    let mut smallest: Option<Region> = None;
    let mut in_reach = Measure::ZERO;
    // The regions that are too small for a part of their own, which the growing part must take
    // whole.
    let mut due = Measure::ZERO;
    // Those that it could take whole.
    let mut optional = Measure::ZERO;
    let each_splits = finder.all(problem, free, |region| {
        let takeable = region.in_reach.zip(capacity, u64::min);
        let own = Interval {
            least: rules.fewest_parts(region.measure - takeable),
            most: rules.most_parts(region.measure),
        };
        if own.is_empty() {
            return false;
        }
        if smallest.is_none_or(|smallest| region.measure.size < smallest.measure.size) {
            smallest = Some(region);
        }
        in_reach += region.in_reach;
        match (own.least, own.most) {
            (_, 0) => due += region.measure,
            (0, _) => optional += region.measure,
            _ => {}
        }
        parts = Interval { least: parts.least + own.least, most: parts.most + own.most };
        true
    });
    if others == Some(parts.least) {
        due += optional;
    }
    let suits_growing_part = lacking.is_within(in_reach) && due.is_within(capacity);
    let is_feasible =
        each_splits && suits_growing_part && others.is_none_or(|others| parts.contains(others));
    is_feasible.then(|| smallest.unwrap_or_default())
}

#[derive(Clone)]
pub(super) struct RegionFinder {
    /// A mark for each cell. Each call has marks of its own, above all earlier ones.
    marks: Vec<u32>,
    last_mark: u32,
    queue: Vec<u32>,
}

impl RegionFinder {
    pub const BYTES_PER_CELL: usize = 2 * size_of::<u32>();

    pub fn new(cells: usize) -> Self {
        Self { marks: vec![0; cells], last_mark: 0, queue: Vec::with_capacity(cells) }
    }

    /// Whether `accepts` holds for every region.
    #[inline]
    fn all(
        &mut self,
        problem: &PartitionProblem,
        free: &FreeCells<'_>,
        accepts: impl FnMut(Region) -> bool,
    ) -> bool {
        if self.last_mark > u32::MAX - 3 {
            self.marks.fill(0);
            self.last_mark = 0;
        }
        let [reachable, excluded, in_region] = [1, 2, 3].map(|step| self.last_mark + step);
        self.last_mark = in_region;
        for tried in free.tried {
            self.marks[tried.cell as usize] = excluded;
        }
        // A flood enters the free cells whose marks are below its own.
        let Self { marks, queue, .. } = self;
        let mut flood = |start: u32, mark: u32| {
            let mut region = Region { root: start, ..Region::default() };
            let enter = |cell: usize| {
                let is_new = free.owners[cell] == FREE && marks[cell] < mark;
                if is_new {
                    let measure = problem.rules.measure_of(cell);
                    let is_reachable = std::mem::replace(&mut marks[cell], mark) == reachable;
                    region.measure += measure;
                    region.in_reach += if is_reachable { measure } else { Measure::ZERO };
                }
                is_new
            };
            queue.clear();
            problem.graph.adjacency.flood(start as usize, queue, enter, |_| ());
            region
        };
        for untried in free.untried {
            flood(untried.cell, reachable);
        }
        let regions = free.in_order.iter().map(|&root| flood(root, in_region));
        regions.filter(|region| region.measure.size > 0).all(accepts)
    }
}
