//! The fast path for a subtree with no condition but size, on a small space. Plain recursion keeps a
//! node in registers, and cannot go deeper than 64.

use super::untried::pairs;
use crate::space::{NeighborMasks, pop_lowest, set_bits};
use crate::util::Interval;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BitNode {
    pub untried: u64,
    /// Cells that have never been untried on the way here, and may become so.
    pub fresh: u64,
}

impl BitNode {
    /// The child that holds `cell`, which has just left the untried ones.
    #[inline]
    pub fn child(self, masks: &NeighborMasks, cell: usize) -> Self {
        let found = masks.around(cell) & self.fresh;
        Self { untried: self.untried | found, fresh: self.fresh ^ found }
    }

    /// As [`UntriedSet::count_below`](super::ground::UntriedSet::count_below).
    pub fn count_below(mut self, masks: &NeighborMasks, totals: &mut [u64]) -> u64 {
        let [grandchildren, deeper @ ..] = totals else { return 0 };
        *grandchildren += self.grandchildren(masks);
        let mut nodes = 0;
        while !deeper.is_empty() && self.untried != 0 {
            let cell = pop_lowest(&mut self.untried);
            let child = self.child(masks, cell);
            nodes += 1;
            match deeper {
                [last] => *last += child.grandchildren(masks),
                _ => nodes += child.count_below(masks, deeper),
            }
        }
        nodes
    }

    /// A grandchild takes two untried cells, or one and a fresh neighbour of it.
    #[inline]
    fn grandchildren(self, masks: &NeighborMasks) -> u64 {
        let mut untried = 0;
        let mut outward = 0;
        for cell in set_bits(self.untried) {
            untried += 1;
            outward += (masks.around(cell) & self.fresh).count_ones();
        }
        pairs(untried) + u64::from(outward)
    }
}

pub(crate) struct Descent<'a, C, F> {
    pub masks: &'a NeighborMasks,
    pub sizes: Interval,
    pub by_index: &'a [C; NeighborMasks::MAX_CELLS],
    pub set: [C; NeighborMasks::MAX_CELLS],
    pub visit: F,
}

impl<C: Copy, F: FnMut(&[C])> Descent<'_, C, F> {
    /// Visits every set below a node of `depth` cells, in the walker's order. `spare` is as there.
    pub fn below(&mut self, mut node: BitNode, depth: usize, mut spare: i64) {
        if depth + 1 >= self.sizes.least {
            self.family(node.untried, depth);
        }
        while depth + 1 < self.sizes.most && spare >= 0 && node.untried != 0 {
            let child = self.take(&mut node, depth);
            if depth + 3 == self.sizes.most && depth + 2 < self.sizes.least {
                self.last_two_levels(child, depth + 1);
            } else {
                self.below(child, depth + 1, spare);
            }
            spare -= 1;
        }
    }

    /// Nearly all the time goes here, so it has neither calls nor checks.
    #[inline]
    fn last_two_levels(&mut self, mut node: BitNode, depth: usize) {
        while node.untried != 0 {
            let child = self.take(&mut node, depth);
            self.family(child.untried, depth + 1);
        }
    }

    #[inline]
    fn take(&mut self, node: &mut BitNode, depth: usize) -> BitNode {
        let cell = pop_lowest(&mut node.untried);
        self.set[depth] = self.by_index[cell];
        node.child(self.masks, cell)
    }

    #[inline]
    fn family(&mut self, last_cells: u64, depth: usize) {
        let set = &mut self.set[..=depth];
        for last in set_bits(last_cells) {
            set[depth] = self.by_index[last];
            (self.visit)(set);
        }
    }
}
