//! Estimates the states of a frontier from its make-up alone.
//!
//! Frontier cells can be joined only through decided cells. So the frontier falls into groups, one for each component
//! of the decided cells, and the groups' states multiply. A group's cells can be held or not, and joined in as many
//! ways as the plane allows, unless the cells behind them are too few or too much like a tree for that.

use crate::limits::MAX_WIDTH;
use crate::shapes::frontier::step::{Step, drop_leaving, without_places};
use crate::shapes::problem::SetProblem;
use crate::util::{Interval, power, set_bits, to_f64};

/// The states of n cells in a line grow by this for each cell that does not touch the one before.
const EACH_GAP: f64 = 1.45;
/// On a tree, each cell behind the frontier brings this many more ways to join it; and each cycle this many.
const EACH_BRANCH: f64 = 1.3;
const EACH_CYCLE: f64 = 1.06;
/// Where pieces can pass each other, the ways to join grow by this for each cell, and for each cycle.
const EACH_CROSSING: f64 = 1.05;
const EACH_CROSSED_CYCLE: f64 = 1.08;

/// The frontier after one cell, as far as its number of states goes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrontierStats {
    pub width: usize,
    pub decided: usize,
    pub flags: u64,
    /// The ways to hold some of its cells.
    pub held: f64,
    /// For each of those, the ways in which they can be joined.
    pub joins: f64,
}

#[derive(Clone, Copy)]
struct FrontierCell {
    /// The index of its group.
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
    decided: usize,
    places: Vec<FrontierCell>,
    /// An index is free again once no frontier cell has it.
    groups: [DecidedComponent; MAX_WIDTH + 1],
    /// For each quota, its members in the frontier.
    members: Vec<usize>,
    /// For each width, the share of the ways to hold its cells that the sizes allow.
    within_sizes: [f64; MAX_WIDTH + 1],
}

impl<'a> StateEstimate<'a> {
    pub fn new(problem: &'a SetProblem) -> Self {
        let within_sizes =
            std::array::from_fn(|width| share_within(problem.sizes, problem.allowed_total, width));
        let members = vec![0; problem.quotas.len()];
        Self {
            problem,
            decided: 0,
            places: Vec::new(),
            groups: [DecidedComponent::default(); _],
            members,
            within_sizes,
        }
    }

    pub fn decide(&mut self, cell: usize, step: Step, is_planar: bool) -> FrontierStats {
        let groups_at = |places: u32| {
            let picked =
                self.places.iter().enumerate().filter(|&(place, _)| places >> place & 1 == 1);
            picked.fold(0_u32, |groups_at, (_, place)| groups_at | 1 << place.group)
        };
        let touched = groups_at(step.touching);
        let index = groups_at(u32::MAX).trailing_ones() as usize;
        let mut group = DecidedComponent { cells: 1, edges: step.touching.count_ones() as usize };
        for other in set_bits(touched.into()).map(|index| self.groups[index]) {
            group.cells += other.cells;
            group.edges += other.edges;
        }
        self.groups[index] = group;
        self.places.push(FrontierCell { group: index, around: step.touching, cell });
        let mut within_quotas = 1.0;
        for (members, quota) in self.members.iter_mut().zip(&self.problem.quotas) {
            let leaving = set_bits(step.leaving.into());
            *members += usize::from(quota.members[cell]);
            *members -= leaving.filter(|&place| quota.members[self.places[place].cell]).count();
            within_quotas *= share_within(quota.wanted, quota.total, *members);
        }
        for place in &mut self.places {
            place.group = if touched >> place.group & 1 == 1 { index } else { place.group };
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
        for (index, &width) in widths.iter().enumerate().filter(|&(_, &width)| width > 0) {
            joins *= self.groups[index].joins(width, edges[index], is_planar);
        }
        self.decided += 1;
        FrontierStats {
            width: self.places.len(),
            decided: self.decided,
            flags: step.flags,
            held,
            joins,
        }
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
