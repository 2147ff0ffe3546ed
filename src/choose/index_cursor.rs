//! A walk through a family of placements that makes no items.

use super::binomial::multinomial;
use super::placements::Placements;
use super::{labeling, subset};

/// The coming placement: which sites it uses, and the group of each.
#[derive(Clone, Debug)]
pub(crate) struct IndexCursor {
    sites: usize,
    indices: Vec<usize>,
    labels: Vec<usize>,
    /// The rank of `labels` among the labelings of one set of sites, and their number.
    labeling_rank: u128,
    labelings: u128,
    /// `None` beyond `u128::MAX`.
    left: Option<u128>,
}

impl IndexCursor {
    pub fn new<T>(family: &Placements<T>) -> Self {
        let used = family.group_sizes.iter().sum();
        let labelings = multinomial(&family.group_sizes);
        let start = family.range.start;
        let (set, labeling_rank) =
            labelings.map_or((0, start), |each| (start / each, start % each));
        let mut indices = vec![0; used];
        let mut labels = vec![0; used];
        if family.range.len != Some(0) {
            subset::unrank(&mut indices, family.sites.len(), set);
            labeling::unrank(&mut labels, &family.group_sizes, labeling_rank);
        }
        let sites = family.sites.len();
        let labelings = labelings.unwrap_or(u128::MAX);
        Self { sites, indices, labels, labeling_rank, labelings, left: family.range.len }
    }

    pub fn indices(&self) -> &[usize] {
        &self.indices
    }

    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    pub fn labeling_rank(&self) -> u128 {
        self.labeling_rank
    }

    pub fn left(&self) -> Option<u128> {
        self.left
    }

    /// How many of the coming placements use the same sites, up to `most`.
    pub fn left_on_these_sites(&self, most: usize) -> usize {
        let left = (self.labelings - self.labeling_rank).min(self.left.unwrap_or(u128::MAX));
        usize::try_from(left).map_or(most, |left| left.min(most))
    }

    pub fn for_each_labeling(&self, count: usize, mut visit: impl FnMut(&[usize])) {
        let mut labels = self.labels.clone();
        for _ in 0..count {
            visit(&labels);
            labeling::advance(&mut labels);
        }
    }

    /// Passes `count` placements that use the same sites.
    pub fn skip(&mut self, count: usize) {
        self.left = self.left.map(|left| left - count as u128);
        self.labeling_rank += count as u128;
        if self.labeling_rank < self.labelings {
            for _ in 0..count {
                labeling::advance(&mut self.labels);
            }
        } else if self.left != Some(0) {
            subset::advance(&mut self.indices, self.sites);
            self.labels.sort_unstable();
            self.labeling_rank = 0;
        }
    }
}
