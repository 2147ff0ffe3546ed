//! The value that adds up probabilities.

use super::Semiring;
use super::row_layout::RowLayout;
use crate::limits::Abort;
use crate::shapes::frontier::pass::FrontierPass;

/// For each cell, that of its being taken.
struct ProbabilitySemiring<'a>(&'a [f64]);

impl FrontierPass<'_> {
    /// For [`Goal::CHANCE`](super::Goal::CHANCE): how likely the taken cells are to be accepted.
    pub fn probability(&self, chances: &[f64]) -> Result<f64, Abort> {
        // Rounding can carry a sum just past 1.
        Ok(self.drive(ProbabilitySemiring(chances))?.row.first().map_or(0.0, |sum| sum.min(1.0)))
    }
}

impl Semiring for ProbabilitySemiring<'_> {
    type Word = f64;

    const ZERO: f64 = 0.0;
    const ONE: f64 = 1.0;

    #[inline]
    fn accumulate(
        &self,
        layout: &RowLayout<'_>,
        take: bool,
        source: &[f64],
        target: &mut [f64],
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> bool {
        let chance = if take { self.0[layout.cell] } else { 1.0 - self.0[layout.cell] };
        layout.accumulate((1, Self::ZERO), take, (source, target), moves, |sum, term| {
            sum[0] += chance * term[0];
            false
        })
    }
}
