//! The value that adds up probabilities.

use super::blocks::Blocks;
use super::pass::Pass;
use super::value::Value;
use crate::limits::Halt;

/// For each cell, that of its being taken.
struct Chances<'a>(&'a [f64]);

impl Pass<'_> {
    /// For [`Goal::CHANCE`](super::Goal::CHANCE): how likely the taken cells are to be accepted.
    pub fn probability(&self, chances: &[f64]) -> Result<f64, Halt> {
        // Rounding can carry a sum just past 1.
        Ok(self.drive(Chances(chances))?.row.first().map_or(0.0, |sum| sum.min(1.0)))
    }
}

impl Value for Chances<'_> {
    type Word = f64;

    const NOTHING: f64 = 0.0;
    const START: f64 = 1.0;

    #[inline]
    fn carry(
        &self,
        blocks: &Blocks<'_>,
        take: bool,
        source: &[f64],
        target: &mut [f64],
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> bool {
        let chance = if take { self.0[blocks.cell] } else { 1.0 - self.0[blocks.cell] };
        blocks.carry((1, Self::NOTHING), take, (source, target), moves, |sum, term| {
            sum[0] += chance * term[0];
            false
        })
    }
}
