//! Cells that are joined into groups, pair by pair.

use crate::space::to_u32;

/// Each cell points to an earlier one of its group, or to itself.
pub(crate) struct UnionFind(Vec<u32>);

impl UnionFind {
    pub fn new(cells: usize) -> Self {
        Self((0..to_u32(cells)).collect())
    }

    /// Tells whether they were in two groups.
    pub fn union(&mut self, cells: [u32; 2]) -> bool {
        let [a, b] = cells.map(|mut cell| {
            while self.0[cell as usize] != cell {
                self.0[cell as usize] = self.0[self.0[cell as usize] as usize];
                cell = self.0[cell as usize];
            }
            cell
        });
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }

    /// For each cell, the first of its group.
    pub fn into_roots(mut self) -> Vec<u32> {
        for cell in 0..self.0.len() {
            self.0[cell] = self.0[self.0[cell] as usize];
        }
        self.0
    }
}
