use std::ops::{Bound, RangeBounds};

/// A range of counts with both ends included. It is empty if `least > most`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub least: usize,
    pub most: usize,
}

impl Span {
    pub const ANY: Self = Self { least: 0, most: usize::MAX };
    pub const EMPTY: Self = Self { least: 1, most: 0 };

    pub fn of(range: &impl RangeBounds<usize>) -> Self {
        let least = match range.start_bound() {
            Bound::Included(&least) => Some(least),
            Bound::Excluded(&below) => below.checked_add(1),
            Bound::Unbounded => Some(0),
        };
        let most = match range.end_bound() {
            Bound::Included(&most) => Some(most),
            Bound::Excluded(&above) => above.checked_sub(1),
            Bound::Unbounded => Some(usize::MAX),
        };
        least.zip(most).map_or(Self::EMPTY, |(least, most)| Self { least, most })
    }

    #[inline]
    pub fn contains(self, count: usize) -> bool {
        self.least <= count && count <= self.most
    }

    pub fn is_empty(self) -> bool {
        self.least > self.most
    }

    pub fn meet(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.min(other.most) }
    }
}
