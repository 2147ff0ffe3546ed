use std::ops::{Bound, RangeBounds};

/// A range of counts with both ends included. It is empty if `least > most`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub least: usize,
    pub most: usize,
}

impl Interval {
    pub const ANY: Self = Self { least: 0, most: usize::MAX };
    pub const EMPTY: Self = Self { least: 1, most: 0 };

    pub fn of(range: &impl RangeBounds<usize>) -> Self {
        let bounds = [range.start_bound(), range.end_bound()];
        let [start, end] = bounds.map(|bound| bound.map(|&count| count as u64));
        let (least, most) = ends_of(&(start, end));
        let most = usize::try_from(most).unwrap_or(usize::MAX);
        usize::try_from(least).map_or(Self::EMPTY, |least| Self { least, most })
    }

    #[inline]
    pub fn contains(self, count: usize) -> bool {
        self.least <= count && count <= self.most
    }

    pub fn is_empty(self) -> bool {
        self.least > self.most
    }

    pub fn intersect(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.min(other.most) }
    }
}

/// The least and the most of a range. The first is the greater if it is empty.
pub(crate) fn ends_of(range: &impl RangeBounds<u64>) -> (u64, u64) {
    let least = match range.start_bound() {
        Bound::Included(&least) => Some(least),
        Bound::Excluded(&below) => below.checked_add(1),
        Bound::Unbounded => Some(0),
    };
    let most = match range.end_bound() {
        Bound::Included(&most) => Some(most),
        Bound::Excluded(&above) => above.checked_sub(1),
        Bound::Unbounded => Some(u64::MAX),
    };
    least.zip(most).unwrap_or((1, 0))
}
