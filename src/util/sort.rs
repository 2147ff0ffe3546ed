//! Sorts for set-up code. Each sort with a type or a closure of its own adds about half a second to
//! the build, so callers share these.

/// Sorts `indices` by keys of up to 96 bits, and equal keys by the indices themselves.
pub(crate) fn sort_indices_by(indices: &mut [u32], mut key: impl FnMut(u32) -> u128) {
    let mut keyed: Vec<u128> =
        indices.iter().map(|&index| key(index) << 32 | u128::from(index)).collect();
    keyed.sort_unstable();
    for (index, keyed) in indices.iter_mut().zip(keyed) {
        *index = u32::try_from(keyed & u128::from(u32::MAX)).unwrap_or_default();
    }
}

/// Items in one flat vector, grouped by a small key.
#[derive(Debug)]
pub(crate) struct Groups<T> {
    /// Where each group starts, and where the last one ends.
    bounds: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy + Default> Groups<T> {
    /// A counting sort of items whose keys are below `key_count`. A group keeps its items' order.
    pub fn new(key_count: usize, keyed: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        // The bound after a group first holds its size, then where its next item goes, and so in
        // the end where it ends.
        let mut bounds = vec![0; key_count + 1];
        keyed.clone().for_each(|(key, _)| bounds[key + 1] += 1);
        let mut total = 0;
        for bound in &mut bounds {
            total += std::mem::replace(bound, total);
        }
        let mut items = vec![T::default(); total];
        keyed.for_each(|(key, item)| {
            items[bounds[key + 1]] = item;
            bounds[key + 1] += 1;
        });
        Self { bounds, items }
    }

    #[inline]
    pub fn get(&self, key: usize) -> &[T] {
        &self.items[self.bounds[key]..self.bounds[key + 1]]
    }

    pub fn get_mut(&mut self, key: usize) -> &mut [T] {
        &mut self.items[self.bounds[key]..self.bounds[key + 1]]
    }

    pub fn item_count(&self) -> usize {
        self.items.len()
    }
}
