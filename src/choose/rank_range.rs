//! The range of ranks that a family, or a slice of one, covers.

use std::ops::{Bound, RangeBounds};

use super::error::RankError;

#[derive(Clone, Copy, Debug)]
pub(super) struct RankRange {
    pub start: u128,
    /// `None` for a whole family of more than `u128::MAX` items.
    pub len: Option<u128>,
}

impl RankRange {
    pub fn whole(total: Option<u128>) -> Self {
        Self { start: 0, len: total }
    }

    pub fn total(self) -> Result<u128, RankError> {
        self.len.ok_or(RankError::Overflow)
    }

    /// From a rank in the window to one in the whole family.
    pub fn absolute(self, rank: u128) -> Result<u128, RankError> {
        match self.len {
            Some(total) if rank >= total => Err(RankError::OutOfRange { rank, total }),
            _ => Ok(self.start + rank),
        }
    }

    /// From a rank in the whole family, `None` if it overflowed, to one in the window.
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
