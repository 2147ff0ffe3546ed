//! The first partition of a walk: the user's, once it is checked, or one that a local search finds.
//!
//! The search is recursive bisection, as in graph partitioning. It cuts a spanning tree where both
//! sides come closest to whole numbers of average parts, and refines the cut by moving single cells
//! across it. Parts that still do not fit are then cut anew together with some neighbours, unless
//! that makes them worse, so a surplus flows from part to part until it meets a shortage. If that
//! takes too long, the search starts over with more time.

use std::collections::BinaryHeap;
use std::sync::Arc;

use itertools::Itertools;
use rand::RngExt;

use super::recombination::Recombination;
use super::{find_start, out_of_range};
use crate::limits::{Abort, CountError, MeterScope};
use crate::shapes::options::CountOptions;
use crate::shapes::problem::{
    Components, LocalCheck, Measure, PartBounds, PartConditions, PartRules,
};
use crate::util::{saturating_u64, to_f64, to_u32, u64_to_f64};

/// The work of drawing a tree and cutting it, for each of its edges and cells.
const WORK_PER_EDGE: u64 = 20;
const WORK_PER_MOVE: u64 = 20;
/// The first attempt may cut parts anew so many times for each part.
const FIRST_REPAIRS: usize = 2;
/// A region is bisected at the best cut of up to so many trees.
const TREES_PER_CUT: usize = 8;
/// Refining ends after so many tries for each edge of the cut, if none brings a new best.
const TRIES_PER_EDGE: usize = 32;
/// The cells that are searched to see whether a side stays connected without one of them.
const CHECK_BUDGET: usize = 32;

impl Recombination {
    /// Checks a start of the user's. `name` shows a cell by its index.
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

    /// Finds a start with `count` parts. After each attempt that fails, the `exhaustive` search
    /// gets half as much work. That gives each cell's part, or `None` if there is no partition.
    pub(in crate::shapes) fn find_start(
        &mut self,
        count: usize,
        options: &CountOptions,
        mut exhaustive: impl FnMut(&MeterScope<'_>) -> Result<Option<Vec<u32>>, Abort>,
    ) -> Result<(), CountError> {
        let cells = self.adjacency.cell_count();
        let components = Components::new(&self.adjacency, &vec![true; cells]);
        let mut check = LocalCheck::new(cells);
        let mut repairs = FIRST_REPAIRS.saturating_mul(count);
        let mut is_retry = false;
        find_start(options, self.adjacency.arc_count(), |scope| {
            loop {
                let before = scope.spent();
                self.set_owners(components.of_cell.clone(), components.sizes.len());
                let Some(counts) = self.parts_by_component(count, is_retry) else {
                    return Ok(false);
                };
                self.cut_components(&counts, &mut check, scope)?;
                if self.repair(repairs, is_retry, &mut check, scope)? {
                    return Ok(true);
                }
                match exhaustive(&scope.part((scope.spent() - before) / 2)) {
                    Ok(Some(owners)) => {
                        self.set_owners(owners, count);
                        return Ok(true);
                    }
                    Ok(None) => return Ok(false),
                    // If the whole search must end too, the next attempt finds that out.
                    Err(_) => is_retry = true,
                }
                repairs = repairs.saturating_add(repairs / 2);
            }
        })
    }

    /// Shares out `count` parts, while each component is still one part. Each gets the fewest that
    /// it needs. The others go, one by one, where the parts are largest, or else `at_random`.
    fn parts_by_component(&mut self, count: usize, at_random: bool) -> Option<Vec<usize>> {
        let Self { rules, measures, random, .. } = self;
        let mut counts = measures.iter().map(|&measure| rules.fewest_parts(measure)).collect_vec();
        let most = |component: usize| rules.most_parts(measures[component]);
        if (0..counts.len()).any(|component| counts[component] > most(component)) {
            return None;
        }
        let mut with_room = |component: usize, parts: usize| {
            let mean = *rules.balanced(&mut measures[component].clone()) / parts as u64;
            (parts < most(component))
                .then(|| (if at_random { random.random() } else { mean }, component))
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

    /// Cuts each component, which is still one part, into its number of parts.
    fn cut_components(
        &mut self,
        counts: &[usize],
        check: &mut LocalCheck,
        scope: &MeterScope<'_>,
    ) -> Result<(), Abort> {
        let mut owners = std::mem::take(&mut self.owners);
        let mut count = 0;
        for (cells, &parts) in std::mem::take(&mut self.parts).into_iter().zip(counts) {
            for part in self.divide(cells, parts, check, scope)? {
                for cell in part {
                    owners[cell as usize] = to_u32(count);
                }
                count += 1;
            }
        }
        self.set_owners(owners, count);
        Ok(())
    }

    /// Tells whether all parts came to fit within so many `repairs`. If it `persists`, those are
    /// counted anew whenever their excess falls to a new low.
    fn repair(
        &mut self,
        repairs: usize,
        persists: bool,
        check: &mut LocalCheck,
        scope: &MeterScope<'_>,
    ) -> Result<bool, Abort> {
        let rules = Arc::clone(&self.rules);
        let fits = |part| PartBounds { least: rules.least, most: rules.most }.contains(part);
        let excess = |part| Balance::new(&rules, part, 1).excess(part, 1);
        // This may also list parts that have come to fit since, and may list a part twice.
        let mut unfit = (0..to_u32(self.parts.len())).collect_vec();
        let mut done = 0;
        let mut total: f64 = self.measures.iter().copied().map(excess).sum();
        let mut lowest = total;
        while !unfit.is_empty() && done < repairs {
            let at = self.random.random_range(..unfit.len());
            if fits(self.measures[unfit[at] as usize]) {
                unfit.swap_remove(at);
                continue;
            }
            done += 1;
            let mut group = self.grown(&[unfit[at]], 2);
            if self.random.random_ratio(1, 4) {
                // Now and then the neighbours move alone, which makes room.
                group.drain(..group.len() - 1);
            }
            let added = if self.random.random_ratio(1, 4) { self.parts_to_add() } else { 0 };
            let group = self.grown(&group, 2 + added);
            let parts = self.divide(self.cells_of(&group), group.len(), check, scope)?;
            let old: f64 = group.iter().map(|&part| excess(self.measures[part as usize])).sum();
            let new: f64 = parts.iter().map(|cells| excess(rules.measure_of_all(cells))).sum();
            if new <= old {
                total += new - old;
                if persists && (0.0..0.99 * lowest).contains(&total) {
                    (lowest, done) = (total, 0);
                }
                unfit.extend(group.iter().filter(|&&part| fits(self.measures[part as usize])));
                self.exchange(&mut group.into_iter().zip(parts).collect_vec());
            }
        }
        Ok(self.measures.iter().copied().all(fits))
    }

    /// Cuts connected `cells` into `count` connected parts, which fit as well as it can manage.
    fn divide(
        &mut self,
        cells: Vec<u32>,
        count: usize,
        check: &mut LocalCheck,
        scope: &MeterScope<'_>,
    ) -> Result<Vec<Vec<u32>>, Abort> {
        let rules = Arc::clone(&self.rules);
        let mut parts = Vec::with_capacity(count);
        let mut regions = vec![(cells, count)];
        scope.spend(16 * WORK_PER_EDGE)?;
        while let Some((cells, count)) = regions.pop() {
            if count == 1 {
                parts.push(cells);
                continue;
            }
            let balance = Balance::new(&rules, rules.measure_of_all(&cells), count);
            self.tree.set_cells(cells);
            let (below, parts_below) = self.bisect(&balance, scope)?;
            self.refine(below, |below| balance.error(below, parts_below), check, scope)?;
            regions.extend(self.tree.sides().into_iter().zip([count - parts_below, parts_below]));
        }
        Ok(parts)
    }

    /// Cuts the cells of the tree in two. Returns the measure below the cut, and its share of
    /// parts.
    ///
    /// Breadth-first trees give nearly straight cuts. A region with winding borders often has no
    /// cut at all that divides both its size and its weight evenly.
    fn bisect(
        &mut self,
        balance: &Balance<'_>,
        scope: &MeterScope<'_>,
    ) -> Result<(Measure, usize), Abort> {
        let Self { adjacency, rules, random, tree, .. } = self;
        let arcs: usize = tree.cells.iter().map(|&cell| adjacency.arcs(cell as usize).len()).sum();
        let mut best_rank = (usize::MAX, 0, 0);
        let mut best = (Measure::ZERO, 0);
        for _ in 0..TREES_PER_CUT.min(tree.cells.len() / 2) {
            scope.spend(WORK_PER_EDGE * (8 + arcs / 2 + tree.cells.len()) as u64)?;
            tree.draw_breadth_first(adjacency, rules, random);
            let mut best_node = None;
            for (node, below) in tree.cuts() {
                for parts in balance.likely_parts(below) {
                    // A cut near the middle keeps the recursion shallow.
                    let lopsided =
                        (balance.count / 4).saturating_sub(parts.min(balance.count - parts));
                    let rank =
                        (lopsided, balance.error(below, parts).to_bits(), random.random::<u32>());
                    if rank < best_rank {
                        (best_rank, best, best_node) = (rank, (below, parts), Some(node));
                    }
                }
            }
            if let Some(node) = best_node {
                tree.cut_above(node);
            }
            if let (0, 0, _) = best_rank {
                break;
            }
        }
        Ok(best)
    }

    /// Moves cells across the tree's cut, to lower the `error` of the side `below` it. A move may
    /// raise the error while that is within a cell of the lowest, to get out of a local minimum.
    fn refine(
        &mut self,
        mut below: Measure,
        error: impl Fn(Measure) -> f64,
        check: &mut LocalCheck,
        scope: &MeterScope<'_>,
    ) -> Result<(), Abort> {
        let Self { adjacency, rules, random, tree, .. } = self;
        let mut lowest = error(below);
        if lowest == 0.0 {
            return Ok(());
        }
        let around = |cell: u32| adjacency.around(cell as usize).iter().map(move |&to| [cell, to]);
        // This may also list edges that have left the cut since.
        let mut cut = Vec::new();
        for &cell in tree.cells.iter().filter(|&&cell| tree.side_of(cell) == Some(true)) {
            cut.extend(around(cell).filter(|&[_, to]| tree.side_of(to) == Some(false)));
        }
        let patience = TRIES_PER_EDGE.min(tree.cells.len() / 4) * cut.len();
        let mut since_lowest = Vec::new();
        let (mut idle, mut work) = (0, 0);
        while lowest > 0.0 && idle < patience {
            let at = random.random_range(..cut.len());
            if tree.side_of(cut[at][0]) == tree.side_of(cut[at][1]) {
                cut.swap_remove(at);
                continue;
            }
            idle += 1;
            work += WORK_PER_MOVE * (1 + std::mem::take(&mut check.work) as u64);
            scope.spend_if_due(&mut work)?;
            let cell = cut[at][random.random_range(..2_usize)];
            let side = tree.side_of(cell);
            let own = rules.measure_of(cell as usize);
            let moved = if side == Some(true) { below - own } else { below + own };
            let (old, new) = (error(below), error(moved));
            if new.is_infinite() || (new > old && old > lowest + 1.0) {
                continue;
            }
            // Each edge that a move adds to the cut quarters its chance, to keep parts compact.
            let sides = around(cell).filter_map(|[_, to]| tree.side_of(to));
            let added: i64 = sides.map(|other| if Some(other) == side { 1 } else { -1 }).sum();
            let stays = |other: u32| other != cell && tree.side_of(other) == side;
            if 2 * added > random.random::<u32>().trailing_zeros().into()
                || !check.are_joined(adjacency, &[cell], stays, |_| false, CHECK_BUDGET)
            {
                continue;
            }
            cut.extend(around(cell).filter(|&[_, to]| stays(to)));
            tree.flip(cell);
            since_lowest.push(cell);
            below = moved;
            if new < lowest {
                (lowest, idle) = (new, 0);
                since_lowest.clear();
            }
        }
        for cell in since_lowest {
            tree.flip(cell);
        }
        scope.spend(work)
    }
}

/// Judges the ways to cut a region in two, on the way to cutting it into `count` parts.
struct Balance<'a> {
    rules: &'a PartRules,
    whole: Measure,
    count: usize,
    /// The size and the weight of an average part of the region.
    mean: [f64; 2],
    /// The cells of average weight that make up one unit of size, and one of weight.
    cells_per_unit: [f64; 2],
}

fn as_floats(measure: Measure) -> [f64; 2] {
    [measure.size, measure.weight].map(u64_to_f64)
}

impl<'a> Balance<'a> {
    fn new(rules: &'a PartRules, whole: Measure, count: usize) -> Self {
        let [cells, weight] = as_floats(rules.total);
        let mean = as_floats(whole).map(|total| total / to_f64(count));
        Self { rules, whole, count, mean, cells_per_unit: [1.0, cells / weight.max(1.0)] }
    }

    /// The numbers of parts that a `side` comes closest to, by its size and by its weight. They
    /// leave a cell for each part of both sides.
    fn likely_parts(&self, side: Measure) -> impl Iterator<Item = usize> + use<> {
        let count = self.count as u64;
        let least = count.saturating_sub((self.whole - side).size).max(1);
        let most = side.size.min(count - 1);
        let closest = |at: usize| saturating_u64(as_floats(side)[at] / self.mean[at] + 0.5);
        let parts = [0, 1].map(|at| closest(at).clamp(least, most));
        parts.into_iter().take(1 + usize::from(self.whole.weight > 0)).flat_map(usize::try_from)
    }

    /// How far both sides are from fitting, in cells, if one `side` is to make so many `parts`.
    fn error(&self, side: Measure, parts: usize) -> f64 {
        (self.excess(side, parts) + self.excess(self.whole - side, self.count - parts)).sqrt()
    }

    /// The squared distance of a `side` from the bounds on so many `parts`. All parts but one keep
    /// their tolerance in reserve for later cuts, up to an eighth of the mean.
    fn excess(&self, side: Measure, parts: usize) -> f64 {
        if side.size < parts as u64 {
            return f64::INFINITY;
        }
        let [side, least, most] = [side, self.rules.least, self.rules.most].map(as_floats);
        let outside = |at: usize| {
            let mean = self.mean[at];
            let reserve = |tolerance: f64| to_f64(parts - 1) * tolerance.min(mean / 8.0);
            let low = to_f64(parts) * least[at] + reserve(mean - least[at]);
            let high = to_f64(parts) * most[at] - reserve(most[at] - mean);
            (low - side[at]).max(side[at] - high).max(0.0) * self.cells_per_unit[at]
        };
        outside(0) * outside(0) + outside(1) * outside(1)
    }
}
