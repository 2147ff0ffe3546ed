//! The connected components of the allowed cells. A connected set lies within one of them.

use crate::space::Adjacency;
use crate::util::to_u32;

#[derive(Debug)]
pub(crate) struct Components {
    /// The component of each cell. It means nothing for a cell that is not allowed.
    pub of_cell: Vec<u32>,
    /// The cells in each component, or 0 once it is ruled out.
    pub sizes: Vec<u32>,
}

impl Components {
    pub fn new(adjacency: &Adjacency, allowed: &[bool]) -> Self {
        const UNMET: u32 = u32::MAX;
        let mut of_cell = vec![UNMET; allowed.len()];
        let mut sizes = Vec::new();
        let mut cells = Vec::new();
        for start in 0..allowed.len() {
            if allowed[start] && of_cell[start] == UNMET {
                let component = to_u32(sizes.len());
                let enter = |cell: usize| {
                    allowed[cell] && std::mem::replace(&mut of_cell[cell], component) == UNMET
                };
                adjacency.flood(start, &mut cells, enter, |_| ());
                sizes.push(to_u32(cells.len()));
                cells.clear();
            }
        }
        sizes.shrink_to_fit();
        Self { of_cell, sizes }
    }

    /// Rules out the components that hold fewer than `least` of the allowed `cells`.
    pub fn require(&mut self, cells: &[u32], least: usize, allowed: &[bool]) {
        let mut held = vec![0; self.sizes.len()];
        for &cell in cells.iter().filter(|&&cell| allowed[cell as usize]) {
            held[self.of_cell[cell as usize] as usize] += 1;
        }
        for (size, held) in self.sizes.iter_mut().zip(held) {
            *size = if held < least { 0 } else { *size };
        }
    }

    pub fn size_at(&self, cell: usize) -> usize {
        self.sizes[self.of_cell[cell] as usize] as usize
    }
}
