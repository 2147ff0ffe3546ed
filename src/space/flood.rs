//! Breadth-first searches on a table of neighbours, for the set-up of an engine. The engines' inner
//! loops have floods of their own, which are tuned to their data.

use std::collections::VecDeque;

use itertools::Itertools;

use super::adjacency::Adjacency;
use crate::util::to_u32;

/// The distance of a cell that is out of reach.
pub(crate) const FAR: u32 = u32::MAX;

impl Adjacency {
    /// Appends to `order` all that `start` reaches, breadth first. `enter` is offered `start` and
    /// then each neighbour that is met, and must accept a cell at most once. `each_ring` gets the
    /// cells at each distance, and may reorder them.
    pub fn flood(
        &self,
        start: usize,
        order: &mut Vec<u32>,
        mut enter: impl FnMut(usize) -> bool,
        mut each_ring: impl FnMut(&mut [u32]),
    ) {
        let mut ring = order.len();
        order.extend(enter(start).then_some(to_u32(start)));
        while ring < order.len() {
            let next_ring = order.len();
            each_ring(&mut order[ring..]);
            for index in ring..next_ring {
                let around = self.indices_around(order[index] as usize);
                order.extend(around.filter(|&other| enter(other)).map(to_u32));
            }
            ring = next_ring;
        }
    }

    /// Each cell's distance from the nearest of `sources`, through `allowed` cells. From `limit` on
    /// it is [`FAR`].
    pub fn distances_from(&self, sources: &[u32], allowed: &[bool], limit: usize) -> Vec<u32> {
        let mut distances = vec![FAR; self.cell_count()];
        for &source in sources.iter().filter(|&&source| allowed[source as usize]) {
            distances[source as usize] = 0;
        }
        self.relax_distances(&mut distances, allowed, limit);
        distances
    }

    /// Lowers each distance to one more than a neighbour's, wherever that is below `limit`. The
    /// known distances may differ, so they are sorted and merged with the queue.
    pub fn relax_distances(&self, distances: &mut [u32], allowed: &[bool], limit: usize) {
        let known = distances.iter().copied().zip(0_u32..).filter(|&(distance, _)| distance != FAR);
        let mut starts = known.sorted_unstable().peekable();
        let mut queue = VecDeque::new();
        while let Some((distance, cell)) = starts
            .next_if(|start| queue.front().is_none_or(|next| start <= next))
            .or_else(|| queue.pop_front())
            && distance as usize + 1 < limit
        {
            for other in self.indices_around(cell as usize) {
                if allowed[other] && distances[other] > distance + 1 {
                    distances[other] = distance + 1;
                    queue.push_back((distance + 1, to_u32(other)));
                }
            }
        }
    }
}
