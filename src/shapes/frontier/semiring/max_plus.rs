//! The value that keeps the greatest weight.

use super::Semiring;
use super::row_layout::RowLayout;
use crate::limits::Abort;
use crate::shapes::frontier::pass::FrontierPass;

/// By cell. Fewer than 2^31 of them cannot add up to `ZERO`.
struct MaxPlusSemiring<'a>(&'a [i32]);

impl FrontierPass<'_> {
    /// For [`Goal::HEAVIEST`](super::Goal::HEAVIEST): the greatest weight, and the cells of a set that has it.
    pub fn heaviest(&self, weights: &[i32]) -> Result<Option<(i64, Vec<u32>)>, Abort> {
        let end = self.drive(MaxPlusSemiring(weights))?;
        let Some(&most) = end.row.first().filter(|&&most| most != MaxPlusSemiring::ZERO) else {
            return Ok(None);
        };
        let mut cursors = end.traceback.follow(vec![most], |weight, before, taken| {
            let leads_here =
                before[0] == *weight - taken.map_or(0_i64, |cell| weights[cell].into());
            *weight = if leads_here { before[0] } else { *weight };
            leads_here
        });
        Ok(cursors.pop().map(|cursor| (most, cursor.taken)))
    }
}

impl Semiring for MaxPlusSemiring<'_> {
    type Word = i64;

    const ZERO: i64 = i64::MIN;
    const ONE: i64 = 0;

    #[inline]
    fn accumulate(
        &self,
        layout: &RowLayout<'_>,
        take: bool,
        source: &[i64],
        target: &mut [i64],
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> bool {
        let gain = if take { self.0[layout.cell].into() } else { 0 };
        layout.accumulate((1, Self::ZERO), take, (source, target), moves, |most, before| {
            let weight = if before[0] == Self::ZERO { before[0] } else { before[0] + gain };
            most[0] = most[0].max(weight);
            false
        })
    }
}
