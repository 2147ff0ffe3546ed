//! Newman and Ziff's method ("A fast Monte Carlo algorithm for site or bond percolation", 2001).
//!
//! A trial puts the cells in random order, and notes how many of them it takes to join the two sides. A random subset of
//! n cells is like the first n of such an order. So the trials serve every chance, through the binomial law.
//!
//! That number is found by invasion percolation (Wilkinson and Willemsen, 1983): flood from one side, and wherever the
//! flood is stuck, let in the earliest cell beside it. The last cell that had to be let in completes the first crossing.
//! Unlike a union-find of all cells, this looks only at those joined to one side, and stays close to them in memory.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::Footprint;
use crate::limits::{Abort, MeterScope};
use crate::space::Adjacency;
use crate::util::{Random, splitmix64};

pub(crate) struct NewmanZiff<'a> {
    adjacency: &'a Adjacency,
    from: &'a [u32],
    is_goal: Vec<bool>,
    seed: u64,
}

/// The buffers of one thread.
struct Trial {
    /// By cell. The cells are in the order of these, and then of their indices.
    keys: Vec<u32>,
    is_met: Vec<bool>,
    flooded: Vec<u32>,
    /// The cells that stopped the flood: the latest ones, and all others by their [`rank`].
    newly_blocking: Vec<u32>,
    blocking: BinaryHeap<Reverse<u64>>,
}

#[inline]
fn rank(key: u32, cell: u32) -> u64 {
    u64::from(key) << 32 | u64::from(cell)
}

#[expect(clippy::cast_possible_truncation, reason = "it takes both halves")]
#[inline]
fn halves(word: u64) -> [u32; 2] {
    [(word >> 32) as u32, word as u32]
}

impl<'a> NewmanZiff<'a> {
    /// For each thread.
    pub const BYTES_PER_CELL: usize = 32;
    pub(in crate::shapes) const FOOTPRINT: Footprint =
        Footprint { bytes_per_cell: Self::BYTES_PER_CELL + 1, neighbor_tables: 0 };

    pub fn new(adjacency: &'a Adjacency, from: &'a [u32], to: &[u32], seed: u64) -> Self {
        let mut is_goal = vec![false; adjacency.cell_count()];
        for &cell in to {
            is_goal[cell as usize] = true;
        }
        Self { adjacency, from, is_goal, seed }
    }

    pub fn work_per_trial(&self) -> u64 {
        (8 + 2 * (self.adjacency.cell_count() + self.adjacency.arc_count())) as u64
    }

    /// For each number of cells from 0, how many of the `trials` first crossed with so many. A trial depends only on the
    /// seed and its own number.
    pub fn run(&self, trials: Range<u64>, scope: &MeterScope<'_>) -> Result<Vec<u64>, Abort> {
        let cells = self.adjacency.cell_count();
        let mut counts = vec![0; cells + 1];
        let mut trial = Trial {
            keys: vec![0; cells.next_multiple_of(2)],
            is_met: vec![false; cells],
            flooded: vec![0; cells + 1],
            newly_blocking: vec![0; cells + 1],
            blocking: BinaryHeap::with_capacity(cells),
        };
        let mut work = 0;
        for number in trials {
            let mut random = Random::new(splitmix64(self.seed).wrapping_add(number));
            trial.keys.as_chunks_mut().0.fill_with(|| halves(random.bits()));
            if let Some([last_key, last_cell]) = self.last_of_first_crossing(&mut trial).map(halves)
            {
                let (up_to_it, after_it) = trial.keys[..cells].split_at(last_cell as usize + 1);
                let size = up_to_it.iter().filter(|&&key| key <= last_key).count()
                    + after_it.iter().filter(|&&key| key < last_key).count();
                counts[size] += 1;
            }
            work += self.work_per_trial();
            scope.spend_if_due(&mut work)?;
        }
        Ok(counts)
    }

    /// The rank of the cell with which the two sides are first joined.
    #[expect(clippy::needless_bitwise_bool, reason = "a lazy operator is a branch to mispredict")]
    fn last_of_first_crossing(&self, trial: &mut Trial) -> Option<u64> {
        let Trial { keys, is_met, flooded, newly_blocking, blocking } = trial;
        let is_met = is_met.as_mut_slice();
        let keys = &keys[..is_met.len()];
        let flooded = flooded.as_mut_slice();
        let newly_blocking = newly_blocking.as_mut_slice();
        let ranked = |&cell: &u32| Reverse(rank(keys[cell as usize], cell));
        is_met.fill(false);
        for &cell in self.from {
            is_met[cell as usize] = true;
        }
        blocking.clear();
        blocking.extend(self.from.iter().map(ranked));
        while let Some(Reverse(last)) = blocking.pop() {
            flooded[0] = halves(last)[1];
            let mut head = 0;
            let mut tail = 1;
            let mut blocked = 0;
            while head < tail {
                let cell = flooded[head] as usize;
                head += 1;
                if self.is_goal[cell] {
                    return Some(last);
                }
                // Write every neighbour to both lists, and keep it in at most one. A branch would be mispredicted.
                for &neighbor in self.adjacency.around(cell) {
                    let is_new = !std::mem::replace(&mut is_met[neighbor as usize], true);
                    let is_there = rank(keys[neighbor as usize], neighbor) < last;
                    flooded[tail] = neighbor;
                    tail += usize::from(is_new & is_there);
                    newly_blocking[blocked] = neighbor;
                    blocked += usize::from(is_new & !is_there);
                }
            }
            blocking.extend(newly_blocking[..blocked].iter().map(ranked));
        }
        None
    }
}
