//! Ranges of whole numbers with both ends included.

use std::ops::{Bound, RangeBounds};

/// An interval is empty if `least > most`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval<T = usize> {
    pub least: T,
    pub most: T,
}

impl<T: Copy + Ord> Interval<T> {
    #[inline]
    pub fn contains(self, value: T) -> bool {
        self.least <= value && value <= self.most
    }

    pub fn is_empty(self) -> bool {
        self.least > self.most
    }

    pub fn intersect(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.min(other.most) }
    }
}

impl Interval<u64> {
    pub fn of_u64(range: &impl RangeBounds<u64>) -> Self {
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
        let (least, most) = least.zip(most).unwrap_or((1, 0));
        Self { least, most }
    }
}

impl Interval {
    pub const ANY: Self = Self { least: 0, most: usize::MAX };
    pub const EMPTY: Self = Self { least: 1, most: 0 };

    pub fn of(range: &impl RangeBounds<usize>) -> Self {
        let widen = |bound: Bound<&usize>| bound.map(|&count| count as u64);
        let wide = Interval::of_u64(&(widen(range.start_bound()), widen(range.end_bound())));
        let most = usize::try_from(wide.most).unwrap_or(usize::MAX);
        usize::try_from(wide.least).map_or(Self::EMPTY, |least| Self { least, most })
    }
}
