//! Estimates the states of the partition transition. The factors are least-squares fits to the states of some 300
//! random queries, on open and scattered boards with 4, 6 and 8 neighbours.

use super::blowup::Blowup;
use super::state_estimate::FrontierStats;
use crate::limits::Burden;
use crate::shapes::problem::{Measure, PartRules};
use crate::util::{power, to_f64, u64_to_f64};

/// Without conditions, the states grow by this for each frontier cell but the first of its component. A dense graph
/// has more ways for pieces to be apart.
const GROWTH_PER_PLACE: Growth = Growth { on_a_tree: 1.8, per_cycle: 0.8 };
/// Parts of fewer cells than this are closed so soon that they have fewer states.
const SMALL_PART: f64 = 3.5;
/// With bounds on the parts, the states grow for each frontier cell by this times the square root of the number of
/// measures that a piece can have.
const GROWTH_PER_BOUNDED_PLACE: f64 = 0.8;
/// Each cell behind the first two rows adds only so many ways to get other measures.
const GROWTH_PER_INTERIOR_CELL: Growth = Growth { on_a_tree: 1.3, per_cycle: 0.2 };

/// A factor that rises with the number of cycles for each decided cell.
struct Growth {
    on_a_tree: f64,
    per_cycle: f64,
}

impl Growth {
    fn at(&self, stats: FrontierStats) -> f64 {
        let cycles = (stats.edges + stats.components).saturating_sub(stats.decided);
        // The fit goes no further than a board with 8 neighbours, which has three cycles for each cell.
        self.on_a_tree + self.per_cycle * (to_f64(cycles) / to_f64(stats.decided)).min(3.0)
    }
}

pub(crate) struct PartitionStateEstimate {
    parts: Option<usize>,
    pub has_equal_sizes: bool,
    /// The most cells in a piece, as a rule.
    cells: f64,
    /// The number of different measures that a piece can have.
    measures: f64,
    /// Whether sizes or weights give more of them.
    measure: Burden,
    total_cells: f64,
}

fn common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

impl PartitionStateEstimate {
    /// Measures are told apart up to the `ceiling`.
    pub fn new(rules: &PartRules, ceiling: Measure) -> Self {
        let total_cells = u64_to_f64(rules.total.size);
        let total_weight = u64_to_f64(rules.total.weight);
        let cells_in = |weight: u64| u64_to_f64(weight) * total_cells / total_weight.max(1.0);
        let by_weight = if rules.caps_weight() { cells_in(rules.most.weight) } else { total_cells };

        let weights = rules.weights.iter().copied().map(u64::from);
        let unit = u64_to_f64(weights.clone().fold(0, common_divisor).max(1));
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
        Self {
            parts: rules.count,
            has_equal_sizes,
            cells,
            measures: sums.max(sizes),
            measure,
            total_cells,
        }
    }

    pub fn parts(&self) -> Option<usize> {
        self.parts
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
        1.25 * power(GROWTH_PER_PLACE.at(stats), width - components)
            * joins
            * joins
            * for_small_parts
    }

    /// The condition with the larger factor. The measures mostly tell how many parts are closed, so the factors do
    /// not multiply.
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
