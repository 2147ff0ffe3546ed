//! How many states a frontier is likely to have, from its make-up alone.
//!
//! Cells can be joined only through the decided cells, so the frontier falls into *groups*, one for each
//! component of those, whose states multiply. A group's cells can be held or not, and joined in as many ways
//! as the plane allows, unless the cells behind it are too few or too tree-like for that.

use super::spec::Spec;
use crate::limits::{Burden, MAX_WIDTH};
use crate::shapes::frontier::schedule::{drop_leaving, without_places};
use crate::shapes::frontier::transition::{FrontierStats, Step, Transition};
use crate::shapes::problem::SetProblem;
use crate::space::set_bits;
use crate::util::{Interval, power, to_f64};

/// The states of n cells in a line grow by this for each cell that does not touch the one before.
const EACH_GAP: f64 = 1.45;
/// On a tree, each cell behind the frontier brings this many more ways to join it; and each cycle this many.
const EACH_BRANCH: f64 = 1.3;
const EACH_CYCLE: f64 = 1.06;
/// Where pieces can pass each other, the ways to join grow by this for each cell, and for each cycle.
const EACH_CROSSING: f64 = 1.05;
const EACH_CROSSED_CYCLE: f64 = 1.08;

#[derive(Clone, Copy)]
struct FrontierCell {
    /// Names its group.
    group: usize,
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
    transition: &'a dyn Transition,
    decided: usize,
    places: Vec<FrontierCell>,
    /// By name; a name is free again once no place has it.
    groups: [DecidedComponent; MAX_WIDTH + 1],
    /// For each quota, its members in the frontier.
    members: Vec<usize>,
    /// For each width, the share of the ways to hold its cells that the sizes allow.
    within_sizes: [f64; MAX_WIDTH + 1],
}

impl<'a> StateEstimate<'a> {
    pub fn new(spec: &'a Spec<'a>) -> Self {
        let problem = spec.problem;
        let transition = &*spec.transition;
        let within_sizes =
            std::array::from_fn(|width| share_within(problem.sizes, problem.allowed_total, width));
        let members = vec![0; problem.quotas.len()];
        Self {
            problem,
            transition,
            decided: 0,
            places: Vec::new(),
            groups: [DecidedComponent::default(); _],
            members,
            within_sizes,
        }
    }

    /// The states once `cell` is decided, and the transition's burden among them.
    pub fn decide(
        &mut self,
        cell: usize,
        step: Step,
        is_planar: bool,
    ) -> (f64, Option<(Burden, f64)>) {
        let names = |places: u32| {
            let picked =
                self.places.iter().enumerate().filter(|&(place, _)| places >> place & 1 == 1);
            picked.fold(0_u32, |names, (_, place)| names | 1 << place.group)
        };
        let touched = names(step.touching);
        let name = names(u32::MAX).trailing_ones() as usize;
        let mut group = DecidedComponent { cells: 1, edges: step.touching.count_ones() as usize };
        for other in set_bits(touched.into()).map(|name| self.groups[name]) {
            group.cells += other.cells;
            group.edges += other.edges;
        }
        self.groups[name] = group;
        self.places.push(FrontierCell { group: name, around: step.touching, cell });
        let mut within_quotas = 1.0;
        for (members, quota) in self.members.iter_mut().zip(&self.problem.quotas) {
            let leaving = set_bits(step.leaving.into());
            *members += usize::from(quota.members[cell]);
            *members -= leaving.filter(|&place| quota.members[self.places[place].cell]).count();
            within_quotas *= share_within(quota.wanted, quota.total, *members);
        }
        for place in &mut self.places {
            place.group = if touched >> place.group & 1 == 1 { name } else { place.group };
            place.around = without_places(place.around, step.leaving);
        }
        drop_leaving(&mut self.places, step.leaving);

        let mut widths = [0; MAX_WIDTH + 1];
        let mut edges = [0; MAX_WIDTH + 1];
        let held =
            within_quotas * self.within_sizes[self.places.len()] * power(2.0, self.places.len());
        let mut joins = 1.0;
        for place in &self.places {
            widths[place.group] += 1;
            edges[place.group] += place.around.count_ones() as usize;
        }
        for (name, &width) in widths.iter().enumerate().filter(|&(_, &width)| width > 0) {
            joins *= self.groups[name].joins(width, edges[name], is_planar);
        }
        self.decided += 1;
        let stats = FrontierStats {
            width: self.places.len(),
            decided: self.decided,
            flags: step.flags,
            held,
            joins,
        };
        let burden = self.transition.burden(stats);
        let states = self.transition.states_for(stats) * burden.map_or(1.0, |burden| burden.1);
        // And the one of the sets that are complete.
        (states.max(1.0) + 1.0, burden)
    }
}

impl DecidedComponent {
    /// The states for each way to hold its `width` cells in the frontier, with `edges` among those.
    fn joins(self, width: usize, edges: usize, is_planar: bool) -> f64 {
        let (crossings, each_cycle) = if is_planar {
            (1.0, EACH_CYCLE)
        } else {
            (power(EACH_CROSSING, width), EACH_CROSSED_CYCLE)
        };
        let in_the_plane =
            MOTZKIN[width + 1] * power(EACH_GAP, (width - 1).saturating_sub(edges)) * crossings;
        let behind = self.cells - width;
        let cycles = self.edges + 1 - self.cells;
        let held = power(2.0, width);
        let by_supply =
            held * power(EACH_BRANCH, behind.min(width - 1)) * power(each_cycle, cycles.min(1000));
        // The more its cells touch, the fewer ways are left to join them.
        let mut joins = in_the_plane.min(by_supply) / held;
        for _ in 0..(edges / width).checked_ilog2().unwrap_or(0) {
            joins = joins.sqrt();
        }
        joins
    }
}

/// At n + 1, the states of n cells in a line.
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

/// The share of the ways to hold some of `width` cells with which a number of the `total` can still be `wanted`.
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
