//! What makes a pass costly, for a refusal to name.

use crate::limits::Burden;
use crate::shapes::frontier::semiring::Axes;
use crate::util::to_f64;

/// By what factor each condition multiplies the largest table.
#[derive(Clone, Debug, Default)]
pub(crate) struct BlowupFactors {
    largest: f64,
    factors: [Option<(Burden, f64)>; 3],
    pub kept_layers: f64,
    pub width: usize,
}

impl BlowupFactors {
    pub fn see(&mut self, width: usize, words: f64, own: Option<(Burden, f64)>, axes: &Axes<'_>) {
        self.width = self.width.max(width);
        if words > self.largest {
            let sizes = to_f64(axes.sizes_len());
            let block = to_f64(axes.row_entries());
            self.factors =
                [own, Some((Burden::Sizes, sizes)), Some((Burden::Quotas, block / sizes))];
            self.largest = words;
        }
    }

    /// The heaviest condition, if the conditions can account for being `times_over` a limit.
    pub fn worst(&self, times_over: f64, is_memory: bool) -> Burden {
        let kept = is_memory.then_some((Burden::KeptTables, self.kept_layers));
        let factors =
            self.factors.into_iter().chain([kept]).flatten().filter(|factor| factor.1 > 1.0);
        let explains = factors.clone().map(|factor| factor.1).product::<f64>() >= times_over;
        let worst = factors.filter(|_| explains).max_by(|a, b| a.1.total_cmp(&b.1));
        worst.map_or(Burden::Width { cells: self.width }, |worst| worst.0)
    }
}
