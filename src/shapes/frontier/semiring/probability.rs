//! The semiring that adds up probabilities.

use super::Semiring;
use super::row_layout::{RowLayout, RowMoves};

/// For each cell, the chance that it is taken.
pub(crate) struct ProbabilitySemiring<'a>(pub &'a [f64]);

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
        layout.add_rows(1, &Self::ZERO, RowMoves { take, source, target, moves }, |sum, term| {
            sum[0] += chance * term[0];
            false
        })
    }
}
