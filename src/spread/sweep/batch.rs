//! The seeds of the lists that were read ahead. Their cells are slots.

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
    pub fn within(bytes: usize) -> Self {
        let most_seeds = (bytes / size_of::<Seed<u32>>()).max(1);
        Self { seeds: Vec::new(), bounds: vec![0], done: 0, most_seeds }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.bounds.len() - 1 - self.done
    }

    #[inline]
    pub fn is_full(&self) -> bool {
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

    /// Marks the first `lists` as done.
    #[inline]
    pub fn advance(&mut self, lists: usize) {
        self.done += lists;
    }

    /// Drops the lists that are done.
    pub fn compact(&mut self) {
        let dropped = self.bounds[self.done];
        self.seeds.drain(..dropped);
        self.bounds.drain(..std::mem::take(&mut self.done));
        self.bounds.iter_mut().for_each(|bound| *bound -= dropped);
    }
}
