//! How many states a partition is likely to have. The figures are fitted to square boards of sides 5 to 12.

use crate::limits::Burden;
use crate::shapes::frontier::transition::FrontierStats;
use crate::shapes::problem::{Measure, PartRules};
use crate::util::{power, to_f64, u64_to_f64};

/// Without conditions, the states grow by about this for each cell of width.
const EACH_PLACE: f64 = 3.5;
/// With loads, by this times the root of the number of loads that a piece can have; by the second figure where
/// parts are counted too.
const EACH_LOADED_PLACE: [f64; 2] = [2.4, 2.75];
/// They cannot grow by more than this for each cell that is behind the first two rows.
const EACH_CELL_BEHIND: f64 = 1.7;

pub(crate) struct PartitionStateEstimate {
    parts: Option<usize>,
    /// The most cells in a piece, as a rule.
    cells: f64,
    /// The number of loads that a piece can have, and the measure with the most of them.
    measures: f64,
    measure: Burden,
    total_cells: f64,
}

fn common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

impl PartitionStateEstimate {
    /// Loads are told apart up to the `ceiling`.
    pub fn new(rules: &PartRules, ceiling: Measure) -> Self {
        let [total_cells, total_weight] = rules.total.0.map(u64_to_f64);
        let cells_in = |weight: u64| u64_to_f64(weight) * total_cells / total_weight.max(1.0);
        let by_weight = if rules.is_capped(1) { cells_in(rules.most.0[1]) } else { total_cells };

        let weights = rules.weights.iter().copied().map(u64::from);
        let unit = u64_to_f64(weights.clone().fold(0, common_divisor).max(1));
        let spread =
            u64_to_f64(weights.clone().max().unwrap_or(0) - weights.min().unwrap_or(0)) / unit;
        let cells = cells_in(ceiling.0[1]);
        let shapes = (0..64).take_while(|&cell| f64::from(cell) + 1.0 < cells).count();
        let sums =
            (u64_to_f64(ceiling.0[1]) / unit).min(cells * (1.0 + spread)).min(power(2.0, shapes));

        let sizes = u64_to_f64(ceiling.size());
        let measure = if sums > sizes { Burden::PartWeights } else { Burden::Sizes };
        let cells = u64_to_f64(rules.most.size()).min(by_weight).max(1.0);
        Self { parts: rules.count, cells, measures: sums.max(sizes), measure, total_cells }
    }

    fn has_two_sides(&self) -> bool {
        self.parts.is_some_and(|parts| parts <= 2)
    }

    pub fn unburdened(&self, FrontierStats { width, held, joins, .. }: FrontierStats) -> f64 {
        if self.has_two_sides() {
            return held * joins * joins.sqrt().sqrt();
        }
        held * power(joins, 3) * power(self.cells.min(EACH_PLACE) / EACH_PLACE, width)
    }

    /// The factor of all the conditions, under the name of the heaviest.
    pub fn burden(
        &self,
        FrontierStats { width, decided, .. }: FrontierStats,
    ) -> Option<(Burden, f64)> {
        let by_loads = if self.has_two_sides() {
            self.measures * to_f64(decided) / self.total_cells
        } else if self.cells < EACH_PLACE {
            1.0
        } else {
            let each = EACH_LOADED_PLACE[usize::from(self.parts.is_some())] * self.measures.sqrt();
            power((each / EACH_PLACE).min(self.measures / 3.0).max(1.0), width)
        };
        let by_loads =
            by_loads.min(2.0 * power(EACH_CELL_BEHIND, decided.saturating_sub(2 * width))).max(1.0);
        let by_parts = to_f64(self.parts.unwrap_or(0).saturating_sub(2).min(decided / 3).max(1));
        // Loads mostly tell how many parts are closed.
        [(Burden::Parts, by_parts), (self.measure, by_loads)]
            .into_iter()
            .max_by(|a, b| a.1.total_cmp(&b.1))
    }
}
