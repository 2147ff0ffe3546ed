//! The max-plus semiring, which keeps the greatest weight.

use super::Semiring;
use super::row_layout::{RowLayout, RowMoves};

/// The weight of each cell. Fewer than 2^31 of them cannot add up to `ZERO`.
pub(crate) struct MaxPlusSemiring<'a>(pub &'a [i32]);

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
        layout.add_rows(1, &Self::ZERO, RowMoves { take, source, target, moves }, |most, before| {
            let weight = if before[0] == Self::ZERO { before[0] } else { before[0] + gain };
            most[0] = most[0].max(weight);
            false
        })
    }
}
