//! The recombination chain ("Recombination: a family of Markov chains for redistricting", Harvard
//! Data Science Review, 2021). A step picks an edge between two parts, draws a spanning tree of
//! both, and cuts it where both sides fit:
//!
//! ```text
//!   a a b b      o─o─o o      a a a b
//!   a a b b      │     │      a b b b
//!                o┄o─o─o
//! ```
//!
//! Under tight bounds, such steps split the plans into classes that they cannot leave. So a few
//! steps are larger. They grow the two parts into a *group* along random edges, and cut one part
//! after another off it, each from a new tree. Some of them take two groups, and cut one into a
//! part fewer and the other into a part more, which also moves parts between pieces of the space.
//!
//! The reversible form has the law of Cannon, Duchin, Randall and Rule ("Spanning tree methods for
//! sampling graph partitions", 2022): a plan's share is the product of its parts' numbers of
//! spanning trees. It gets there by the Metropolis-Hastings rule, which refuses fewer moves and
//! needs no bound on the cuts of a tree. Think of each part of a group as cut off those before it,
//! from uniform trees of both sides and a random edge between them. The numbers of trees then
//! cancel, and the move is accepted with
//!
//! ```text
//!   fitting cuts of the new trees     choices of edges in picking the groups now
//!   ─────────────────────────────  ×  ────────────────────────────────────────────
//!   fitting cuts of the old trees     choices of edges in picking the groups after
//! ```

use std::sync::Arc;

use itertools::Itertools;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::spanning_tree::SpanningTree;
use crate::shapes::footprint::Footprint;
use crate::shapes::problem::{Measure, PartBounds, PartRules};
use crate::space::Adjacency;
use crate::util::{to_f64, to_u32};

/// The trees that a step draws for one cut before it gives up, unless it is reversible.
const TREES_PER_CUT: usize = 16;
/// The steps for each large one: half the cells, within these bounds. Small spaces have the most
/// closed classes, and large ones need the speed.
const STEPS_PER_LARGE_STEP: [u32; 2] = [12, 100];
/// The most parts that are added to a group.
const MOST_ADDED: u32 = 64;

#[derive(Clone)]
pub(crate) struct Recombination {
    pub(super) adjacency: Arc<Adjacency>,
    pub(super) rules: Arc<PartRules>,
    pub(super) random: Xoshiro256PlusPlus,
    pub is_reversible: bool,
    /// The number of each cell's part.
    pub owners: Vec<u32>,
    pub(super) parts: Vec<Vec<u32>>,
    pub(super) measures: Vec<Measure>,
    /// The number of edges between different parts.
    cut_edges: usize,
    pub(super) tree: SpanningTree,
}

impl Recombination {
    pub(in crate::shapes) const FOOTPRINT: Footprint =
        Footprint { bytes_per_cell: 144, neighbor_tables: 3, other_bytes: 0 };

    /// The chain has no parts until it is [started](Self::set_owners).
    pub fn new(adjacency: Adjacency, rules: PartRules, seed: u64) -> Self {
        Self {
            tree: SpanningTree::new(adjacency.cell_count()),
            adjacency: Arc::new(adjacency),
            rules: Arc::new(rules),
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            is_reversible: false,
            owners: Vec::new(),
            parts: Vec::new(),
            measures: Vec::new(),
            cut_edges: 0,
        }
    }

    pub(super) fn set_owners(&mut self, owners: Vec<u32>, count: usize) {
        self.parts = vec![Vec::new(); count];
        self.measures = vec![Measure::ZERO; count];
        self.cut_edges = 0;
        for (&owner, cell) in owners.iter().zip(0..) {
            self.parts[owner as usize].push(cell);
            self.measures[owner as usize] += self.rules.measure_of(cell as usize);
            let around = self.adjacency.indices_around(cell as usize);
            self.cut_edges += around.filter(|&other| owners[other] < owner).count();
        }
        self.owners = owners;
    }

    pub fn step(&mut self) {
        let Some(pair) = self.random_pair() else { return };
        let [least, most] = STEPS_PER_LARGE_STEP;
        if !self.random.random_ratio(1, to_u32(self.owners.len() / 2).clamp(least, most)) {
            return self.recombine([&pair, &[]], [&pair, &[]]);
        }
        let added = self.parts_to_add();
        if self.random.random_ratio(3, 4) {
            let group = self.grown(&pair, 2 + added);
            return self.recombine([&group, &[]], [&group, &[]]);
        }
        // The way back takes the same two lengths in the other order, so they are drawn alike.
        let lengths = [1 + added, self.parts_to_add()];
        let other = self.random.random_range(..to_u32(self.parts.len()));
        let giver = self.grown(&pair, lengths[0]);
        let taker = self.grown(&[other], lengths[1]);
        if [giver.len(), taker.len()] == lengths && !giver.iter().any(|part| taker.contains(part)) {
            let (kept, moved) = giver.split_at(added);
            self.recombine([&giver, &taker], [kept, &[&taker, moved].concat()]);
        }
    }

    /// A number from 1 up, which is at least n with a chance of about 24 / (n + 2)³. The long tail
    /// lets a whole ring of parts turn, and still adds only a constant to the mean work.
    pub(super) fn parts_to_add(&mut self) -> usize {
        let goes_on = |&count: &u32| self.random.random_ratio(count + 1, count + 4);
        1 + (1..MOST_ADDED).take_while(goes_on).count()
    }

    /// The parts at the ends of a uniformly random edge between two parts.
    fn random_pair(&mut self) -> Option<[u32; 2]> {
        while self.cut_edges > 0 {
            let arc = self.random.random_range(..self.adjacency.arc_count());
            let [a, b] = self.adjacency.ends_of(arc).map(|cell| self.owners[cell as usize]);
            if a != b {
                return Some([a, b]);
            }
        }
        None
    }

    /// Adds the parts at the ends of random edges out of a `group`, until it has `length` parts or
    /// fills its piece of the space.
    pub(super) fn grown(&mut self, group: &[u32], length: usize) -> Vec<u32> {
        let mut group = group.to_vec();
        while group.len() < length
            && let Some(&[_, beyond]) = self.edges_out(&group).choose(&mut self.random)
        {
            group.push(self.owners[beyond as usize]);
        }
        group
    }

    /// The edges from a `group` to the other parts.
    fn edges_out(&self, group: &[u32]) -> Vec<[u32; 2]> {
        let mut edges = Vec::new();
        for &part in group {
            for &cell in &self.parts[part as usize] {
                for &to in self.adjacency.around(cell as usize) {
                    let owner = self.owners[to as usize];
                    if owner != part && !group.contains(&owner) {
                        edges.push([cell, to]);
                    }
                }
            }
        }
        edges
    }

    /// Tries to cut the cells of each `old` group into the parts of the `new` group at its index.
    fn recombine(&mut self, old: [&[u32]; 2], new: [&[u32]; 2]) {
        let mut proposal = Vec::new();
        let mut forward = 1.0;
        for (old, new) in old.into_iter().zip(new).filter(|(old, _)| !old.is_empty()) {
            let Some(cuts) = self.propose(old, new, &mut proposal) else { return };
            forward *= cuts;
        }
        if !self.is_reversible {
            return self.exchange(&mut proposal);
        }
        forward *= self.choices_in_picking(old);
        let mut backward = self.cuts_of_old_trees(old[0]) * self.cuts_of_old_trees(old[1]);
        self.exchange(&mut proposal);
        backward *= self.choices_in_picking(if new[1].is_empty() { new } else { [new[1], new[0]] });
        if self.random.random::<f64>() * backward >= forward {
            self.exchange(&mut proposal);
        }
    }

    /// Cuts each `new` part, from the last, off the cells of the `old` ones, and adds it to the
    /// `proposal`. Returns the product of the trees' numbers of fitting cuts, unless one has none.
    fn propose(
        &mut self,
        old: &[u32],
        new: &[u32],
        proposal: &mut Vec<(u32, Vec<u32>)>,
    ) -> Option<f64> {
        let mut whole = self.measure_of(old);
        if !self.rules.parts_for(whole).contains(new.len()) {
            return None;
        }
        let mut rest = self.cells_of(old);
        let mut product = 1.0;
        for (before, &part) in new.iter().enumerate().skip(1).rev() {
            self.tree.set_cells(rest);
            let trees = if self.is_reversible { 1 } else { TREES_PER_CUT };
            let count = (0..trees).find_map(|_| {
                if self.is_reversible {
                    self.tree.draw_uniformly(&self.adjacency, &self.rules, &mut self.random);
                } else {
                    self.tree.draw_quickly(&self.adjacency, &self.rules, &mut self.random);
                }
                Some(self.fitting_cuts(whole, before + 1).count()).filter(|&count| count > 0)
            })?;
            let pick = self.random.random_range(..count);
            let (node, is_below) = self.fitting_cuts(whole, before + 1).nth(pick)?;
            self.tree.cut_above(node);
            let mut sides = self.tree.sides();
            sides.swap(0, usize::from(is_below));
            let cells;
            [cells, rest] = sides;
            whole -= self.rules.measure_of_all(&cells);
            proposal.push((part, cells));
            product *= to_f64(count);
        }
        proposal.push((new[0], rest));
        Some(product)
    }

    /// The sides of the tree's edges that can be one of so many `parts` of the `whole`, as the node
    /// under the edge and whether it is the side below.
    fn fitting_cuts(&self, whole: Measure, parts: usize) -> impl Iterator<Item = (u32, bool)> {
        let bounds = self.rules.bounds_of_one(parts, whole);
        let sides = move |is_below: bool| {
            let PartBounds { least, most } = bounds;
            let above = PartBounds { least: whole - most, most: whole - least };
            let bounds = if is_below { bounds } else { above };
            let fitting = self.tree.cuts().filter(move |&(_, below)| bounds.contains(below));
            fitting.map(move |(node, _)| (node, is_below))
        };
        sides(true).chain(sides(false))
    }

    /// What [`propose`](Self::propose) would have returned, had it led to the present `group`.
    fn cuts_of_old_trees(&mut self, group: &[u32]) -> f64 {
        let mut product = 1.0;
        for (before, &part) in group.iter().enumerate().skip(1) {
            let mut edges = self.edges_out(&[part]);
            edges.retain(|&[_, to]| group[..before].contains(&self.owners[to as usize]));
            let seam = *edges.choose(&mut self.random).expect("a part touches those before it");
            let whole = self.measure_of(&group[..=before]);
            self.tree.set_cells(self.cells_of(&group[..=before]));
            let first_len = self.tree.cells.len() - self.parts[part as usize].len();
            self.tree.draw_across(first_len, seam, &self.adjacency, &self.rules, &mut self.random);
            product *= to_f64(self.fitting_cuts(whole, before + 1).count());
        }
        product
    }

    /// The product of the numbers of edges that a step chooses from, as it grows the first group
    /// from a pair of parts and the second from one part.
    fn choices_in_picking(&self, [first, second]: [&[u32]; 2]) -> f64 {
        let stages = (2..first.len()).map(|length| &first[..length]);
        let stages = stages.chain((1..second.len()).map(|length| &second[..length]));
        let choices = stages.map(|stage| to_f64(self.edges_out(stage).len()));
        to_f64(self.cut_edges) * choices.product::<f64>()
    }

    pub(super) fn cells_of(&self, group: &[u32]) -> Vec<u32> {
        group.iter().map(|&part| &self.parts[part as usize][..]).collect_vec().concat()
    }

    pub(super) fn measure_of(&self, group: &[u32]) -> Measure {
        group.iter().map(|&part| self.measures[part as usize]).sum()
    }

    /// Gives each part in the `proposal` its cells, and leaves the cells that it had in their
    /// place. So a second call undoes the first.
    pub(super) fn exchange(&mut self, proposal: &mut [(u32, Vec<u32>)]) {
        for (part, cells) in proposal {
            for &cell in &*cells {
                let old = std::mem::replace(&mut self.owners[cell as usize], *part);
                if old != *part {
                    for other in self.adjacency.indices_around(cell as usize) {
                        self.cut_edges += usize::from(self.owners[other] == old);
                        self.cut_edges -= usize::from(self.owners[other] == *part);
                    }
                }
            }
            self.measures[*part as usize] = self.rules.measure_of_all(cells);
            std::mem::swap(&mut self.parts[*part as usize], cells);
        }
    }
}
