//! Disjoint sets, with path halving.

use super::casts::to_u32;

/// Each element points to a lower one of its set, or to itself. So a set's root is its lowest
/// element.
#[derive(Clone, Debug)]
pub(crate) struct UnionFind(Vec<u32>);

impl UnionFind {
    pub fn new(elements: usize) -> Self {
        Self((0..to_u32(elements)).collect())
    }

    /// Adds so many elements, each in a set of its own, and returns the first.
    #[inline]
    pub fn add(&mut self, elements: u32) -> u32 {
        let first = to_u32(self.0.len());
        self.0.extend(first..first + elements);
        first
    }

    /// The grandparent of `element`, which nearly always is its root.
    #[inline]
    pub fn ancestor(&self, element: u32) -> u32 {
        self.0[self.0[element as usize] as usize]
    }

    /// The `parent` must be lower than `element`. It must also be in the same set, unless `element`
    /// is a root.
    #[inline]
    pub fn set_parent(&mut self, element: u32, parent: u32) {
        self.0[element as usize] = parent;
    }

    #[inline]
    fn find(&mut self, element: u32) -> u32 {
        // Two steps without a test save a mispredicted branch.
        let mut root = self.ancestor(element);
        let parents = self.0.as_mut_slice();
        while parents[root as usize] != root {
            parents[root as usize] = parents[parents[root as usize] as usize];
            root = parents[root as usize];
        }
        parents[element as usize] = root;
        root
    }

    /// Tells whether they were in different sets.
    #[inline]
    pub fn union(&mut self, [a, b]: [u32; 2]) -> bool {
        let a = self.find(a);
        let b = self.find(b);
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }

    /// Asks `joins` only if they are in different sets.
    #[inline]
    pub fn union_if(&mut self, [a, b]: [u32; 2], joins: impl FnOnce() -> bool) {
        let a = self.find(a);
        let b = self.find(b);
        if a != b {
            let higher = a.max(b);
            self.0[higher as usize] = std::hint::select_unpredictable(joins(), a.min(b), higher);
        }
    }

    /// For each element, the number of its set, counted in the order of their lowest elements; and
    /// how many there are.
    pub fn into_labels(mut self) -> (Vec<u32>, usize) {
        let mut count = 0;
        for element in 0..self.0.len() {
            let parent = self.0[element] as usize;
            // A root takes the new label. Any other element then overwrites it with its parent's.
            self.0[element] = count;
            self.0[element] = self.0[parent];
            count += u32::from(parent == element);
        }
        (self.0, count as usize)
    }
}
