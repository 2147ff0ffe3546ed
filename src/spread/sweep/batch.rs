//! The seeds of the lists that were read ahead, by slot.

use crate::spread::seed::Seed;

/// The most lists that a sweep reads ahead.
pub(super) const MOST_LISTS: usize = 512;

#[derive(Clone, Debug)]
pub(crate) struct Batch {
    pub seeds: Vec<Seed<u32>>,
    /// Where each list starts, and where the last one ends.
    bounds: Vec<usize>,
    /// The lists at the front that are done.
    done: usize,
    most_seeds: usize,
}

impl Batch {
    pub fn new(most_seeds: usize) -> Self {
        Self { seeds: Vec::new(), bounds: vec![0], done: 0, most_seeds: most_seeds.max(1) }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.bounds.len() - 1 - self.done
    }

    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.seeds.len() - self.bounds[self.done] >= self.most_seeds
    }

    /// Ends the list whose seeds were just pushed.
    #[inline]
    pub fn end_list(&mut self) {
        self.bounds.push(self.seeds.len());
    }

    #[inline]
    pub fn lists(&self) -> impl ExactSizeIterator<Item = &[Seed<u32>]> + Clone {
        self.bounds[self.done..].windows(2).map(|ends| &self.seeds[ends[0]..ends[1]])
    }

    #[inline]
    pub fn first(&self) -> &[Seed<u32>] {
        &self.seeds[self.bounds[self.done]..self.bounds[self.done + 1]]
    }

    #[inline]
    pub fn advance(&mut self, lists: usize) {
        self.done += lists;
    }

    /// Lets go of the lists that are done.
    pub fn compact(&mut self) {
        let gone = self.bounds[self.done];
        self.seeds.drain(..gone);
        self.bounds.drain(..std::mem::take(&mut self.done));
        self.bounds.iter_mut().for_each(|bound| *bound -= gone);
    }
}
