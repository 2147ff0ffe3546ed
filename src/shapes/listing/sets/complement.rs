//! Checks the condition on a set's complement, at a cost that depends on the set and not on the
//! space.
//!
//! Every piece of the complement must hold an *anchor*: a cell of the outside, or one arbitrary
//! cell if the complement must be connected. Each cell's distance from the anchors is known. A cell
//! that is no farther from them than every cell of the set has a shortest path that avoids the set,
//! so a flood can stop there:
//!
//! ```text
//!   0 0 0 0 0      distances from the anchors
//!   1 1 1 1 1
//!   2 # # # 2      a flood from either 3 at the side stops at a 2;
//!   3 # 3 # 3      one from the middle 3 never does
//!   4 # # # 4
//! ```

use crate::shapes::problem::{Complement, Components, SetProblem};
use crate::space::{Adjacency, FAR};
use crate::util::{VEC_GROWTH, to_u32};

#[derive(Debug)]
pub(crate) struct Anchors {
    distances: Vec<u32>,
    /// The number of components of the space that have no anchor.
    anchorless_components: usize,
    is_one_piece: bool,
}

impl Anchors {
    pub fn new(problem: &SetProblem, complement: &Complement) -> Self {
        let adjacency = &problem.adjacency;
        let is_one_piece = matches!(complement, Complement::Connected);
        // The check of a set that holds the only anchor floods the whole complement, so avoid a
        // quota's members.
        let is_outside_quotas = |&cell: &usize| {
            !problem.allowed[cell] || problem.quotas.iter().all(|quota| !quota.members[cell])
        };
        let cells = || (0..adjacency.cell_count()).rev();
        let only_anchor =
            cells().find(is_outside_quotas).or(cells().next()).filter(|_| is_one_piece);
        let anchors: Vec<u32> =
            complement.outside().iter().copied().chain(only_anchor.map(to_u32)).collect();
        let distances =
            adjacency.distances_from(&anchors, &vec![true; adjacency.cell_count()], usize::MAX);
        let is_far: Vec<_> = distances.iter().map(|&distance| distance == FAR).collect();
        Self {
            distances,
            anchorless_components: Components::new(adjacency, &is_far).sizes.len(),
            is_one_piece,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Seen {
    No,
    InSet,
    Flooding,
    Settled,
}

#[derive(Clone, Debug)]
pub(crate) struct ComplementCheck {
    seen: Vec<Seen>,
    /// The cells of the set, and then those that floods have reached.
    visited: Vec<usize>,
    /// The looks at a cell that the caller has not reported yet.
    pub cell_visits: usize,
}

impl ComplementCheck {
    pub const BYTES_PER_CELL: usize = size_of::<Seen>() + VEC_GROWTH * size_of::<usize>();

    pub fn new(cells: usize) -> Self {
        Self { seen: vec![Seen::No; cells], visited: Vec::new(), cell_visits: 0 }
    }

    /// Whether the complement of `set` meets the condition. The set must be connected and not
    /// empty.
    pub fn accepts(
        &mut self,
        adjacency: &Adjacency,
        anchors: &Anchors,
        set: impl Iterator<Item = usize>,
    ) -> bool {
        self.visited.drain(..).for_each(|cell| self.seen[cell] = Seen::No);
        self.visited.extend(set);
        self.visited.iter().for_each(|&cell| self.seen[cell] = Seen::InSet);
        let nearest = self.visited.iter().map(|&cell| anchors.distances[cell]).min().unwrap_or(FAR);
        // One piece must lack an anchor if the set holds the only anchor, and otherwise none may.
        let wanted = usize::from(anchors.is_one_piece && nearest == 0);
        let mut anchorless_pieces = anchors.anchorless_components - usize::from(nearest == FAR);
        for member in 0..self.visited.len() {
            let around = adjacency.around(self.visited[member]);
            self.cell_visits += around.len();
            for &start in around {
                if self.seen[start as usize] == Seen::No && anchorless_pieces <= wanted {
                    let is_free = |cell: usize| anchors.distances[cell] <= nearest.min(FAR - 1);
                    anchorless_pieces +=
                        usize::from(!self.reaches_anchor(adjacency, start as usize, is_free));
                }
            }
        }
        anchorless_pieces == wanted
    }

    fn reaches_anchor(
        &mut self,
        adjacency: &Adjacency,
        start: usize,
        is_free: impl Fn(usize) -> bool,
    ) -> bool {
        let first = self.visited.len();
        let mut has_reached = is_free(start);
        let mut next = first;
        self.visited.push(start);
        self.seen[start] = Seen::Flooding;
        while !has_reached && let Some(&cell) = self.visited.get(next) {
            next += 1;
            self.cell_visits += adjacency.arcs(cell).len();
            for other in adjacency.indices_around(cell) {
                // An earlier flood that touches this one must have stopped early, so it reached an
                // anchor.
                has_reached |= self.seen[other] == Seen::Settled;
                if self.seen[other] == Seen::No {
                    self.seen[other] = Seen::Flooding;
                    self.visited.push(other);
                    has_reached |= is_free(other);
                }
            }
        }
        self.visited[first..].iter().for_each(|&cell| self.seen[cell] = Seen::Settled);
        has_reached
    }
}
