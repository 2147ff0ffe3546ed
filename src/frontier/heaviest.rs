//! The value that keeps the greatest weight.

use super::blocks::Blocks;
use super::pass::Pass;
use super::value::Value;
use crate::limits::Halt;

/// By cell. Fewer than 2^31 of them cannot add up to `NOTHING`.
struct Weights<'a>(&'a [i32]);

impl Pass<'_> {
    /// For [`Goal::HEAVIEST`](super::Goal::HEAVIEST): the greatest weight, and the cells of a set that has it.
    pub fn heaviest(&self, weights: &[i32]) -> Result<Option<(i64, Vec<u32>)>, Halt> {
        let end = self.drive(Weights(weights))?;
        let Some(&most) = end.row.first().filter(|&&most| most != Weights::NOTHING) else {
            return Ok(None);
        };
        let mut cursors = end.trail.follow(vec![most], |weight, before, taken| {
            let leads_here =
                before[0] == *weight - taken.map_or(0_i64, |cell| weights[cell].into());
            *weight = if leads_here { before[0] } else { *weight };
            leads_here
        });
        Ok(cursors.pop().map(|cursor| (most, cursor.taken)))
    }
}

impl Value for Weights<'_> {
    type Word = i64;

    const NOTHING: i64 = i64::MIN;
    const START: i64 = 0;

    #[inline]
    fn carry(
        &self,
        blocks: &Blocks<'_>,
        take: bool,
        source: &[i64],
        target: &mut [i64],
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> bool {
        let gain = if take { self.0[blocks.cell].into() } else { 0 };
        blocks.carry((1, Self::NOTHING), take, (source, target), moves, |most, before| {
            let weight = if before[0] == Self::NOTHING { before[0] } else { before[0] + gain };
            most[0] = most[0].max(weight);
            false
        })
    }
}
