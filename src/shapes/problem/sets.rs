//! The connected sets that a query asks for.

use std::sync::OnceLock;

use super::components::Components;
use super::conditions::{Complement, Conditions};
use super::steiner::{SteinerTable, disallow_far_cells};
use crate::limits::Burden;
use crate::shapes::interval::Interval;
use crate::space::Adjacency;

#[derive(Clone, Debug)]
pub(crate) struct Quota {
    /// False for cells that are not allowed.
    pub members: Vec<bool>,
    pub total: usize,
    /// `most` is `usize::MAX` if no set can pass it.
    pub wanted: Interval,
}

/// A set, by the indices of its cells in any order.
pub(crate) struct WeightedSet {
    pub weight: i64,
    pub cells: Vec<u32>,
}

#[derive(Debug)]
pub(crate) struct SetProblem {
    pub adjacency: Adjacency,
    /// False for cells that are in no set: they must be avoided, or cannot be joined to what is required.
    pub allowed: Vec<bool>,
    pub allowed_count: usize,
    pub components: Components,
    /// Present if the size is bounded and a set must hold several terminals.
    pub steiner: Option<SteinerTable>,
    /// Within `1..=allowed_count`, or empty if no set can meet the conditions.
    pub sizes: Interval,
    pub quotas: Vec<Quota>,
    pub complement: Option<Complement>,
    every_cell: OnceLock<Box<Self>>,
}

impl SetProblem {
    pub fn new(adjacency: Adjacency, conditions: &Conditions) -> Self {
        let (ref conditions, complement) = conditions.simplified();
        let (mut allowed, steiner) = find_allowed(&adjacency, conditions);
        let components = viable_components(&adjacency, conditions, &mut allowed);
        let allowed_count = count_true(&allowed);
        let mut sizes = conditions.sizes.intersect(Interval { least: 1, most: allowed_count });
        let mut quotas = Vec::new();
        for (cells, wanted) in &conditions.quotas {
            let mut members = vec![false; allowed.len()];
            cells.iter().for_each(|&cell| members[cell as usize] = allowed[cell as usize]);
            let total = count_true(&members);
            let possible = wanted.intersect(Interval { least: 0, most: total });
            let others = allowed_count - total;
            let implied = Interval { least: possible.least, most: possible.most + others };
            sizes = sizes.intersect(if possible.is_empty() { Interval::EMPTY } else { implied });
            // A quota on all the cells only bounds the size, which was just done.
            if others > 0 {
                quotas.push(Quota { members, total, wanted: *wanted });
            }
        }
        quotas.retain_mut(|quota| {
            if quota.wanted.most >= quota.total.min(sizes.most) {
                quota.wanted.most = usize::MAX;
            }
            !sizes.is_empty() && quota.wanted != Interval::ANY
        });
        Self {
            adjacency,
            allowed,
            allowed_count,
            components,
            steiner,
            sizes,
            quotas,
            complement,
            every_cell: OnceLock::new(),
        }
    }

    /// The same sets, with every cell allowed and a quota of 0 on those that were not. A frontier needs this
    /// form for a condition on the complement, since those cells are part of the complement.
    pub fn with_every_cell(&self) -> &Self {
        let cells = self.allowed.len();
        let barred = self.allowed.len() - self.allowed_count;
        if barred == 0 {
            return self;
        }
        self.every_cell.get_or_init(|| {
            let allowed = vec![true; cells];
            let members = self.allowed.iter().map(|&ok| !ok).collect();
            let barring = Quota { members, total: barred, wanted: Interval { least: 0, most: 0 } };
            let most = if self.sizes.most == self.allowed_count { cells } else { self.sizes.most };
            Box::new(Self {
                adjacency: self.adjacency.clone(),
                components: Components::new(&self.adjacency, &allowed),
                allowed,
                allowed_count: cells,
                steiner: None,
                sizes: Interval { most, ..self.sizes },
                quotas: self.quotas.iter().cloned().chain([barring]).collect(),
                complement: self.complement.clone(),
                every_cell: OnceLock::new(),
            })
        })
    }

    /// The condition, if any, that forces a frontier to decide cells which are in no set.
    pub fn widening_condition(&self) -> Option<Burden> {
        self.complement
            .as_ref()
            .filter(|_| self.allowed_count < self.allowed.len())
            .map(Complement::burden)
    }

    /// Whether size is the only condition left.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.quotas.is_empty() && self.complement.is_none()
    }

    pub fn allowed_cells(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.allowed.len()).filter(|&cell| self.allowed[cell])
    }

    pub fn allowed_around(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.adjacency.indices_around(cell).filter(|&other| self.allowed[other])
    }
}

/// Rules out the cells that a quota forbids, and those too far from what is required.
fn find_allowed(
    adjacency: &Adjacency,
    conditions: &Conditions,
) -> (Vec<bool>, Option<SteinerTable>) {
    let mut allowed = vec![true; adjacency.cell_count()];
    let size = conditions.sizes.most;
    for (cells, _) in conditions.quotas.iter().filter(|(_, wanted)| wanted.most == 0) {
        cells.iter().for_each(|&cell| allowed[cell as usize] = false);
    }
    if size >= allowed.len() {
        return (allowed, None);
    }
    let terminals =
        disallow_far_cells(conditions.terminals().collect(), size, adjacency, &mut allowed);
    let steiner = SteinerTable::new(&terminals, size, adjacency, &allowed);
    if let Some(steiner) = &steiner {
        for (cell, allowed) in allowed.iter_mut().enumerate() {
            *allowed = *allowed && steiner.can_hold(cell);
        }
    }
    (allowed, steiner)
}

/// Rules out the components that are too small, or hold too little of some quota.
fn viable_components(
    adjacency: &Adjacency,
    conditions: &Conditions,
    allowed: &mut [bool],
) -> Components {
    let mut components = Components::new(adjacency, allowed);
    for (cells, wanted) in conditions.quotas.iter().filter(|(_, wanted)| wanted.least > 0) {
        components.require(cells, wanted.least, allowed);
    }
    let too_small =
        components.sizes.iter_mut().filter(|size| (**size as usize) < conditions.sizes.least);
    too_small.for_each(|size| *size = 0);
    for (cell, allowed) in allowed.iter_mut().enumerate() {
        *allowed = *allowed && components.size_at(cell) > 0;
    }
    components
}

fn count_true(flags: &[bool]) -> usize {
    flags.iter().filter(|&&flag| flag).count()
}
