//! Estimates the number of states from the shape of the frontier, without running the transition.
//!
//! Two frontier cells can be joined only through decided cells. So each component of the decided cells has states of
//! its own, and the numbers of those multiply. A component has as many as there are non-crossing ways to join its
//! frontier cells, unless it has too few cells or too few cycles to make them all.

use crate::limits::MAX_WIDTH;
use crate::shapes::frontier::step::{Step, drop_leaving, without_places};
use crate::shapes::interval::Interval;
use crate::shapes::problem::SetProblem;
use crate::util::{power, set_bits, to_f64};

/// The states of n cells in a line grow by this for each cell that does not touch the one before.
const GROWTH_PER_GAP: f64 = 1.45;
/// On a tree, each cell behind the frontier brings this many more ways to join it; and each cycle this many.
const GROWTH_PER_BRANCH: f64 = 1.3;
const GROWTH_PER_CYCLE: f64 = 1.06;
/// Where pieces can pass each other, the ways to join grow by this for each cell, and for each cycle.
const NONPLANAR_GROWTH_PER_CELL: f64 = 1.05;
const NONPLANAR_GROWTH_PER_CYCLE: f64 = 1.08;

/// The frontier after one cell, as far as its number of states goes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrontierStats {
    pub width: usize,
    pub decided: usize,
    /// The edges among the decided cells.
    pub edges: usize,
    /// The components of the decided cells that reach it.
    pub components: usize,
    pub flags: u64,
    /// The ways to hold some of its cells.
    pub held: f64,
    /// For each of those, the ways in which they can be joined.
    pub joins: f64,
}

#[derive(Clone, Copy)]
struct FrontierCell {
    /// The index of its component of the decided cells.
    component: usize,
    /// The places that it touches.
    around: u32,
    cell: usize,
}

#[derive(Clone, Copy, Default)]
struct DecidedComponent {
    cells: usize,
    edges: usize,
}

pub(crate) struct StateEstimate<'a> {
    problem: &'a SetProblem,
    decided: usize,
    edges: usize,
    places: Vec<FrontierCell>,
    /// An index is free again once no frontier cell has it.
    components: [DecidedComponent; MAX_WIDTH + 1],
    /// For each quota, its members in the frontier.
    members: Vec<usize>,
    /// For each width, the share of the ways to hold its cells that the sizes allow.
    within_sizes: [f64; MAX_WIDTH + 1],
}

impl<'a> StateEstimate<'a> {
    pub fn new(problem: &'a SetProblem) -> Self {
        let within_sizes =
            std::array::from_fn(|width| share_within(problem.sizes, problem.allowed_count, width));
        let members = vec![0; problem.quotas.len()];
        Self {
            problem,
            decided: 0,
            edges: 0,
            places: Vec::new(),
            components: [DecidedComponent::default(); _],
            members,
            within_sizes,
        }
    }

    pub fn decide(&mut self, cell: usize, step: Step, is_planar: bool) -> FrontierStats {
        let components_at = |places: u32| {
            let picked =
                self.places.iter().enumerate().filter(|&(place, _)| places >> place & 1 == 1);
            picked.fold(0_u32, |components_at, (_, place)| components_at | 1 << place.component)
        };
        let touched = components_at(step.touching);
        let index = components_at(u32::MAX).trailing_ones() as usize;
        let mut component =
            DecidedComponent { cells: 1, edges: step.touching.count_ones() as usize };
        for other in set_bits(touched.into()).map(|index| self.components[index]) {
            component.cells += other.cells;
            component.edges += other.edges;
        }
        self.components[index] = component;
        self.places.push(FrontierCell { component: index, around: step.touching, cell });
        let mut within_quotas = 1.0;
        for (members, quota) in self.members.iter_mut().zip(&self.problem.quotas) {
            let leaving = set_bits(step.leaving.into());
            *members += usize::from(quota.members[cell]);
            *members -= leaving.filter(|&place| quota.members[self.places[place].cell]).count();
            within_quotas *= share_within(quota.wanted, quota.total, *members);
        }
        for place in &mut self.places {
            place.component =
                if touched >> place.component & 1 == 1 { index } else { place.component };
            place.around = without_places(place.around, step.leaving);
        }
        drop_leaving(&mut self.places, step.leaving);

        let mut widths = [0; MAX_WIDTH + 1];
        let mut edges = [0; MAX_WIDTH + 1];
        let held =
            within_quotas * self.within_sizes[self.places.len()] * power(2.0, self.places.len());
        let mut joins = 1.0;
        for place in &self.places {
            widths[place.component] += 1;
            edges[place.component] += place.around.count_ones() as usize;
        }
        for (index, &width) in widths.iter().enumerate().filter(|&(_, &width)| width > 0) {
            joins *= self.components[index].joins(width, edges[index], is_planar);
        }
        self.decided += 1;
        self.edges += step.touching.count_ones() as usize;
        FrontierStats {
            width: self.places.len(),
            decided: self.decided,
            edges: self.edges,
            components: widths.iter().filter(|&&width| width > 0).count(),
            flags: step.flags,
            held,
            joins,
        }
    }
}

impl DecidedComponent {
    /// The states for each way to hold its `width` cells in the frontier, with `edges` among those.
    fn joins(self, width: usize, edges: usize, is_planar: bool) -> f64 {
        let (nonplanar_factor, growth_per_cycle) = if is_planar {
            (1.0, GROWTH_PER_CYCLE)
        } else {
            (power(NONPLANAR_GROWTH_PER_CELL, width), NONPLANAR_GROWTH_PER_CYCLE)
        };
        let in_the_plane = MOTZKIN[width + 1]
            * power(GROWTH_PER_GAP, (width - 1).saturating_sub(edges))
            * nonplanar_factor;
        let interior = self.cells - width;
        let cycles = self.edges + 1 - self.cells;
        let held = power(2.0, width);
        let interior_bound = held
            * power(GROWTH_PER_BRANCH, interior.min(width - 1))
            * power(growth_per_cycle, cycles.min(1000));
        // The more its cells touch, the fewer ways are left to join them.
        let mut joins = in_the_plane.min(interior_bound) / held;
        for _ in 0..(edges / width).checked_ilog2().unwrap_or(0) {
            joins = joins.sqrt();
        }
        joins
    }
}

/// The Motzkin numbers. The one at n + 1 counts the states of n cells in a line.
const MOTZKIN: [f64; MAX_WIDTH + 2] = {
    let mut numbers = [1.0; _];
    let mut index = 2;
    let mut n = 2.0;
    while index < MAX_WIDTH + 2 {
        numbers[index] = ((2.0 * n + 1.0) * numbers[index - 1]
            + (3.0 * n - 3.0) * numbers[index - 2])
            / (n + 2.0);
        index = index + 1;
        n = n + 1.0;
    }
    numbers
};

/// The fraction of the ways to hold some of `width` cells that can still end with a `wanted` number out of `total`.
fn share_within(wanted: Interval, total: usize, width: usize) -> f64 {
    let most_skipped = total.saturating_sub(wanted.least);
    let mut picks = 1.0;
    let mut allowed = 0.0;
    for held in 0..=width.min(wanted.most) {
        allowed += if width - held <= most_skipped { picks } else { 0.0 };
        picks *= to_f64(width - held) / to_f64(held + 1);
    }
    allowed / power(2.0, width)
}
