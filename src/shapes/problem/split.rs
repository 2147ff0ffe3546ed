//! Splits a problem into its components, so that each can go to the engine that suits it.

use itertools::Itertools;

use super::conditions::Conditions;
use super::sets::SetProblem;
use crate::space::Adjacency;
use crate::util::to_u32;

/// Components up to this size have so few sets that they all go into one subproblem.
const TINY: usize = 12;

pub(crate) struct Component {
    pub problem: SetProblem,
    /// The index in the whole problem of each of its cells.
    pub cells: Vec<u32>,
    /// False for the one that holds all the tiny components.
    pub is_connected: bool,
}

impl SetProblem {
    /// `None` if there is one component, or if the complement of a set matters, which lies in all of them.
    pub fn split(&self) -> Option<impl Iterator<Item = Component>> {
        self.components
            .sizes
            .iter()
            .filter(|&&size| size > 0)
            .nth(1)
            .filter(|_| self.complement.is_none())?;
        let is_tiny = |&cell: &u32| self.components.size_at(cell as usize) <= TINY;
        let component = |&cell: &u32| self.components.of_cell[cell as usize];
        let keyed = self
            .allowed_cells()
            .map(to_u32)
            .map(|cell| (u32::from(is_tiny(&cell)) << 31 | component(&cell), cell));
        let cells = keyed.sorted_unstable().map(|(_, cell)| cell).collect_vec();
        let mut local = vec![0; self.allowed.len()];
        let mut done = 0;
        Some(std::iter::from_fn(move || {
            let belong_together = |a: &u32, b: &u32| is_tiny(a) || component(a) == component(b);
            let own = cells[done..].chunk_by(belong_together).next()?;
            done += own.len();
            own.iter().zip(0..).for_each(|(&cell, index)| local[cell as usize] = index);
            Some(Component {
                problem: self.within(own, &local),
                cells: own.to_vec(),
                is_connected: !is_tiny(&own[0]),
            })
        }))
    }

    /// The problem on `cells` alone, where `local` gives the new index of each.
    fn within(&self, cells: &[u32], local: &[u32]) -> Self {
        let arcs = cells.iter().map(|&cell| self.adjacency.arcs(cell as usize).len()).sum();
        let mut adjacency = Adjacency::with_capacity(cells.len(), arcs);
        for &cell in cells {
            adjacency.push_row(self.allowed_around(cell as usize).map(|other| local[other]));
        }
        let quotas = self.quotas.iter().map(|quota| {
            let members = (0..).zip(cells).filter(|&(_, &cell)| quota.members[cell as usize]);
            (members.map(|(index, _)| index).collect(), quota.wanted)
        });
        Self::new(
            adjacency,
            &Conditions { sizes: self.sizes, quotas: quotas.collect(), ..Conditions::NONE },
        )
    }
}
