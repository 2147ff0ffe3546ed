//! The questions that a pass can answer. Each one runs the driver with a semiring, and reads the last row.

use super::driver::FrontierPass;
use super::semiring::{CountSemiring, MaxPlusSemiring, ProbabilitySemiring, Semiring};
use super::traceback::Traceback;
use crate::limits::Abort;
use crate::shapes::problem::WeightedSet;
use crate::util::Natural;

impl FrontierPass<'_> {
    /// Counts as `(size, count)`. Unless the goal is by size, there is at most one.
    pub fn totals(&self) -> Result<Vec<(usize, Natural)>, Abort> {
        let end = self.run(CountSemiring::new(self.spec.goal.most_words))?;
        let counts = end.row.chunks(end.semiring.entry_len()).map(Natural::new);
        Ok((end.least_size..).zip(counts).collect())
    }

    /// For [`Goal::SAMPLES`](super::Goal::SAMPLES).
    pub fn diagram(&self) -> Result<Diagram, Abort> {
        let end = self.run(CountSemiring::new(self.spec.goal.most_words))?;
        Ok(Diagram { total: Natural::new(&end.row), traceback: end.traceback })
    }

    /// For [`Goal::HEAVIEST`](super::Goal::HEAVIEST).
    pub fn heaviest(&self, weights: &[i32]) -> Result<Option<WeightedSet>, Abort> {
        let end = self.run(MaxPlusSemiring(weights))?;
        let Some(&weight) = end.row.first().filter(|&&weight| weight != MaxPlusSemiring::ZERO)
        else {
            return Ok(None);
        };
        let mut sets = end.traceback.follow(vec![weight], |weight, before, taken| {
            let leads_here =
                before[0] == *weight - taken.map_or(0_i64, |cell| weights[cell].into());
            *weight = if leads_here { before[0] } else { *weight };
            leads_here
        });
        Ok(sets.pop().map(|cells| WeightedSet { weight, cells }))
    }

    /// For [`Goal::PROBABILITY`](super::Goal::PROBABILITY): how likely the taken cells are to be accepted, where
    /// each is taken by its own chance.
    pub fn probability(&self, chances: &[f64]) -> Result<f64, Abort> {
        // Rounding can carry a sum just past 1.
        Ok(self.run(ProbabilitySemiring(chances))?.row.first().map_or(0.0, |sum| sum.min(1.0)))
    }
}

/// The kept tables of a counting pass, which form a decision diagram of all accepted shapes. Each node has the number of
/// ways to reach it, so a rank leads back to exactly one shape.
pub(crate) struct Diagram {
    pub total: Natural,
    traceback: Traceback<u64>,
}

impl Diagram {
    /// The cells or arcs that are taken in the shape at each of `ranks`, which are below the total.
    pub fn taken_at(&self, ranks: Vec<Natural>) -> Vec<Vec<u32>> {
        self.traceback.follow(ranks, |rank, count, _| rank.subtract_unless_below(count))
    }

    pub fn kept_bytes(&self) -> usize {
        self.traceback.bytes
    }
}
