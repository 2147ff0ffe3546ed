//! The questions that a pass can answer. Each one runs the driver with a semiring, and reads the last row.

use std::iter::repeat;

use num_bigint::BigUint;
use smallvec::SmallVec;

use super::driver::FrontierPass;
use super::semiring::{CountSemiring, MaxPlusSemiring, ProbabilitySemiring, Semiring};
use super::traceback::Traceback;
use crate::limits::Abort;
use crate::shapes::problem::WeightedSet;

impl FrontierPass<'_> {
    /// Counts as `(size, count)`. Unless the goal is by size, there is at most one.
    pub fn totals(&self) -> Result<Vec<(usize, BigUint)>, Abort> {
        let end = self.run(CountSemiring::new(self.spec.goal.most_words))?;
        let counts = end.row.chunks(end.semiring.entry_len()).map(from_limbs);
        Ok((end.least_size..).zip(counts).collect())
    }

    /// For [`Goal::SAMPLES`](super::Goal::SAMPLES).
    pub fn diagram(&self) -> Result<Diagram, Abort> {
        let end = self.run(CountSemiring::new(self.spec.goal.most_words))?;
        let limbs = end.semiring.entry_len();
        Ok(Diagram { total: from_limbs(&end.row), limbs, traceback: end.traceback })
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
    pub total: BigUint,
    /// The length of the longest counts, which are those of the last table.
    limbs: usize,
    traceback: Traceback<u64>,
}

impl Diagram {
    /// The cells or arcs that are taken in the shape at each of `ranks`, which are below the total.
    pub fn taken_at(&self, ranks: &[BigUint]) -> Vec<Vec<u32>> {
        // The tables hold limbs, and making a `BigUint` of each entry on the way would allocate.
        let in_limbs =
            |rank: &BigUint| rank.iter_u64_digits().chain(repeat(0)).take(self.limbs).collect();
        let ranks = ranks.iter().map(in_limbs).collect();
        self.traceback.follow(ranks, |rank, count, _| subtract_unless_below(rank, count))
    }

    pub fn kept_bytes(&self) -> usize {
        self.traceback.bytes
    }
}

fn from_limbs(limbs: &[u64]) -> BigUint {
    BigUint::from_bytes_le(&limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect::<Vec<_>>())
}

/// Returns true if `rank` is below `count`. Otherwise it subtracts `count`, which gives the rank
/// among the shapes that follow those. The rank has at least as many limbs as the count.
fn subtract_unless_below(rank: &mut SmallVec<[u64; 2]>, count: &[u64]) -> bool {
    while rank.len() > count.len() && rank.last() == Some(&0) {
        rank.pop();
    }
    if rank.len() == count.len() && rank.iter().rev().lt(count.iter().rev()) {
        return true;
    }
    let mut borrow = false;
    for (limb, &term) in rank.iter_mut().zip(count.iter().chain(repeat(&0))) {
        let (partial, first) = limb.overflowing_sub(term);
        let (rest, second) = partial.overflowing_sub(borrow.into());
        (*limb, borrow) = (rest, first | second);
    }
    false
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    #[test]
    fn ranks_in_limbs_compare_and_subtract_as_numbers_do() {
        let limbs = [0, 1, u64::MAX];
        for (a, b, c, d, e) in iproduct!(limbs, limbs, limbs, limbs, limbs) {
            let mut rank = SmallVec::from_slice(&[a, b, c]);
            let (before, count) = (from_limbs(&rank), from_limbs(&[d, e]));
            assert_eq!(subtract_unless_below(&mut rank, &[d, e]), before < count);
            assert_eq!(from_limbs(&rank), if before < count { before } else { before - count });
        }
    }
}
