//! The conditions on the parts of a partition.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub, SubAssign};
use std::sync::Arc;

use crate::shapes::interval::Interval;

/// Where the bounds on a part imply the number of parts, that number is still tracked if it is at
/// most this. It then prunes well, since the last parts have little choice. A larger number would
/// mostly keep the frontier from reusing its tables from row to row.
const FEW_PARTS: usize = 4;

/// The number of some cells, and their total weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Measure {
    pub size: u64,
    pub weight: u64,
}

impl Measure {
    pub const ZERO: Self = Self { size: 0, weight: 0 };

    #[inline]
    pub fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self { size: combine(self.size, other.size), weight: combine(self.weight, other.weight) }
    }

    #[inline]
    pub fn is_within(self, most: Self) -> bool {
        self.size <= most.size && self.weight <= most.weight
    }

    pub fn times(self, count: usize) -> Self {
        self.zip(self, |value, _| value.saturating_mul(count as u64))
    }
}

impl Add for Measure {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }
}

/// Saturates at 0.
impl Sub for Measure {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, u64::saturating_sub)
    }
}

impl AddAssign for Measure {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Measure {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Sum for Measure {
    fn sum<I: Iterator<Item = Self>>(measures: I) -> Self {
        measures.fold(Self::ZERO, Add::add)
    }
}

/// The conditions as the user gave them.
#[derive(Clone, Debug)]
pub(crate) struct PartConditions {
    pub count: Option<usize>,
    pub sizes: Interval<u64>,
    /// The bounds on a part's total weight.
    pub sums: Interval<u64>,
    /// By cell; empty if no weights were given.
    pub weights: Arc<[u32]>,
}

impl Default for PartConditions {
    fn default() -> Self {
        let any = Interval::of_u64(&..);
        Self { count: None, sizes: any, sums: any, weights: Arc::default() }
    }
}

/// The least and the most that one part may measure.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PartBounds {
    pub least: Measure,
    pub most: Measure,
}

impl PartBounds {
    #[inline]
    pub fn contains(self, part: Measure) -> bool {
        self.least.is_within(part) && part.is_within(self.most)
    }
}

#[derive(Debug)]
pub(crate) struct PartRules {
    /// The number of parts. It may be `None` where the bounds allow only one number.
    pub count: Option<usize>,
    /// The bounds on each part. `most` is never above `total`.
    pub least: Measure,
    pub most: Measure,
    pub total: Measure,
    pub weights: Arc<[u32]>,
}

impl PartRules {
    pub fn new(cells: usize, conditions: &PartConditions) -> Self {
        let PartConditions { count, sizes, sums, ref weights } = *conditions;
        let total =
            Measure { size: cells as u64, weight: weights.iter().copied().map(u64::from).sum() };
        let least = Measure { size: sizes.least.max(1), weight: sums.least };
        let most = Measure { size: sizes.most, weight: sums.most }.zip(total, u64::min);
        let mut rules = Self { count, least, most, total, weights: Arc::clone(weights) };
        if let Some(count) = count.filter(|&count| count > 0) {
            rules.tighten(count);
        }
        let possible = rules.parts_for(total);
        if possible.least == possible.most && count.is_none_or(|count| count == possible.least) {
            rules.count = Some(possible.least).filter(|&count| count <= FEW_PARTS);
        }
        rules
    }

    /// Narrows the bounds by the number of parts. A new upper bound makes the frontier keep a state
    /// for each value below it, so it is added only if it is close to the lower bound.
    fn tighten(&mut self, count: usize) {
        let PartBounds { least, most } = self.bounds_of_one(count, self.total);
        if self.caps_size() || most.size / 2 <= least.size {
            self.least.size = least.size;
            self.most.size = most.size;
        }
        if self.caps_weight() || most.weight / 2 <= least.weight {
            self.least.weight = least.weight;
            self.most.weight = most.weight;
        }
    }

    /// Whether a part can be too large.
    pub fn caps_size(&self) -> bool {
        self.most.size < self.total.size
    }

    /// Whether a part can be too heavy.
    pub fn caps_weight(&self) -> bool {
        self.most.weight < self.total.weight
    }

    /// The field of a `measure` that the parts must share out most evenly: the weight if it is
    /// bounded, or else the size.
    pub fn balanced<'a>(&self, measure: &'a mut Measure) -> &'a mut u64 {
        let bounds_weight = self.caps_weight() || self.least.weight > 0;
        if bounds_weight { &mut measure.weight } else { &mut measure.size }
    }

    #[inline]
    pub fn measure_of(&self, cell: usize) -> Measure {
        Measure { size: 1, weight: self.weights.get(cell).map_or(0, |&weight| weight.into()) }
    }

    pub fn measure_of_all(&self, cells: &[u32]) -> Measure {
        cells.iter().map(|&cell| self.measure_of(cell as usize)).sum()
    }

    /// The bounds on one of exactly so many `parts` of the `whole`.
    pub fn bounds_of_one(&self, parts: usize, whole: Measure) -> PartBounds {
        self.bounds_among(Interval { least: parts, most: parts }, whole)
    }

    /// The bounds on one part, if some number of `parts`, at least 1, make up `whole`. It must take
    /// what the others cannot hold, and leave what they need.
    pub fn bounds_among(&self, parts: Interval, whole: Measure) -> PartBounds {
        PartBounds {
            least: self.least.zip(whole - self.most.times(parts.most - 1), u64::max),
            most: self.most.zip(whole - self.least.times(parts.least - 1), u64::min),
        }
    }

    /// The numbers of parts that cells of this `measure` might be cut into.
    pub fn parts_for(&self, measure: Measure) -> Interval {
        Interval { least: self.fewest_parts(measure), most: self.most_parts(measure) }
    }

    #[inline]
    pub fn fewest_parts(&self, measure: Measure) -> usize {
        let fewest = measure.zip(self.most, |value, most| match (value, most) {
            (0, _) => 0,
            (_, 0) => u64::MAX,
            _ => value.div_ceil(most),
        });
        usize::try_from(fewest.size.max(fewest.weight)).unwrap_or(usize::MAX)
    }

    #[inline]
    pub fn most_parts(&self, measure: Measure) -> usize {
        let most =
            measure.zip(self.least, |value, least| value.checked_div(least).unwrap_or(u64::MAX));
        usize::try_from(most.size.min(most.weight)).unwrap_or(usize::MAX)
    }
}
