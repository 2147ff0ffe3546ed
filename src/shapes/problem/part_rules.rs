//! What is asked of the parts of a partition.

use std::ops::{Add, Sub};
use std::sync::Arc;

use crate::util::Interval;

/// Up to so many parts, it pays to count them even if the bounds see to their number: the last ones have little
/// choice. With more, the count would only keep the frontier from sharing its tables between rows.
const FEW_PARTS: usize = 4;

/// What some cells amount to, by two *measures*: their number, and their weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Measure(pub [u64; 2]);

impl Measure {
    #[inline]
    pub fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self([combine(self.0[0], other.0[0]), combine(self.0[1], other.0[1])])
    }

    #[inline]
    pub fn is_within(self, most: Self) -> bool {
        self.0[0] <= most.0[0] && self.0[1] <= most.0[1]
    }

    #[inline]
    pub fn size(self) -> u64 {
        self.0[0]
    }

    pub fn times(self, count: usize) -> Self {
        Self(self.0.map(|which| which.saturating_mul(count as u64)))
    }
}

impl Add for Measure {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }
}

/// It stops at 0.
impl Sub for Measure {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, u64::saturating_sub)
    }
}

/// The conditions as the user gave them.
#[derive(Clone, Debug)]
pub(crate) struct PartConditions {
    pub count: Option<usize>,
    /// The least and the most of each measure.
    pub bounds: [(u64, u64); 2],
    /// By cell; empty where cells weigh nothing.
    pub weights: Arc<[u32]>,
}

impl Default for PartConditions {
    fn default() -> Self {
        Self { count: None, bounds: [(0, u64::MAX); 2], weights: Arc::default() }
    }
}

#[derive(Debug)]
pub(crate) struct PartRules {
    /// The number of parts. It may be left out where the bounds allow no other.
    pub count: Option<usize>,
    /// For each part. The most is never above the total.
    pub least: Measure,
    pub most: Measure,
    pub total: Measure,
    pub weights: Arc<[u32]>,
}

impl PartRules {
    pub fn new(cells: usize, conditions: &PartConditions) -> Self {
        let PartConditions { count, bounds: [sizes, weights], .. } = *conditions;
        let total =
            Measure([cells as u64, conditions.weights.iter().copied().map(u64::from).sum()]);
        let least = Measure([sizes.0.max(1), weights.0]);
        let most = Measure([sizes.1, weights.1]).zip(total, u64::min);
        let mut rules = Self { count, least, most, total, weights: conditions.weights.clone() };
        if let Some(count) = count.filter(|&count| count > 0) {
            rules.tighten(count);
        }
        let possible = rules.parts_for(total);
        if possible.least == possible.most && count.is_none_or(|count| count == possible.least) {
            rules.count = Some(possible.least).filter(|&count| count <= FEW_PARTS);
        }
        rules
    }

    /// A part takes what the others cannot hold, and leaves what they need.
    fn tighten(&mut self, count: usize) {
        let (least, most) = self.beside(count - 1, self.total);
        for which in 0..2 {
            // A new upper bound costs the frontier a state for each load below it, so only a close one pays.
            if self.is_capped(which) || most.0[which] / 2 <= least.0[which] {
                self.least.0[which] = least.0[which];
                self.most.0[which] = most.0[which];
            }
        }
    }

    /// Whether a part can have too much of `which`.
    pub fn is_capped(&self, which: usize) -> bool {
        self.most.0[which] < self.total.0[which]
    }

    #[inline]
    pub fn measure_of(&self, cell: usize) -> Measure {
        Measure([1, self.weights.get(cell).map_or(0, |&weight| weight.into())])
    }

    /// The least and the most for a part that shares `measure` with so many `others`.
    pub fn beside(&self, others: usize, measure: Measure) -> (Measure, Measure) {
        (
            self.least.zip(measure - self.most.times(others), u64::max),
            self.most.zip(measure - self.least.times(others), u64::min),
        )
    }

    /// The numbers of parts that `measure` might be cut into.
    pub fn parts_for(&self, measure: Measure) -> Interval {
        let fewest = measure.zip(self.most, |measure, most| match (measure, most) {
            (0, _) => 0,
            (_, 0) => u64::MAX,
            _ => measure.div_ceil(most),
        });
        let most = measure
            .zip(self.least, |measure, least| measure.checked_div(least).unwrap_or(u64::MAX));
        let count = |parts| usize::try_from(parts).unwrap_or(usize::MAX);
        Interval {
            least: count(fewest.0[0].max(fewest.0[1])),
            most: count(most.0[0].min(most.0[1])),
        }
    }
}
