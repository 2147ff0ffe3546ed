//! Whether a set leaves the rest as it should, at a cost that follows the set and not the space.
//!
//! *Anchors* are the outside, or any one cell where the rest must be connected. A cell that is no farther
//! from them than all of the set has a free way there, so a flood from beside the set can stop at it:
//!
//! ```text
//!   0 0 0 0 0      steps from the anchors
//!   1 1 1 1 1
//!   2 # # # 2      a flood from either 3 at the side ends at a 2;
//!   3 # 3 # 3      that from the middle one never does
//!   4 # # # 4
//! ```

use std::collections::VecDeque;

use crate::shapes::problem::{Complement, Components, SetProblem};
use crate::space::Adjacency;

const FAR: u32 = u32::MAX;

#[derive(Debug)]
pub(crate) struct Anchors {
    steps: Vec<u32>,
    /// The components of the space that have none.
    stranded: usize,
    is_one_piece: bool,
}

impl Anchors {
    pub fn new(problem: &SetProblem, rest: &Complement) -> Self {
        let table = &problem.table;
        let is_one_piece = matches!(rest, Complement::Connected);
        // A set that holds the one anchor must flood all the rest, so it had better not be required.
        let is_spare = |&cell: &usize| {
            !problem.allowed[cell] || problem.quotas.iter().all(|quota| !quota.members[cell])
        };
        let cells = || (0..table.cell_count()).rev();
        let spare = cells().find(is_spare).or(cells().next()).filter(|_| is_one_piece);
        let mut queue: VecDeque<_> =
            rest.outside().iter().map(|&cell| cell as usize).chain(spare).collect();
        let mut steps = vec![FAR; table.cell_count()];
        for &cell in &queue {
            steps[cell] = 0;
        }
        while let Some(cell) = queue.pop_front() {
            for other in table.indices_around(cell) {
                if steps[other] == FAR {
                    steps[other] = steps[cell] + 1;
                    queue.push_back(other);
                }
            }
        }
        let is_far: Vec<_> = steps.iter().map(|&steps| steps == FAR).collect();
        Self { steps, stranded: Components::new(table, &is_far).sizes.len(), is_one_piece }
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
    /// The set, and then the floods.
    visited: Vec<usize>,
    /// The cells that were looked at; the caller takes them away.
    pub looks: usize,
}

impl ComplementCheck {
    pub fn new(cells: usize) -> Self {
        Self { seen: vec![Seen::No; cells], visited: Vec::new(), looks: 0 }
    }

    /// `set` is connected and not empty.
    pub fn accepts(
        &mut self,
        table: &Adjacency,
        anchors: &Anchors,
        set: impl Iterator<Item = usize>,
    ) -> bool {
        self.visited.drain(..).for_each(|cell| self.seen[cell] = Seen::No);
        self.visited.extend(set);
        self.visited.iter().for_each(|&cell| self.seen[cell] = Seen::InSet);
        let nearest = self.visited.iter().map(|&cell| anchors.steps[cell]).min().unwrap_or(FAR);
        // Pieces without an anchor: one if the set holds the only anchor, and otherwise none.
        let wanted = usize::from(anchors.is_one_piece && nearest == 0);
        let mut loose = anchors.stranded - usize::from(nearest == FAR);
        for member in 0..self.visited.len() {
            let around = table.around(self.visited[member]);
            self.looks += around.len();
            for &start in around {
                if self.seen[start as usize] == Seen::No && loose <= wanted {
                    let is_free = |cell: usize| anchors.steps[cell] <= nearest.min(FAR - 1);
                    loose += usize::from(!self.escapes(table, start as usize, is_free));
                }
            }
        }
        loose == wanted
    }

    fn escapes(
        &mut self,
        table: &Adjacency,
        start: usize,
        is_free: impl Fn(usize) -> bool,
    ) -> bool {
        let first = self.visited.len();
        let mut escaped = is_free(start);
        let mut next = first;
        self.visited.push(start);
        self.seen[start] = Seen::Flooding;
        while !escaped && let Some(&cell) = self.visited.get(next) {
            next += 1;
            self.looks += table.arcs(cell).len();
            for other in table.indices_around(cell) {
                // An earlier flood that stopped short of this one had escaped.
                escaped |= self.seen[other] == Seen::Settled;
                if self.seen[other] == Seen::No {
                    self.seen[other] = Seen::Flooding;
                    self.visited.push(other);
                    escaped |= is_free(other);
                }
            }
        }
        self.visited[first..].iter().for_each(|&cell| self.seen[cell] = Seen::Settled);
        escaped
    }
}
