//! Estimates the number of states from the shape of the frontier, without running the transition.
//!
//! Two frontier cells can be joined only through decided cells. So each component of the decided
//! cells has states of its own, and the numbers of those multiply. A component has as many as there
//! are non-crossing ways to join its frontier cells, unless it has too few cells or too few cycles
//! to make them all.

use super::Blowup;
use crate::limits::{Burden, MAX_WIDTH};
use crate::shapes::frontier::step::{Step, drop_leaving, without_places};
use crate::shapes::frontier::transition::CrossingTransition;
use crate::shapes::interval::Interval;
use crate::shapes::problem::{Measure, PartRules, SetProblem};
use crate::util::{greatest_common_divisor, power, set_bits, to_f64, u64_to_f64};

/// The states of n cells in a line grow by this for each cell that does not touch the one before.
const GROWTH_PER_GAP: f64 = 1.45;
/// On a tree, each cell behind the frontier brings this many more ways to join it; and each cycle
/// this many.
const GROWTH_PER_BRANCH: f64 = 1.3;
const GROWTH_PER_CYCLE: f64 = 1.06;
/// Where pieces can pass each other, the ways to join grow by this for each cell, and for each
/// cycle.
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
    /// The ways in which the held cells can be joined, for each of those.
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
    /// How many members of each quota are in the frontier.
    members: Vec<usize>,
    /// The share of the ways to hold a frontier of each width that the sizes allow.
    within_sizes: [f64; MAX_WIDTH + 1],
}

impl<'a> StateEstimate<'a> {
    pub fn new(problem: &'a SetProblem) -> Self {
        let within_sizes =
            std::array::from_fn(|width| share_within(problem.sizes, problem.allowed_count, width));
        let members = vec![0; problem.quotas.len()];
        let components = [DecidedComponent::default(); _];
        Self {
            problem,
            decided: 0,
            edges: 0,
            places: Vec::new(),
            components,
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

/// The fraction of the ways to hold some of `width` cells that can still end with a `wanted` number
/// out of `total`.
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

/// Estimates the number of states of each transition, as a multiple of those of a connected set.
/// The factors are fitted to measurements. `tests/connect/query_estimates.rs` compares the results
/// with the work that is really done.
pub(crate) enum StateModel {
    ConnectedSet,
    WithComplement(Burden),
    Crossing,
    Partition(PartitionStateEstimate),
}

impl StateModel {
    /// The likely states, without the factor of a condition.
    pub fn states(&self, stats: FrontierStats) -> f64 {
        let connected = stats.held * stats.joins;
        match self {
            Self::ConnectedSet | Self::WithComplement(_) => connected,
            // Each terminal that has begun can be any of the outer pieces, whose number follows the
            // width.
            Self::Crossing => {
                let terminals = f64::from(CrossingTransition::terminals_begun(stats.flags));
                connected * (1.0 + terminals * to_f64(stats.width) / 15.0)
            }
            Self::Partition(estimate) => estimate.base_states(stats),
        }
    }

    /// The condition that multiplies those states, if there is one.
    pub fn blowup(&self, stats: FrontierStats) -> Option<Blowup> {
        match self {
            Self::ConnectedSet | Self::Crossing => None,
            // The set and its complement restrict each other, so the complement adds only the power
            // 5/8.
            &Self::WithComplement(cause) => Some(Blowup {
                cause,
                factor: stats.joins.sqrt() * stats.joins.sqrt().sqrt().sqrt(),
            }),
            Self::Partition(estimate) => Some(estimate.blowup(stats)),
        }
    }

    /// The ranked index has the moves of a connected set built in, so it serves no other
    /// transition.
    pub fn can_be_ranked(&self) -> bool {
        matches!(self, Self::ConnectedSet)
    }
}

/// Without conditions, the states grow by this for each frontier cell but the first of its
/// component. A dense graph has more ways for pieces to be apart.
const GROWTH_PER_PLACE: GrowthFactor = GrowthFactor { on_a_tree: 1.8, per_cycle: 0.8 };
/// Parts of fewer cells than this are closed so soon that they have fewer states.
const SMALL_PART: f64 = 3.5;
/// With bounds on the parts, the states grow for each frontier cell by this times the square root
/// of the number of measures that a piece can have.
const GROWTH_PER_BOUNDED_PLACE: f64 = 0.8;
/// Each cell behind the first two rows adds only so many ways to get other measures.
const GROWTH_PER_INTERIOR_CELL: GrowthFactor = GrowthFactor { on_a_tree: 1.3, per_cycle: 0.2 };

/// A factor that rises with the number of cycles for each decided cell.
struct GrowthFactor {
    on_a_tree: f64,
    per_cycle: f64,
}

impl GrowthFactor {
    fn at(&self, stats: FrontierStats) -> f64 {
        let cycles = (stats.edges + stats.components).saturating_sub(stats.decided);
        // The fit goes no further than a board with 8 neighbours, which has three cycles for each
        // cell.
        self.on_a_tree + self.per_cycle * (to_f64(cycles) / to_f64(stats.decided)).min(3.0)
    }
}

/// Estimates the states of the partition transition. The factors are least-squares fits to the
/// states of some 300 random queries, on open and scattered boards with 4, 6 and 8 neighbours.
pub(crate) struct PartitionStateEstimate {
    pub parts: Option<usize>,
    pub has_equal_sizes: bool,
    /// The most cells in a piece, as a rule.
    cells: f64,
    /// The number of different measures that a piece can have.
    measures: f64,
    /// The condition, on sizes or on weights, that gives more of those measures.
    measure: Burden,
    total_cells: f64,
}

impl PartitionStateEstimate {
    /// Measures are told apart up to the `ceiling`.
    pub fn new(rules: &PartRules, ceiling: Measure) -> Self {
        let total_cells = u64_to_f64(rules.total.size);
        let total_weight = u64_to_f64(rules.total.weight);
        let cells_in = |weight: u64| u64_to_f64(weight) * total_cells / total_weight.max(1.0);
        let by_weight = if rules.caps_weight() { cells_in(rules.most.weight) } else { total_cells };

        let weights = rules.weights.iter().copied().map(u64::from);
        let unit = u64_to_f64(weights.clone().fold(0, greatest_common_divisor).max(1));
        let spread =
            u64_to_f64(weights.clone().max().unwrap_or(0) - weights.min().unwrap_or(0)) / unit;
        let cells = cells_in(ceiling.weight);
        let shapes = (0..64).take_while(|&cell| f64::from(cell) + 1.0 < cells).count();
        let sums =
            (u64_to_f64(ceiling.weight) / unit).min(cells * (1.0 + spread)).min(power(2.0, shapes));

        let sizes = u64_to_f64(ceiling.size);
        let measure = if sums > sizes { Burden::PartWeights } else { Burden::Sizes };
        let cells = u64_to_f64(rules.most.size).min(by_weight).max(1.0);
        let has_equal_sizes = rules.least.size == rules.most.size;
        let measures = sums.max(sizes);
        Self { parts: rules.count, has_equal_sizes, cells, measures, measure, total_cells }
    }

    fn has_two_sides(&self) -> bool {
        self.parts.is_some_and(|parts| parts <= 2)
    }

    pub fn base_states(&self, stats: FrontierStats) -> f64 {
        let FrontierStats { width, components, joins, .. } = stats;
        if self.has_two_sides() {
            return 1.25 * power(2.0, width - components) * joins * joins.sqrt().sqrt();
        }
        let for_small_parts = power(self.cells.min(SMALL_PART) / SMALL_PART, width);
        let by_places = power(GROWTH_PER_PLACE.at(stats), width - components);
        1.25 * by_places * joins * joins * for_small_parts
    }

    /// The condition with the larger factor. The measures mostly tell how many parts are closed, so
    /// the factors do not multiply.
    pub fn blowup(&self, stats: FrontierStats) -> Blowup {
        let FrontierStats { width, decided, .. } = stats;
        let by_measures = if self.has_two_sides() {
            self.measures * to_f64(decided) / self.total_cells
        } else if self.cells < SMALL_PART {
            1.0
        } else {
            // Early on, the pieces are too small to have all their measures.
            let piece_cells = 3.0 * to_f64(decided - width + 1) / to_f64(width.max(1));
            let measures = self.measures * (piece_cells / self.cells.min(self.measures)).min(1.0);
            power((GROWTH_PER_BOUNDED_PLACE * measures.sqrt()).max(1.0), width)
        };
        let interior = decided.saturating_sub(2 * width);
        let by_measures =
            by_measures.min(5.0 * power(GROWTH_PER_INTERIOR_CELL.at(stats), interior)).max(1.0);
        let by_parts = to_f64(self.parts.unwrap_or(0).saturating_sub(2).min(decided / 3).max(1));
        if by_parts > by_measures {
            Blowup { cause: Burden::Parts, factor: by_parts }
        } else {
            Blowup { cause: self.measure, factor: by_measures }
        }
    }
}
