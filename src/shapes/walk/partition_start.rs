//! The first partition of a walk: the user's, once it is checked, or one that a local search finds.
//!
//! The search starts from any connected parts. It then recombines two at a time, and cuts their tree where they are
//! closest to fitting. So surplus flows from part to part until all fit. If it is stuck, it starts over with more time.

use std::collections::BinaryHeap;

use super::recombination::Recombination;
use super::{find_start, out_of_range};
use crate::limits::{Abort, CountError, MeterScope};
use crate::shapes::options::CountOptions;
use crate::shapes::problem::{Components, Measure, PartConditions};
use crate::util::{UnionFind, to_u32, u64_to_f64};

/// To draw a tree and to cut it, for each of its edges and cells.
const WORK_PER_EDGE: u64 = 40;
/// The steps for each part, without any progress, after which the first attempt is given up.
const FIRST_PATIENCE: usize = 64;

impl Recombination {
    /// `name` shows a cell by its index.
    pub(in crate::shapes) fn start_from(
        &mut self,
        parts: &[Vec<u32>],
        conditions: &PartConditions,
        name: &dyn Fn(u32) -> String,
    ) -> Result<(), CountError> {
        let bad = |part, cause| Err(CountError::BadStart { part, cause });
        if let Some(wanted) = conditions.count.filter(|&wanted| wanted != parts.len()) {
            return bad(None, format!("has {} parts, expected {wanted}", parts.len()));
        }
        let mut owners = vec![None; self.adjacency.cell_count()];
        for (part, cells) in parts.iter().enumerate() {
            for &cell in cells {
                if let Some(other) = owners[cell as usize].replace(to_u32(part)) {
                    return bad(
                        Some(part),
                        format!("holds {}, which is in part {other} too", name(cell)),
                    );
                }
            }
        }
        if let Some(cell) = owners.iter().position(Option::is_none) {
            return bad(None, format!("leaves out {}", name(to_u32(cell))));
        }
        self.set_owners(owners.into_iter().flatten().collect(), parts.len());

        let mut is_met = vec![false; self.owners.len()];
        for (part, cells) in parts.iter().enumerate() {
            let Some(&first) = cells.first() else { return bad(Some(part), "is empty".into()) };
            let enter = |cell: usize| {
                self.owners[cell] as usize == part && !std::mem::replace(&mut is_met[cell], true)
            };
            self.adjacency.flood(first as usize, &mut Vec::new(), enter, |_| ());
            let Measure { size, weight } = self.measures[part];
            let cause = if let Some(&apart) = cells.iter().find(|&&cell| !is_met[cell as usize]) {
                format!("is not connected: nothing joins {} to {}", name(first), name(apart))
            } else if let Some(wanted) =
                out_of_range(size, conditions.sizes.least, conditions.sizes.most)
            {
                format!("has {size} cells, expected {wanted}")
            } else if let Some(wanted) =
                out_of_range(weight, conditions.sums.least, conditions.sums.most)
            {
                format!("weighs {weight}, expected {wanted}")
            } else {
                continue;
            };
            return bad(Some(part), cause);
        }
        Ok(())
    }

    /// Into the `count` of parts that the query states, or else that its bounds imply.
    pub(in crate::shapes) fn find_start(
        &mut self,
        count: Option<usize>,
        options: &CountOptions,
    ) -> Result<(), CountError> {
        let possible = self.rules.parts_for(self.rules.total);
        if count.is_none() && possible.least < possible.most {
            return Err(CountError::CannotWalk {
                cause: "a walk needs `parts`, or bounds that fix their number",
            });
        }
        let count = count.unwrap_or(possible.least);
        find_start(options, self.adjacency.arc_count(), |scope| {
            let components =
                Components::new(&self.adjacency, &vec![true; self.adjacency.cell_count()]);
            let mut patience = FIRST_PATIENCE.saturating_mul(count);
            let mut is_retry = false;
            loop {
                let Some(counts) = self.parts_by_component(&components, count, is_retry) else {
                    return Ok(false);
                };
                is_retry = true;
                self.cut_at_random(&components, &counts, scope)?;
                if self.balance(patience, scope)? {
                    return Ok(true);
                }
                patience = patience.saturating_add(patience / 2);
            }
        })
    }

    /// Each component gets the fewest parts that it needs. The others go, one by one, where the parts are largest,
    /// or else `at_random`.
    fn parts_by_component(
        &mut self,
        components: &Components,
        count: usize,
        at_random: bool,
    ) -> Option<Vec<usize>> {
        let mut measures = vec![Measure::ZERO; components.sizes.len()];
        for (cell, &component) in components.of_cell.iter().enumerate() {
            measures[component as usize] += self.rules.measure_of(cell);
        }
        let mut counts: Vec<_> =
            measures.iter().map(|&measure| self.rules.fewest_parts(measure)).collect();
        let rules = &self.rules;
        let most = |component: usize| rules.most_parts(measures[component]);
        if (0..counts.len()).any(|component| counts[component] > most(component)) {
            return None;
        }
        let mut with_room = |component: usize, parts: usize| {
            let mean = *rules.balanced(&mut measures[component].clone()) / parts as u64;
            (parts < most(component))
                .then(|| (if at_random { self.random.bits() } else { mean }, component))
        };
        let mut largest: BinaryHeap<_> =
            (0..).zip(&counts).filter_map(|(at, &parts)| with_room(at, parts)).collect();
        for _ in 0..count.checked_sub(counts.iter().sum())? {
            let (_, component) = largest.pop()?;
            counts[component] += 1;
            largest.extend(with_room(component, counts[component]));
        }
        Some(counts)
    }

    /// Joins cells along random edges, until each component has its number of parts.
    fn cut_at_random(
        &mut self,
        components: &Components,
        counts: &[usize],
        scope: &MeterScope<'_>,
    ) -> Result<(), Abort> {
        let adjacency = &self.adjacency;
        let cells = adjacency.cell_count();
        scope.spend(WORK_PER_EDGE * (cells + adjacency.arc_count() / 2) as u64)?;
        let mut edges = Vec::with_capacity(adjacency.arc_count() / 2);
        for cell in 0..to_u32(cells) {
            edges.extend(
                adjacency
                    .around(cell as usize)
                    .iter()
                    .filter(|&&other| other < cell)
                    .map(|&other| [other, cell]),
            );
        }
        let edge_count = edges.len();
        self.random.shuffle_front(&mut edges, edge_count);
        let mut pieces = components.sizes.clone();
        let mut parts = UnionFind::new(cells);
        for edge in edges {
            let component = components.of_cell[edge[0] as usize] as usize;
            if pieces[component] as usize > counts[component] && parts.union(edge) {
                pieces[component] -= 1;
            }
        }
        let (owners, count) = parts.into_labels();
        self.set_owners(owners, count);
        Ok(())
    }

    /// Tells whether all parts came to fit, before so many steps passed in which their excess reached no new low.
    fn balance(&mut self, patience: usize, scope: &MeterScope<'_>) -> Result<bool, Abort> {
        // It may also list parts that have come to fit since, and may list a part twice.
        let mut unfit: Vec<_> = (0..to_u32(self.parts.len())).collect();
        let mut excess: f64 = self.measures.iter().map(|&part| self.excess(part)).sum();
        let mut lowest = excess;
        let mut idle = 0;
        while !unfit.is_empty() {
            let at = self.random.below(unfit.len());
            if self.fits(self.measures[unfit[at] as usize]) {
                unfit.swap_remove(at);
                continue;
            }
            let Some(seam) = self.pick_cut_edge(unfit[at]).filter(|_| idle < patience) else {
                return Ok(false);
            };
            let owners = seam.map(|cell| self.owners[cell as usize]);
            let fitted = owners.map(|owner| self.fits(self.measures[owner as usize]));
            excess += self.even_out(seam, scope)?;
            unfit.extend(
                owners
                    .into_iter()
                    .zip(fitted)
                    .filter(|&(_, fitted)| fitted)
                    .map(|(owner, _)| owner),
            );
            idle = if excess < lowest * (1.0 - 1e-9) { 0 } else { idle + 1 };
            lowest = lowest.min(excess);
        }
        Ok(true)
    }

    /// Mostly an edge out of the `unfit` part. The others must move too, to make room.
    fn pick_cut_edge(&mut self, unfit: u32) -> Option<[u32; 2]> {
        if self.random.below(4) > 0 {
            let cells = &self.parts[unfit as usize];
            let (before, after) = cells.split_at(self.random.below(cells.len()));
            for &cell in after.iter().chain(before) {
                let around = self.adjacency.around(cell as usize);
                let other = if around.is_empty() { cell } else { self.random.pick(around) };
                if self.owners[other as usize] != unfit {
                    return Some([cell, other]);
                }
            }
        }
        self.random_cut_edge()
    }

    /// Recombines the parts at the `seam`, unless that makes them worse. Returns the change in their excess.
    fn even_out(&mut self, seam: [u32; 2], scope: &MeterScope<'_>) -> Result<f64, Abort> {
        let whole = self.merge(seam);
        self.tree.draw_quickly(&self.adjacency, &self.rules, &mut self.random);
        let edges = self.tree.edges(&self.adjacency).len();
        scope.spend(WORK_PER_EDGE * (8 + edges + self.tree.cells.len()) as u64)?;
        let excess_of = |side: Measure| self.excess(side) + self.excess(whole - side);
        // Among equals, the more even cut leaves more room for the neighbours.
        let rank = |side: Measure| {
            let difference = self
                .rules
                .balanced(&mut side.clone())
                .abs_diff(*self.rules.balanced(&mut (whole - side)));
            (excess_of(side).to_bits(), difference)
        };
        let old = self.measures[self.owners[seam[0] as usize] as usize];
        let best = self.tree.cuts().min_by_key(|&(_, side)| rank(side));
        let Some((node, side)) = best.filter(|&(_, side)| rank(side) <= rank(old)) else {
            return Ok(0.0);
        };
        let change = excess_of(side) - excess_of(old);
        self.propose_cut(node);
        self.apply_cut(seam);
        Ok(change)
    }

    /// How far a part is outside its bounds: the sum of the squares for size and weight, each as a share of the total.
    fn excess(&self, part: Measure) -> f64 {
        let outside = (self.rules.least - part).zip(part - self.rules.most, u64::max);
        let square = |amount: u64, total: u64| {
            let share = u64_to_f64(amount) / u64_to_f64(total.max(1));
            share * share
        };
        square(outside.size, self.rules.total.size)
            + square(outside.weight, self.rules.total.weight)
    }
}
