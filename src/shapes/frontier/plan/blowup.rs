//! Which condition makes a pass costly, so that a refusal can name it.

use crate::limits::Burden;
use crate::shapes::frontier::semiring::Axes;
use crate::util::to_f64;

/// A condition, and the factor by which it multiplies a table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blowup {
    pub cause: Burden,
    pub factor: f64,
}

/// The factors of the largest table of a pass.
#[derive(Clone, Debug, Default)]
pub(crate) struct BlowupFactors {
    largest_table: f64,
    factors: [Option<Blowup>; 3],
    /// The factor by which keeping all tables multiplies the memory.
    pub kept_tables: f64,
    width: usize,
}

impl BlowupFactors {
    /// Takes note of a step whose table has this many `words`.
    pub fn see(
        &mut self,
        width: usize,
        words: f64,
        of_transition: Option<Blowup>,
        axes: &Axes<'_>,
    ) {
        self.width = self.width.max(width);
        if words > self.largest_table {
            let sizes = Blowup { cause: Burden::Sizes, factor: to_f64(axes.sizes_len()) };
            let quotas =
                Blowup { cause: Burden::Quotas, factor: to_f64(axes.row_entries()) / sizes.factor };
            self.factors = [of_transition, Some(sizes), Some(quotas)];
            self.largest_table = words;
        }
    }

    /// The condition with the largest factor, if the conditions together explain being `times_over` a limit. Otherwise
    /// the width is to blame.
    pub fn worst(&self, times_over: f64, is_memory: bool) -> Burden {
        let kept =
            is_memory.then_some(Blowup { cause: Burden::KeptTables, factor: self.kept_tables });
        let blowups =
            self.factors.into_iter().chain([kept]).flatten().filter(|blowup| blowup.factor > 1.0);
        let explains = blowups.clone().map(|blowup| blowup.factor).product::<f64>() >= times_over;
        let worst = blowups.filter(|_| explains).max_by(|a, b| a.factor.total_cmp(&b.factor));
        worst.map_or(Burden::Width { cells: self.width }, |worst| worst.cause)
    }
}
