//! Random trials of a crossing, by invasion percolation (Wilkinson and Willemsen, 1983).
//!
//! A trial puts the cells in random order, and notes how many of them it takes to join the two
//! sides. A random subset of n cells is like the first n of such an order. So the trials serve
//! every chance, through the binomial law (Newman and Ziff, "A fast Monte Carlo algorithm for site
//! or bond percolation", 2001).
//!
//! That number is found by a flood from one side. Wherever the flood is stuck, it lets in the
//! earliest cell beside it. The last cell that had to be let in completes the first crossing.
//! Unlike a union-find of all cells, this looks only at those that are joined to one side.
//!
//! The flood wanders, so its speed depends on how much of what it reads stays in the cache. Two
//! things keep that small. A cell gets its random key only when it is met, so the keys are read in
//! order. And cells whose neighbours lie at the same offsets, as most do on a board, share one row
//! of the table of neighbours.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rustc_hash::FxHasher;

use crate::limits::{Abort, MeterScope};
use crate::shapes::footprint::Footprint;
use crate::space::Adjacency;
use crate::util::{halves, to_u32};

/// Stands in place of a model for each cell of the far side, whose neighbours are never needed.
const GOAL: u32 = u32::MAX;

pub(crate) struct Invasion<'a> {
    adjacency: &'a Adjacency,
    /// For each cell, a cell whose neighbours lie at the same offsets, and whose row is read in
    /// place of its own.
    models: Vec<u32>,
    from: &'a [u32],
    /// The seed of the first trial. It is scrambled, so that nearby seeds of the user's share no
    /// trials.
    first_seed: u64,
}

/// The buffers that one thread reuses for all its trials.
struct FloodBuffers {
    /// The random keys, which cells take in the order in which they are met. A lower key comes
    /// earlier in the trial.
    keys: Vec<u32>,
    is_met: Vec<bool>,
    flooded: Vec<u32>,
    /// The ranks of the cells that have stopped the flood since it was last stuck.
    newly_blocking: Vec<u64>,
    /// The ranks of all other cells that stop the flood.
    blocking: BinaryHeap<Reverse<u64>>,
}

/// Packs a cell and its key into one number, which sorts by the key.
#[inline]
fn rank(key: u32, cell: u32) -> u64 {
    u64::from(key) << 32 | u64::from(cell)
}

/// Finds a model for each cell, through a small hash table of earlier ones. A collision only loses
/// some sharing.
fn models(adjacency: &Adjacency) -> Vec<u32> {
    let offsets = |cell: u32| {
        adjacency.around(cell as usize).iter().map(move |other| other.wrapping_sub(cell))
    };
    let mut earlier = vec![0; adjacency.cell_count().min(1 << 16).next_power_of_two()];
    let model_of = |cell| {
        let mut hasher = FxHasher::default();
        offsets(cell).for_each(|offset| offset.hash(&mut hasher));
        let slot = halves(hasher.finish())[1] as usize & (earlier.len() - 1);
        if !offsets(earlier[slot]).eq(offsets(cell)) {
            earlier[slot] = cell;
        }
        earlier[slot]
    };
    (0..to_u32(adjacency.cell_count())).map(model_of).collect()
}

impl<'a> Invasion<'a> {
    /// The memory that each thread takes.
    pub const BYTES_PER_CELL: usize = 34;
    pub(in crate::shapes) const FOOTPRINT: Footprint =
        Footprint { bytes_per_cell: Self::BYTES_PER_CELL + 4, neighbor_tables: 0, other_bytes: 0 };

    pub fn new(adjacency: &'a Adjacency, from: &'a [u32], to: &[u32], seed: u64) -> Self {
        let mut models = models(adjacency);
        for &cell in to {
            models[cell as usize] = GOAL;
        }
        let first_seed = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
        Self { adjacency, models, from, first_seed }
    }

    pub fn work_per_trial(adjacency: &Adjacency) -> u64 {
        (8 + 2 * (adjacency.cell_count() + adjacency.arc_count())) as u64
    }

    /// For each number of cells from 0, how many of the `trials` first crossed with so many. A
    /// trial depends only on the seed and its own number.
    pub fn run(&self, trials: Range<u64>, scope: &MeterScope<'_>) -> Result<Vec<u64>, Abort> {
        let cells = self.adjacency.cell_count();
        let mut counts = vec![0; cells + 1];
        let mut buffers = FloodBuffers {
            keys: vec![0; (cells + 1).next_multiple_of(2)],
            is_met: vec![false; cells],
            flooded: vec![0; cells + 1],
            newly_blocking: vec![0; cells + 1],
            blocking: BinaryHeap::with_capacity(cells),
        };
        let mut work = 0;
        for number in trials {
            let mut random =
                Xoshiro256PlusPlus::seed_from_u64(self.first_seed.wrapping_add(number));
            buffers.keys.as_chunks_mut().0.fill_with(|| halves(random.next_u64()));
            if let Some(last) = self.key_of_first_crossing(&mut buffers) {
                // The keys that were not taken belong to the cells that were not met.
                counts[buffers.keys[..cells].iter().filter(|&&key| key <= last).count()] += 1;
            }
            work += Self::work_per_trial(self.adjacency);
            scope.spend_if_due(&mut work)?;
        }
        Ok(counts)
    }

    /// The key of the cell with which the two sides are first joined.
    #[expect(clippy::needless_bitwise_bool, reason = "a lazy operator is a branch to mispredict")]
    fn key_of_first_crossing(&self, buffers: &mut FloodBuffers) -> Option<u32> {
        let FloodBuffers { keys, is_met, flooded, newly_blocking, blocking } = buffers;
        let is_met = is_met.as_mut_slice();
        let keys = keys.as_slice();
        let flooded = flooded.as_mut_slice();
        let newly_blocking = newly_blocking.as_mut_slice();
        is_met.fill(false);
        for &cell in self.from {
            is_met[cell as usize] = true;
        }
        blocking.clear();
        blocking.extend(keys.iter().zip(self.from).map(|(&key, &cell)| Reverse(rank(key, cell))));
        let mut met = self.from.len();
        while let Some(Reverse(earliest)) = blocking.pop() {
            let [last, first] = halves(earliest);
            flooded[0] = first;
            let mut head = 0;
            let mut tail = 1;
            let mut blocked = 0;
            while head < tail {
                let cell = flooded[head];
                head += 1;
                let model = self.models[cell as usize];
                if model == GOAL {
                    return Some(last);
                }
                // Write every neighbour to both lists, and keep it in at most one. A branch would
                // be mispredicted.
                for &of_model in self.adjacency.around(model as usize) {
                    let neighbor = of_model + (cell - model);
                    let is_new = !std::mem::replace(&mut is_met[neighbor as usize], true);
                    let key = keys[met];
                    met += usize::from(is_new);
                    flooded[tail] = neighbor;
                    tail += usize::from(is_new & (key <= last));
                    newly_blocking[blocked] = rank(key, neighbor);
                    blocked += usize::from(is_new & (key > last));
                }
            }
            blocking.extend(newly_blocking[..blocked].iter().copied().map(Reverse));
        }
        None
    }
}
