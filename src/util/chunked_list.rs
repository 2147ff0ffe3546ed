//! A list that grows without moving its items. A `Vec` takes up to three times its length while it
//! grows, and this takes at most one chunk more than its length.

const CHUNK: usize = 1024;

#[derive(Clone, Debug)]
pub(crate) struct ChunkedList<T> {
    full: Vec<Vec<T>>,
    last: Vec<T>,
}

impl<T> Default for ChunkedList<T> {
    fn default() -> Self {
        Self { full: Vec::new(), last: Vec::new() }
    }
}

impl<T> ChunkedList<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.full.len() * CHUNK + self.last.len()
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        if self.last.len() == CHUNK {
            self.start_chunk();
        }
        self.last.push(item);
    }

    #[cold]
    fn start_chunk(&mut self) {
        self.full.push(std::mem::replace(&mut self.last, Vec::with_capacity(CHUNK)));
    }

    pub fn get(&self, index: usize) -> &T {
        &self.full.get(index / CHUNK).unwrap_or(&self.last)[index % CHUNK]
    }

    /// Hands out all the items, the latest chunk first, and frees the full chunks as it goes.
    #[inline]
    pub fn drain_with(&mut self, mut visit: impl FnMut(T)) {
        loop {
            self.last.drain(..).for_each(&mut visit);
            let Some(chunk) = self.full.pop() else { return };
            self.last = chunk;
        }
    }
}
