//! Disjoint sets, with path halving.

use super::casts::to_u32;

/// Each element points to a lower one of its set, or to itself. So a set's root is its lowest element.
#[derive(Clone, Debug)]
pub(crate) struct UnionFind(Vec<u32>);

impl UnionFind {
    pub fn new(elements: usize) -> Self {
        Self((0..to_u32(elements)).collect())
    }

    #[inline]
    fn find(&mut self, mut element: u32) -> u32 {
        while self.0[element as usize] != element {
            self.0[element as usize] = self.0[self.0[element as usize] as usize];
            element = self.0[element as usize];
        }
        element
    }

    /// Tells whether they were in different sets.
    #[inline]
    pub fn union(&mut self, elements: [u32; 2]) -> bool {
        let [a, b] = elements.map(|element| self.find(element));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }

    /// The root of each element.
    pub fn into_roots(mut self) -> Vec<u32> {
        for element in 0..self.0.len() {
            self.0[element] = self.0[self.0[element] as usize];
        }
        self.0
    }
}
