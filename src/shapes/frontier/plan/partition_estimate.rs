//! Estimates the states of the partition transition. The factors are fitted to square boards of sides 5 to 12.

use super::blowup::Blowup;
use super::state_estimate::FrontierStats;
use crate::limits::Burden;
use crate::shapes::problem::{Measure, PartRules};
use crate::util::{power, to_f64, u64_to_f64};

/// Without conditions, the states grow by about this for each cell of width.
const GROWTH_PER_PLACE: f64 = 3.5;
/// With bounds on the parts, they grow by this times the square root of the number of measures that a piece can have.
const GROWTH_PER_BOUNDED_PLACE: f64 = 2.4;
/// The same, where the parts are counted too.
const GROWTH_PER_COUNTED_PLACE: f64 = 2.75;
/// They cannot grow by more than this for each cell that is behind the first two rows.
const GROWTH_PER_INTERIOR_CELL: f64 = 1.7;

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

    pub fn base_states(&self, FrontierStats { width, held, joins, .. }: FrontierStats) -> f64 {
        if self.has_two_sides() {
            return held * joins * joins.sqrt().sqrt();
        }
        held * power(joins, 3) * power(self.cells.min(GROWTH_PER_PLACE) / GROWTH_PER_PLACE, width)
    }

    /// The condition with the larger factor. The measures mostly tell how many parts are closed, so the factors do
    /// not multiply.
    pub fn blowup(&self, FrontierStats { width, decided, .. }: FrontierStats) -> Blowup {
        let by_measures = if self.has_two_sides() {
            self.measures * to_f64(decided) / self.total_cells
        } else if self.cells < GROWTH_PER_PLACE {
            1.0
        } else {
            let each = self.measures.sqrt()
                * if self.parts.is_some() {
                    GROWTH_PER_COUNTED_PLACE
                } else {
                    GROWTH_PER_BOUNDED_PLACE
                };
            power((each / GROWTH_PER_PLACE).min(self.measures / 3.0).max(1.0), width)
        };
        let by_measures = by_measures
            .min(2.0 * power(GROWTH_PER_INTERIOR_CELL, decided.saturating_sub(2 * width)))
            .max(1.0);
        let by_parts = to_f64(self.parts.unwrap_or(0).saturating_sub(2).min(decided / 3).max(1));
        if by_parts > by_measures {
            Blowup { cause: Burden::Parts, factor: by_parts }
        } else {
            Blowup { cause: self.measure, factor: by_measures }
        }
    }
}
