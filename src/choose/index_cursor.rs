//! Stepping through a family of placements by indices alone, without making its items.

use std::sync::Arc;

use super::ranks::RankRange;
use super::subset::multinomial;
use super::{labeling, subset};

/// One placement: the indices of the sites that it uses, and the group of each, which is called its
/// label.
#[derive(Clone, Debug)]
pub(crate) struct IndexCursor {
    site_count: usize,
    group_sizes: Arc<[usize]>,
    indices: Vec<usize>,
    labels: Vec<usize>,
    /// The rank of `labels` among the labelings of one set of sites.
    labeling_rank: u128,
    /// The number of those labelings, or `None` if that is past `u128::MAX`.
    labelings: Option<u128>,
}

impl IndexCursor {
    /// It starts at the first item of the `range`, if there is one.
    pub(super) fn new(site_count: usize, group_sizes: &Arc<[usize]>, range: RankRange) -> Self {
        let used = group_sizes.iter().sum();
        let mut cursor = Self {
            site_count,
            group_sizes: Arc::clone(group_sizes),
            indices: vec![0; used],
            labels: vec![0; used],
            labeling_rank: 0,
            labelings: multinomial(group_sizes),
        };
        if range.len != Some(0) {
            cursor.seek(range.start);
        }
        cursor
    }

    #[inline]
    pub fn indices(&self) -> &[usize] {
        &self.indices
    }

    #[inline]
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    pub fn labeling_rank(&self) -> u128 {
        self.labeling_rank
    }

    /// How many placements use the same sites, from this one on.
    pub fn labelings_left(&self) -> u128 {
        self.labelings.unwrap_or(u128::MAX) - self.labeling_rank
    }

    /// Visits the labels of this placement and of those after it, `count` in all, and stays where
    /// it is.
    pub fn for_each_labeling(&self, count: usize, mut visit: impl FnMut(&[usize])) {
        let mut labels = self.labels.clone();
        for _ in 0..count {
            visit(&labels);
            labeling::advance(&mut labels);
        }
    }

    /// Moves to the next placement, which must exist. Returns the first position that may have
    /// changed.
    #[inline]
    pub fn advance(&mut self) -> usize {
        self.labeling_rank += 1;
        labeling::advance(&mut self.labels).unwrap_or_else(|| {
            self.start_next_sites();
            0
        })
    }

    /// Moves `count` placements on, where that is at most [`labelings_left`](Self::labelings_left).
    pub fn advance_by(&mut self, count: usize) {
        if count as u128 == self.labelings_left() {
            self.labels.sort_unstable();
            self.start_next_sites();
        } else {
            (0..count).for_each(|_| _ = self.advance());
        }
    }

    #[inline]
    fn start_next_sites(&mut self) {
        subset::advance(&mut self.indices, self.site_count);
        self.labeling_rank = 0;
    }

    /// Moves to a rank of the whole family.
    pub(super) fn seek(&mut self, rank: u128) {
        let set = self.labelings.map_or(0, |each| rank / each);
        self.labeling_rank = self.labelings.map_or(rank, |each| rank % each);
        subset::unrank(&mut self.indices, self.site_count, set);
        labeling::unrank(&mut self.labels, &self.group_sizes, self.labeling_rank);
    }

    pub(super) fn seek_last(&mut self) {
        subset::set_to_last(&mut self.indices, self.site_count);
        self.labels.sort_unstable();
        self.labels.reverse();
    }

    pub(super) fn advances_per_seek(&self) -> usize {
        let used = self.indices.len();
        let relabeling = labeling::unrank_cost(used, self.group_sizes.len());
        subset::unrank_cost(self.site_count, used).saturating_add(relabeling)
            / labeling::ADVANCE_COST
    }
}
