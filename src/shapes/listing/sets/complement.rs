//! Checks the condition on a set's complement, by searching outward from the set no further than
//! needed.
//!
//! The sets of a leaf batch share all cells but the last. So the complement of the shared cells is
//! checked once, and then each last cell only has to leave its own neighbours joined. A space of up
//! to 64 cells is simply flooded on bit masks, which is several times as fast.

use crate::shapes::problem::{Complement, Components, LocalCheck, SetProblem};
use crate::space::{Adjacency, NeighborMasks};
use crate::util::{VEC_GROWTH, first_bits, mask_of};

#[derive(Debug)]
pub(crate) struct ComplementRule {
    is_outside: Vec<bool>,
    /// If the complement must be connected, the number of components of the space. Otherwise they
    /// do not matter, since each has a cell of the outside.
    components: Option<usize>,
    /// On a small space, these are its neighbours and its outside.
    masks: Option<(NeighborMasks, u64)>,
}

impl ComplementRule {
    pub fn new(problem: &SetProblem, complement: &Complement) -> Self {
        let cells = problem.allowed.len();
        let mut is_outside = vec![false; cells];
        complement.outside().iter().for_each(|&cell| is_outside[cell as usize] = true);
        let components = matches!(complement, Complement::Connected)
            .then(|| Components::new(&problem.adjacency, &vec![true; cells]).sizes.len());
        let outside = complement.outside().iter().map(|&cell| cell as usize);
        let masks = (cells <= NeighborMasks::MAX_CELLS)
            .then(|| (NeighborMasks::new(&problem.adjacency), mask_of(outside)));
        Self { is_outside, components, masks }
    }
}

#[derive(Clone)]
pub(crate) struct ComplementCheck {
    is_in_set: Vec<bool>,
    local: LocalCheck,
}

impl ComplementCheck {
    /// Each cell has a flag and a group, and may be queued and start a group of its own.
    pub const BYTES_PER_CELL: usize = 5 + VEC_GROWTH * 12;

    pub fn new(cells: usize) -> Self {
        Self { is_in_set: vec![false; cells], local: LocalCheck::new(cells) }
    }

    /// Keeps the `last_cells` with which `set` leaves a complement that meets the `rule`. Returns
    /// the number of cells that it met.
    pub fn retain(
        &mut self,
        adjacency: &Adjacency,
        rule: &ComplementRule,
        set: &[u32],
        last_cells: &mut Vec<u32>,
    ) -> usize {
        if let Some((masks, outside)) = &rule.masks {
            let [all] = first_bits(adjacency.cell_count());
            let others = all & !mask_of(set.iter().map(|&cell| cell as usize));
            last_cells.retain(|last| match (others & !(1 << last), rule.components) {
                (left, Some(_)) => masks.is_connected(left),
                (left, None) => masks.reaches_all(outside & left, left),
            });
            return adjacency.cell_count() / 2;
        }
        let Self { is_in_set, local } = self;
        let mut are_joined = |cells: &[u32], is_in_set: &[bool]| {
            let is_outside = |cell: u32| rule.is_outside[cell as usize];
            local.are_joined(
                adjacency,
                cells,
                |cell| !is_in_set[cell as usize],
                is_outside,
                usize::MAX,
            )
        };
        for &cell in set {
            is_in_set[cell as usize] = true;
        }
        let held_before = are_joined(set, is_in_set);
        last_cells.retain(|&last| {
            is_in_set[last as usize] = true;
            let borders_complement = |&cell: &u32| {
                adjacency.indices_around(cell as usize).any(|other| !is_in_set[other])
            };
            let (holds, leaves_cells) = if borders_complement(&last) {
                (held_before && are_joined(&[last], is_in_set), true)
            } else {
                // The last cell was a whole piece of the complement, so it may have filled a hole.
                let whole = [set, &[last]].concat();
                (held_before || are_joined(&whole, is_in_set), set.iter().any(borders_complement))
            };
            is_in_set[last as usize] = false;
            holds && rule.components.is_none_or(|count| count + usize::from(leaves_cells) == 2)
        });
        for &cell in set {
            is_in_set[cell as usize] = false;
        }
        set.len() + std::mem::take(&mut local.work)
    }
}
