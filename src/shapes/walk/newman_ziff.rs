//! Newman and Ziff's method ("A fast Monte Carlo algorithm for site or bond percolation", 2001).
//!
//! A trial adds the cells in random order to a union-find, and notes how many it took to join the two sides. A random
//! subset of n cells is like the first n of such an order. So the trials serve every chance, through the binomial law.

use std::ops::Range;
use std::sync::Arc;

use super::Footprint;
use crate::limits::{Abort, MeterScope};
use crate::space::Adjacency;
use crate::util::{Random, UnionFind, splitmix64, to_u32};

/// In the union-find, the two sides come first, and then the cells in the order in which they are added. The oldest
/// cell of a cluster is thus its root, which keeps the paths short.
const SIDES: u32 = 2;
const ABSENT: u32 = u32::MAX;

pub(crate) struct NewmanZiff {
    /// Each side is one more neighbour of its cells, numbered after all the cells.
    adjacency: Adjacency,
    seed: u64,
}

impl NewmanZiff {
    /// The buffers of one thread.
    pub const BYTES_PER_CELL: usize = 24;
    pub(in crate::shapes) const FOOTPRINT: Footprint =
        Footprint { bytes_per_cell: 2 * Self::BYTES_PER_CELL, neighbor_tables: 1 };

    pub fn new(space: &Adjacency, sides: &[Arc<[u32]>; 2], seed: u64) -> Self {
        let cells = to_u32(space.cell_count());
        let mut adjacency = Adjacency::with_capacity(
            space.cell_count(),
            space.arc_count() + sides[0].len() + sides[1].len(),
        );
        for cell in 0..cells {
            let own_sides =
                (cells..).zip(sides).filter(|(_, side)| side.binary_search(&cell).is_ok());
            adjacency.push_row(
                space
                    .around(cell as usize)
                    .iter()
                    .copied()
                    .chain(own_sides.map(|(number, _)| number)),
            );
        }
        Self { adjacency, seed }
    }

    pub fn work_per_trial(&self) -> u64 {
        (8 + 2 * (2 * self.adjacency.cell_count() + self.adjacency.arc_count())) as u64
    }

    /// For each number of cells from 0, how many of the `trials` first crossed with so many. A trial depends only on the
    /// seed and its own number.
    pub fn run(&self, trials: Range<u64>, scope: &MeterScope<'_>) -> Result<Vec<u64>, Abort> {
        let cells = self.adjacency.cell_count();
        let mut counts = vec![0; cells + 1];
        let mut order = vec![0; cells];
        let mut elements = vec![ABSENT; cells + SIDES as usize];
        let mut present = Vec::new();
        let mut work = 0;
        for trial in trials {
            let random = Random::new(splitmix64(self.seed).wrapping_add(trial));
            if let Some(size) = self.first_crossing(random, &mut order, &mut elements, &mut present)
            {
                counts[size] += 1;
            }
            work += self.work_per_trial();
            scope.spend_if_due(&mut work)?;
        }
        Ok(counts)
    }

    /// The other arguments are buffers: the cells in order, the element of each, and those of one cell's neighbours.
    fn first_crossing(
        &self,
        mut random: Random,
        order: &mut [u32],
        elements: &mut [u32],
        present: &mut Vec<u32>,
    ) -> Option<usize> {
        let cells = order.len();
        order.iter_mut().zip(0..).for_each(|(entry, cell)| *entry = cell);
        elements[..cells].fill(ABSENT);
        elements[cells..].copy_from_slice(&[0, 1]);
        let mut clusters = UnionFind::new(elements.len());
        for added in 0..cells {
            order.swap(added, added + random.below(cells - added));
            let cell = order[added] as usize;
            let around = self.adjacency.around(cell);
            if present.len() < around.len() {
                present.resize(around.len(), 0);
            }
            // Write every neighbour, and keep only those that are present. A branch would be mispredicted.
            let mut count = 0;
            for &neighbor in around {
                present[count] = elements[neighbor as usize];
                count += usize::from(present[count] != ABSENT);
            }
            elements[cell] = SIDES + to_u32(added);
            if clusters.join_new(elements[cell], &present[..count]) == 0 && clusters.find(1) == 0 {
                return Some(added + 1);
            }
        }
        None
    }
}
