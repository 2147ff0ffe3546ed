//! Cells that are joined into groups, pair by pair.

use super::index::narrow;

/// Each cell points to an earlier one of its group, or to itself.
pub(crate) struct Groups(Vec<u32>);

impl Groups {
    pub fn new(cells: usize) -> Self {
        Self((0..narrow(cells)).collect())
    }

    /// Tells whether they were in two groups.
    pub fn join(&mut self, cells: [u32; 2]) -> bool {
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
    pub fn into_firsts(mut self) -> Vec<u32> {
        for cell in 0..self.0.len() {
            self.0[cell] = self.0[self.0[cell] as usize];
        }
        self.0
    }
}
