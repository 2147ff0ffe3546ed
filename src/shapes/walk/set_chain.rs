//! A Metropolis-Hastings chain on connected sets. A step adds a cell beside the set, removes one,
//! or does both.
//!
//! Each change is as likely as its reverse, so in the long run all sets that the chain can reach
//! are equally likely:
//!
//! - To add, there are as many choices as the set has cells *beside* it, and to remove as many as
//!   it has cells. The change is accepted with the ratio of the choices there to the choices back.
//! - To move a cell, the set without it is the same on the way back, so the choices cancel.
//! - The check that nothing falls apart gets a random budget, which is mostly small. A change and
//!   its reverse make the very same checks, so a budget that runs out refuses both alike.

use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::shapes::footprint::Footprint;
use crate::shapes::interval::Interval;
use crate::shapes::problem::{Complement, Conditions, LocalCheck};
use crate::space::Adjacency;
use crate::util::to_u32;

/// The least budget of a check. Twice that is half as likely, and so on.
const LEAST_BUDGET: usize = 16;

pub(super) struct SetRules {
    pub adjacency: Adjacency,
    pub sizes: Interval,
    pub quotas: Vec<(Arc<[u32]>, Interval)>,
    /// The numbers of the quotas that count each cell.
    pub quotas_of_cell: Adjacency,
    /// For each cell, whether no quota forbids it.
    pub is_allowed: Vec<bool>,
    pub complement: Option<Complement>,
    /// For each cell, whether it counts as the outside, where holes are forbidden.
    pub is_outside: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Move,
    Add,
    Remove,
}

impl Kind {
    pub fn draw(random: &mut Xoshiro256PlusPlus) -> Self {
        [Self::Move, Self::Add, Self::Remove][random.random_range(..3_usize)]
    }
}

#[derive(Clone, Copy)]
struct Change {
    removed: Option<u32>,
    added: Option<u32>,
}

#[derive(Clone)]
pub(crate) struct SetChain {
    pub(super) rules: Arc<SetRules>,
    pub(super) random: Xoshiro256PlusPlus,
    pub(super) is_member: Vec<bool>,
    members: IndexedSet,
    /// The other cells that have a neighbour in the set.
    beside: IndexedSet,
    /// For each cell, how many of its neighbours are in the set.
    neighbors_in_set: Vec<u32>,
    /// For each quota, how many of its cells are in the set.
    pub(super) held: Vec<usize>,
    /// By how much the quotas are missed, in all.
    quota_gap: usize,
    pub(super) check: LocalCheck,
}

fn gap(value: usize, wanted: Interval) -> usize {
    wanted.least.saturating_sub(value) + value.saturating_sub(wanted.most)
}

impl SetChain {
    pub(in crate::shapes) fn footprint(conditions: &Conditions) -> Footprint {
        Footprint {
            bytes_per_cell: 80 + 4 * conditions.quotas.len(),
            neighbor_tables: 0,
            other_bytes: 0,
        }
    }

    /// The set is empty until the chain is started.
    pub fn new(adjacency: Adjacency, conditions: &Conditions, seed: u64) -> Self {
        let cells = adjacency.cell_count();
        let (Conditions { sizes, mut quotas, .. }, complement) = conditions.simplified();
        // This keeps the sum of the gaps from overflowing.
        for (_, wanted) in &mut quotas {
            wanted.least = wanted.least.min(cells + 1);
        }
        let mut unlisted: Vec<&[u32]> = quotas.iter().map(|(members, _)| &**members).collect();
        let mut quotas_of_cell =
            Adjacency::with_capacity(cells, unlisted.iter().map(|members| members.len()).sum());
        for cell in 0..to_u32(cells) {
            let counting =
                unlisted.iter_mut().zip(0..).filter(|(members, _)| members.first() == Some(&cell));
            quotas_of_cell.push_row(counting.map(|(members, quota)| {
                *members = &members[1..];
                quota
            }));
        }
        let mut is_allowed = vec![true; cells];
        for (members, _) in quotas.iter().filter(|(_, wanted)| wanted.most == 0) {
            members.iter().for_each(|&cell| is_allowed[cell as usize] = false);
        }
        let mut is_outside = vec![false; cells];
        complement
            .iter()
            .flat_map(Complement::outside)
            .for_each(|&cell| is_outside[cell as usize] = true);
        let most = cells.saturating_sub(matches!(complement, Some(Complement::Connected)).into());
        let sizes = sizes.intersect(Interval { least: 1, most });
        Self {
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            is_member: vec![false; cells],
            members: IndexedSet::new(cells),
            beside: IndexedSet::new(cells),
            neighbors_in_set: vec![0; cells],
            held: vec![0; quotas.len()],
            quota_gap: quotas.iter().map(|(_, wanted)| wanted.least).sum(),
            check: LocalCheck::new(cells),
            rules: Arc::new(SetRules {
                adjacency,
                sizes,
                quotas,
                quotas_of_cell,
                is_allowed,
                complement,
                is_outside,
            }),
        }
    }

    /// The cells of the set, in no order.
    pub fn cells(&self) -> &[u32] {
        self.members.cells()
    }

    /// By how much the set misses its size and its quotas.
    pub(super) fn gap(&self) -> usize {
        self.quota_gap + gap(self.cells().len(), self.rules.sizes)
    }

    pub fn step(&mut self) {
        let sizes = self.rules.sizes;
        let size = self.cells().len();
        let kind =
            if sizes.least == sizes.most { Kind::Move } else { Kind::draw(&mut self.random) };
        let choices = self.beside.cells().len();
        let change = self.make_change(kind);
        let is_accepted = match change {
            Change { removed: None, added: Some(_) } => self.random.random_range(..=size) < choices,
            Change { removed: Some(_), added: None } => {
                self.random.random_range(..self.beside.cells().len().max(1)) < size
            }
            _ => true,
        };
        self.keep_or_undo(change, is_accepted && self.gap() == 0);
    }

    /// A step for a set that misses its size or its quotas, which may miss them by up to `most_gap`
    /// afterwards.
    pub(super) fn step_within(&mut self, kind: Kind, most_gap: usize) {
        let change = self.make_change(kind);
        let has_both_sides = !self.cells().is_empty()
            && (self.cells().len() < self.is_member.len()
                || !matches!(self.rules.complement, Some(Complement::Connected)));
        self.keep_or_undo(change, has_both_sides && self.gap() <= most_gap);
    }

    /// Adds random cells beside the set, whatever that does to the conditions.
    pub(super) fn grow_to(&mut self, size: usize) {
        while self.cells().len() < size && self.make_change(Kind::Add).added.is_some() {}
    }

    fn make_change(&mut self, kind: Kind) -> Change {
        let removed = if kind == Kind::Add {
            None
        } else {
            self.members.cells().choose(&mut self.random).copied()
        };
        if let Some(cell) = removed {
            self.flip(cell);
        }
        let added = match self.beside.cells() {
            _ if kind == Kind::Remove => None,
            // A set of one cell can move anywhere.
            [] if self.cells().is_empty() => {
                Some(self.random.random_range(..to_u32(self.is_member.len())))
            }
            beside => beside.choose(&mut self.random).copied(),
        };
        if let Some(cell) = added {
            self.flip(cell);
        }
        Change { removed, added }
    }

    fn keep_or_undo(&mut self, change: Change, is_wanted: bool) {
        if !(is_wanted && (change.removed == change.added || self.holds_together(change))) {
            change.added.into_iter().chain(change.removed).for_each(|cell| self.flip(cell));
        }
    }

    /// Whether the set and its complement are as they must be, after a `change` from a state in
    /// which they were.
    fn holds_together(&mut self, change: Change) -> bool {
        let budget = LEAST_BUDGET << self.random.random::<u64>().trailing_zeros().min(26);
        let changed = || change.removed.into_iter().chain(change.added);
        if change.removed.is_some_and(|cell| self.is_enclosed(cell))
            || !changed().all(|cell| self.other_side_holds(cell, budget))
        {
            return false;
        }
        // These are the checks of the reverse change. They can fail only for lack of budget.
        changed().for_each(|cell| self.is_member[cell as usize] ^= true);
        let could_return = changed().all(|cell| self.other_side_holds(cell, budget));
        changed().for_each(|cell| self.is_member[cell as usize] ^= true);
        could_return
    }

    /// Whether a `cell` that has left the set is a piece of the complement by itself, where that is
    /// forbidden.
    fn is_enclosed(&self, cell: u32) -> bool {
        let is_allowed = match self.rules.complement {
            None => true,
            Some(Complement::Connected) => self.cells().len() + 1 == self.is_member.len(),
            Some(Complement::Reaching(_)) => self.rules.is_outside[cell as usize],
        };
        !is_allowed
            && self.neighbors_in_set[cell as usize] as usize
                == self.rules.adjacency.arcs(cell as usize).len()
    }

    /// Whether the other side, the set or its complement, stays connected without `cell`.
    fn other_side_holds(&mut self, cell: u32, budget: usize) -> bool {
        let Self { rules, is_member, check, .. } = self;
        let side = !is_member[cell as usize];
        let on_side = |other: u32| is_member[other as usize] == side;
        let is_anchor = |other: u32| !side && rules.is_outside[other as usize];
        (!side && rules.complement.is_none())
            || check.are_joined(&rules.adjacency, &[cell], on_side, is_anchor, budget)
    }

    /// Adds `cell`, or removes it.
    pub fn flip(&mut self, cell: u32) {
        let rules = &*self.rules;
        let is_added = !self.is_member[cell as usize];
        self.is_member[cell as usize] = is_added;
        self.members.set(cell, is_added);
        if self.neighbors_in_set[cell as usize] > 0 {
            self.beside.set(cell, !is_added);
        }
        for &neighbor in rules.adjacency.around(cell as usize) {
            let count = &mut self.neighbors_in_set[neighbor as usize];
            *count = if is_added { *count + 1 } else { *count - 1 };
            if *count == u32::from(is_added) && !self.is_member[neighbor as usize] {
                self.beside.set(neighbor, is_added);
            }
        }
        for quota in rules.quotas_of_cell.indices_around(cell as usize) {
            let wanted = rules.quotas[quota].1;
            let before = self.held[quota];
            self.held[quota] = if is_added { before + 1 } else { before - 1 };
            self.quota_gap = self.quota_gap + gap(self.held[quota], wanted) - gap(before, wanted);
        }
    }
}

/// A set of cells from which a random one can be drawn. Every operation takes constant time.
#[derive(Clone)]
struct IndexedSet {
    cells: Vec<u32>,
    /// The position among those of each cell that is in the set.
    positions: Vec<u32>,
}

impl IndexedSet {
    fn new(cell_count: usize) -> Self {
        Self { cells: Vec::with_capacity(cell_count), positions: vec![0; cell_count] }
    }

    #[inline]
    fn cells(&self) -> &[u32] {
        &self.cells
    }

    /// Adds a `cell` that is absent, or removes one that is present.
    #[inline]
    fn set(&mut self, cell: u32, is_present: bool) {
        if is_present {
            self.positions[cell as usize] = to_u32(self.cells.len());
            self.cells.push(cell);
        } else {
            let position = self.positions[cell as usize];
            self.positions[self.cells[self.cells.len() - 1] as usize] = position;
            self.cells.swap_remove(position as usize);
        }
    }
}
