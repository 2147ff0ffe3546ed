//! The position of an iterator in its range of ranks. Both families share this bookkeeping.

use super::rank_range::RankRange;

/// A family's current item, which can move through the family's order.
pub(super) trait Order {
    fn advance(&mut self);
    fn seek(&mut self, rank: u128);
    fn seek_last(&mut self);
    /// About how many calls of `advance` take as long as one of `seek`.
    fn advances_per_seek(&self) -> usize;
}

#[derive(Clone, Debug)]
pub(super) struct Cursor<O> {
    pub order: O,
    /// How often `advance` may be called before the range must be checked again. A `u64` is faster than a rank.
    advances_left: u64,
    /// The rank that follows those items.
    resume: u128,
    /// One past the last rank; `None` beyond `u128::MAX`.
    end: Option<u128>,
    advances_per_seek: usize,
}

impl<O: Order> Cursor<O> {
    pub fn new(order: O, range: RankRange) -> Self {
        let end = range.len.map(|len| range.start + len);
        Self {
            advances_per_seek: order.advances_per_seek(),
            order,
            advances_left: 0,
            resume: range.start,
            end,
        }
    }

    /// Moves to the next item, if there is one.
    #[inline]
    pub fn step(&mut self) -> bool {
        if self.advances_left == 0 {
            return self.jump(0);
        }
        self.advances_left -= 1;
        self.order.advance();
        true
    }

    /// Moves past `skipped` items to the next one, if there is one.
    pub fn skip(&mut self, skipped: usize) -> bool {
        if skipped < self.advances_per_seek {
            (0..=skipped).all(|_| self.step())
        } else {
            self.jump(skipped as u128)
        }
    }

    /// Moves to the last item, if one is left.
    pub fn move_to_last(&mut self) -> bool {
        let Some(left) = self.remaining() else {
            self.order.seek_last();
            return true;
        };
        left > 0 && self.jump(left - 1)
    }

    /// For a caller with a faster loop of its own: the item, and how often it may be advanced. The caller must
    /// subtract each advance. Once none is left, the item's state no longer matters.
    #[inline]
    pub fn lend(&mut self) -> (&mut O, &mut u64) {
        (&mut self.order, &mut self.advances_left)
    }

    pub fn size_hint(&self) -> (usize, Option<usize>) {
        let exact = self.remaining().and_then(|left| usize::try_from(left).ok());
        (exact.unwrap_or(usize::MAX), exact)
    }

    fn remaining(&self) -> Option<u128> {
        self.end.map(|end| end - self.next_rank())
    }

    fn next_rank(&self) -> u128 {
        self.resume - u128::from(self.advances_left)
    }

    #[cold]
    fn jump(&mut self, skipped: u128) -> bool {
        let end = self.end.unwrap_or(u128::MAX);
        let rank = self.next_rank().saturating_add(skipped);
        if rank >= end {
            self.advances_left = 0;
            self.resume = end;
            return false;
        }
        self.order.seek(rank);
        self.advances_left = u64::try_from(end - rank - 1).unwrap_or(u64::MAX);
        self.resume = rank + 1 + u128::from(self.advances_left);
        true
    }
}
