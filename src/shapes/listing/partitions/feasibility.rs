//! Prunes the search by the sizes and weights of the *regions*: the connected components of the free cells. Each
//! region must split into whole parts, after the part that is still growing has taken what it can of it.

use std::ops::Range;

use crate::shapes::problem::{Measure, PartitionProblem};
use crate::util::Interval;

/// The owner of a cell that is in no part yet.
pub(super) const FREE: u32 = u32::MAX;

/// A part that may take more cells.
pub(crate) struct Growing<'a> {
    /// What it must still take, and what it may.
    pub lacking: Measure,
    pub capacity_left: Measure,
    /// By cell: within `excluded` if the part may not take it, and above that range if it is a candidate.
    pub candidate_at: &'a [usize],
    pub excluded: Range<usize>,
}

impl Growing<'_> {
    fn excludes(&self, cell: u32) -> bool {
        self.excluded.contains(&self.candidate_at[cell as usize])
    }

    fn is_candidate(&self, cell: u32) -> bool {
        self.candidate_at[cell as usize] >= self.excluded.end
    }
}

#[derive(Clone)]
pub(crate) struct FeasibilityCheck {
    /// By cell: the last flood that reached it.
    reached_in: Vec<u64>,
    floods: u64,
    region: Vec<u32>,
    reach: Vec<u32>,
}

impl FeasibilityCheck {
    pub fn new(cells: usize) -> Self {
        Self { reached_in: vec![0; cells], floods: 0, region: Vec::new(), reach: Vec::new() }
    }

    /// The first of the `cells` in the smallest region, or 0 if none is free. `None` if the regions cannot make
    /// up the rest of the `growing` part and `others` more parts.
    pub fn smallest_region(
        &mut self,
        problem: &PartitionProblem,
        cells: &[u32],
        owners: &[u32],
        others: Option<usize>,
        growing: Option<&Growing<'_>>,
    ) -> Option<u32> {
        let rules = &problem.rules;
        let is_free = |cell: u32| owners[cell as usize] == FREE;
        let before = self.floods;
        let nothing = Measure::default();
        let mut parts = Interval { least: 0, most: 0 };
        let mut smallest = (usize::MAX, 0);
        // What the growing part can reach; the regions too small for a part of their own, which it must take whole;
        // and the regions that it could take whole.
        let mut reach = nothing;
        let mut due = nothing;
        let mut optional = nothing;
        for &start in cells {
            if !is_free(start) || self.reached_in[start as usize] > before {
                continue;
            }
            let mut region = std::mem::take(&mut self.region);
            region.clear();
            region.push(start);
            let measure = self.flood(problem, &mut region, is_free);
            smallest = smallest.min((region.len(), start));
            let mut in_reach = nothing;
            let mut takeable = nothing;
            if let Some(growing) = growing {
                let mut candidates = std::mem::take(&mut self.reach);
                candidates.clear();
                candidates.extend(region.iter().filter(|&&cell| growing.is_candidate(cell)));
                in_reach = self.flood(problem, &mut candidates, |cell| {
                    is_free(cell) && !growing.excludes(cell)
                });
                self.reach = candidates;
                takeable = in_reach.zip(growing.capacity_left, u64::min);
            }
            self.region = region;
            let own = Interval {
                least: rules.parts_for(measure - takeable).least,
                ..rules.parts_for(measure)
            };
            if own.is_empty() {
                return None;
            }
            reach += in_reach;
            match (own.least, own.most) {
                (_, 0) => due += measure,
                (0, _) => optional += measure,
                _ => {}
            }
            parts = Interval { least: parts.least + own.least, most: parts.most + own.most };
        }
        if others == Some(parts.least) {
            due += optional;
        }
        let suits_part =
            |part: &Growing<'_>| part.lacking.is_within(reach) && due.is_within(part.capacity_left);
        (others.is_none_or(|others| parts.contains(others)) && growing.is_none_or(suits_part))
            .then_some(smallest.1)
    }

    /// Adds to `cells` all that they reach through `is_open` ones, and gives the measure of the whole.
    fn flood(
        &mut self,
        problem: &PartitionProblem,
        cells: &mut Vec<u32>,
        is_open: impl Fn(u32) -> bool,
    ) -> Measure {
        self.floods += 1;
        let mut measure = Measure::default();
        let mut next = 0;
        for &cell in &*cells {
            self.reached_in[cell as usize] = self.floods;
        }
        while let Some(&cell) = cells.get(next) {
            measure += problem.rules.measure_of(cell as usize);
            next += 1;
            for &other in problem.graph.adjacency.around(cell as usize) {
                if is_open(other) && self.reached_in[other as usize] != self.floods {
                    self.reached_in[other as usize] = self.floods;
                    cells.push(other);
                }
            }
        }
        measure
    }
}
