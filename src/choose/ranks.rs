//! The range of ranks that a family or a slice of one covers, and how an iterator moves through it.

use std::fmt;
use std::ops::{Bound, RangeBounds};

#[derive(Clone, Copy, Debug)]
pub(super) struct RankRange {
    pub start: u128,
    /// This is `None` for a whole family of more than `u128::MAX` items.
    pub len: Option<u128>,
}

impl RankRange {
    pub fn whole(total: Option<u128>) -> Self {
        Self { start: 0, len: total }
    }

    pub fn total(self) -> Result<u128, RankError> {
        self.len.ok_or(RankError::Overflow)
    }

    /// Turns a rank in this range into one in the whole family.
    pub fn absolute(self, rank: u128) -> Result<u128, RankError> {
        match self.len {
            Some(total) if rank >= total => Err(RankError::OutOfRange { rank, total }),
            _ => Ok(self.start + rank),
        }
    }

    /// Turns a rank in the whole family, which is `None` if it overflowed, into one in this range.
    pub fn relative(self, rank: Option<u128>) -> Result<u128, RankError> {
        let Some(len) = self.len else { return rank.ok_or(RankError::Overflow) };
        rank.and_then(|rank| rank.checked_sub(self.start))
            .filter(|&rank| rank < len)
            .ok_or(RankError::NotAnItem)
    }

    pub fn slice(self, ranks: &impl RangeBounds<u128>) -> Result<Self, RankError> {
        let after = |rank: u128| {
            self.absolute(rank)?;
            rank.checked_add(1).ok_or(RankError::Overflow)
        };
        let start = match ranks.start_bound() {
            Bound::Included(&rank) => rank,
            Bound::Excluded(&rank) => after(rank)?,
            Bound::Unbounded => 0,
        };
        let end = match ranks.end_bound() {
            Bound::Included(&rank) => after(rank)?,
            Bound::Excluded(&rank) => rank,
            Bound::Unbounded => self.total()?,
        };
        if start > end {
            self.absolute(start)?;
            return Err(RankError::Backward { start, end });
        }
        if let Some(last) = end.checked_sub(1) {
            self.absolute(last)?;
        }
        Ok(self.part(start, end - start))
    }

    pub fn shard(self, index: usize, count: usize) -> Result<Self, RankError> {
        if index >= count {
            return Err(RankError::NoSuchShard { index, count });
        }
        let total = self.total()?;
        let index = index as u128;
        let count = count as u128;
        let each = total / count;
        let longer = total % count;
        Ok(self.part(each * index + index.min(longer), each + u128::from(index < longer)))
    }

    pub fn part(self, offset: u128, len: u128) -> Self {
        Self { start: self.start + offset, len: Some(len) }
    }
}

/// Why a total, a rank or a shard does not exist.
///
/// ```
/// use gridcomb::Combinations;
///
/// let error = Combinations::new(0..4, 2).get(6).unwrap_err();
/// assert_eq!(error.to_string(), "rank 6 is out of range: there are 6 items");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RankError {
    /// The total or the rank is past `u128::MAX`.
    Overflow,
    /// No item has this rank.
    #[non_exhaustive]
    OutOfRange {
        /// The rank asked for.
        rank: u128,
        /// The number of items.
        total: u128,
    },
    /// A range of ranks ends before it starts.
    #[non_exhaustive]
    Backward {
        /// The first rank.
        start: u128,
        /// One past the last rank.
        end: u128,
    },
    /// A shard's index is not below the number of shards.
    #[non_exhaustive]
    NoSuchShard {
        /// The index asked for, from 0.
        index: usize,
        /// The number of shards.
        count: usize,
    },
    /// The item is not one of the family's.
    NotAnItem,
}

impl fmt::Display for RankError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Overflow => write!(f, "the number of items does not fit in 128 bits"),
            Self::OutOfRange { rank, total } => {
                write!(f, "rank {rank} is out of range: there are {total} items")
            }
            Self::Backward { start, end } => {
                write!(f, "the ranks {start}..{end} end before they start")
            }
            Self::NoSuchShard { index, count } => {
                write!(f, "no shard {index}: expected an index below {count}")
            }
            Self::NotAnItem => write!(f, "the item is not in this family"),
        }
    }
}

impl std::error::Error for RankError {}

/// A family's current item, which can move through the family's order.
pub(super) trait Order {
    fn advance(&mut self);
    fn seek(&mut self, rank: u128);
    fn seek_last(&mut self);
    /// About how many calls of `advance` take as long as one of `seek`.
    fn advances_per_seek(&self) -> usize;
}

/// The position of an iterator in its range of ranks.
#[derive(Clone, Debug)]
pub(super) struct Cursor<O> {
    pub order: O,
    /// How often `advance` may be called before the range must be checked again. A `u64` is faster
    /// than a rank.
    advances_left: u64,
    /// The rank that follows those items.
    resume: u128,
    /// The rank after the last one, or `None` if that is past `u128::MAX`.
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

    /// Lends the item, and how often it may be advanced, to a caller with a faster loop of its own.
    /// The caller must subtract each advance. Once none is left, the item's state no longer
    /// matters.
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
