//! The connected sets that a query asks for.

use std::sync::OnceLock;

use itertools::Itertools;

use super::components::Components;
use super::conditions::{Complement, Conditions};
use super::steiner::{SteinerTable, disallow_far_cells};
use crate::limits::Burden;
use crate::shapes::interval::Interval;
use crate::space::Adjacency;
use crate::util::{to_f64, to_u32};

#[derive(Clone, Debug)]
pub(crate) struct Quota {
    /// Whether each cell is a member. A cell that is not allowed is none.
    pub members: Vec<bool>,
    pub total: usize,
    /// The upper bound is `usize::MAX` if no set can pass it.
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
    /// Whether a set may hold each cell. The others must be avoided, or are too far from the
    /// required cells.
    pub allowed: Vec<bool>,
    pub allowed_count: usize,
    pub components: Components,
    /// There is a table if the size is bounded and a set must hold several terminals.
    pub steiner: Option<SteinerTable>,
    /// The sizes lie within `1..=allowed_count`. There are none if no set can meet the conditions.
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

    /// The same sets, with every cell allowed and a quota of 0 on those that were not. A frontier
    /// needs this form for a condition on the complement, since those cells are part of the
    /// complement.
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

    /// Splits the problem, so that each component can go to the engine that suits it. Returns
    /// `None` if there is only one, or if the complement of a set matters, since that lies in all
    /// of them.
    pub fn split(&self) -> Option<impl Iterator<Item = Component>> {
        let count = self.components.sizes.iter().filter(|&&size| size > 0).count();
        if count < 2 || self.complement.is_some() {
            return None;
        }
        let is_tiny = |&cell: &u32| self.components.size_at(cell as usize) <= TINY;
        let component = |&cell: &u32| self.components.of_cell[cell as usize];
        let key = |cell| (u32::from(is_tiny(&cell)) << 31 | component(&cell), cell);
        let keyed = self.allowed_cells().map(to_u32).map(key);
        let cells = keyed.sorted_unstable().map(|(_, cell)| cell).collect_vec();
        let mut local = vec![0; self.allowed.len()];
        let mut done = 0;
        Some(std::iter::from_fn(move || {
            let belong_together = |a: &u32, b: &u32| is_tiny(a) || component(a) == component(b);
            let own = cells[done..].chunk_by(belong_together).next()?;
            done += own.len();
            own.iter().zip(0..).for_each(|(&cell, index)| local[cell as usize] = index);
            let problem = self.within(own, &local);
            Some(Component { problem, cells: own.to_vec() })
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
        let quotas = quotas.collect();
        Self::new(adjacency, &Conditions { sizes: self.sizes, quotas, ..Conditions::NONE })
    }

    /// Whether the total, or with `by_size` the total of some size, is sure not to fit.
    ///
    /// A lower bound proves that in linear time.
    /// Take one connected set that meets the quotas, the *core*. Each cell next to it can be added
    /// or left out independently, so m such cells give 2^m different sets:
    ///
    /// ```text
    ///   . o o o o o
    ///   o # # # # #      # the core    o free to add or leave out
    ///   . o o o o o
    /// ```
    pub fn is_past_128_bits(&self, by_size: bool) -> bool {
        let mut met = vec![false; self.allowed.len()];
        let mut large = self.allowed_cells().filter(|&cell| self.components.size_at(cell) > 128);
        self.complement.is_none()
            && !self.sizes.is_empty()
            && large.any(|root| !met[root] && self.grows_enough(root, by_size, &mut met))
    }

    /// Grows a core from `root`, depth first, until it has enough free neighbours.
    fn grows_enough(&self, root: usize, by_size: bool, met: &mut [bool]) -> bool {
        let is_free = |cell: usize| {
            self.quotas.iter().all(|quota| !quota.members[cell] || quota.wanted.most == usize::MAX)
        };
        let mut held = vec![0; self.quotas.len()];
        let mut size = 0;
        let mut free = usize::from(is_free(root));
        let mut fringe = vec![to_u32(root)];
        met[root] = true;
        while let Some(cell) = fringe.pop().map(|cell| cell as usize) {
            let mut own = self.quotas.iter().zip(&held).filter(|(quota, _)| quota.members[cell]);
            let is_barred = own.clone().any(|(quota, &held)| held == quota.wanted.most);
            let is_needed = own.any(|(quota, &held)| held < quota.wanted.least);
            if is_barred || !(is_needed || self.allowed_around(cell).any(|other| !met[other])) {
                continue;
            }
            size += 1;
            free -= usize::from(is_free(cell));
            held.iter_mut()
                .zip(&self.quotas)
                .for_each(|(held, quota)| *held += usize::from(quota.members[cell]));
            for other in self.allowed_around(cell) {
                if !std::mem::replace(&mut met[other], true) {
                    free += usize::from(is_free(other));
                    fringe.push(to_u32(other));
                }
            }
            let meets_quotas =
                || self.quotas.iter().zip(&held).all(|(quota, &held)| held >= quota.wanted.least);
            if free >= 128 && meets_quotas() && self.has_enough_ways(size, free, by_size) {
                return true;
            }
        }
        false
    }

    /// Whether there are too many ways to add some of `free` cells to `size` and get a size that is
    /// wanted.
    fn has_enough_ways(&self, size: usize, free: usize, by_size: bool) -> bool {
        let Some(most) = self.sizes.most.checked_sub(size) else { return false };
        let least = self.sizes.least.saturating_sub(size);
        let most = most.min(free);
        if !by_size && least == 0 && most == free {
            return true;
        }
        // The binomial is largest in the middle, and its partial products only grow.
        let added = (free / 2).max(least).min(most);
        let mut ways = 1.0;
        least <= most
            && (0..added.min(free - added)).any(|taken| {
                ways *= to_f64(free - taken) / to_f64(taken + 1);
                ways > TOO_MANY
            })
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

/// Components up to this size have so few sets that they all go into one subproblem.
const TINY: usize = 12;

pub(crate) struct Component {
    pub problem: SetProblem,
    /// The index in the whole problem of each of its cells.
    pub cells: Vec<u32>,
}

/// This is a little past 2^128, to allow for the rounding of floats.
const TOO_MANY: f64 = 3.5e38;
