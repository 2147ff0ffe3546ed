//! The recombination chain ("Recombination: a family of Markov chains for redistricting", Harvard Data Science Review,
//! 2021). A step picks an edge between two parts, draws a spanning tree of both, and cuts it where both sides fit:
//!
//! ```text
//!   a a b b      o─o─o o      a a a b
//!   a a b b      │     │      a b b b
//!                o┄o─o─o
//! ```
//!
//! The reversible form has the law of Cannon, Duchin, Randall and Rule ("Spanning tree methods for sampling graph
//! partitions", 2022): a plan's share is the product of its parts' numbers of spanning trees. It gets there by the
//! Metropolis-Hastings rule, which refuses fewer moves and needs no bound on the cuts of a tree. Think of the present
//! plan as a uniform tree of each of the two parts, joined by the edge that was picked. The move is then accepted with
//!
//! ```text
//!   fitting cuts of the new tree     edges between parts now
//!   ────────────────────────────  ×  ─────────────────────────
//!   fitting cuts of the old tree     edges between parts after
//! ```

use std::sync::Arc;

use super::Footprint;
use super::spanning_tree::SpanningTree;
use crate::shapes::problem::{Measure, PartRules};
use crate::space::Adjacency;
use crate::util::{Random, to_f64};

/// The trees that an ordinary step draws, before it gives up.
const TREES_PER_STEP: usize = 16;

#[derive(Clone)]
pub(crate) struct Recombination {
    pub(super) adjacency: Arc<Adjacency>,
    pub(super) rules: Arc<PartRules>,
    pub(super) random: Random,
    pub is_reversible: bool,
    /// The number of each cell's part.
    pub owners: Vec<u32>,
    pub(super) parts: Vec<Vec<u32>>,
    pub(super) measures: Vec<Measure>,
    /// The edges between different parts.
    pub(super) cut_edges: usize,
    pub(super) tree: SpanningTree,
    /// By local number: the side of the proposed cut.
    is_below: Vec<bool>,
}

impl Recombination {
    pub(in crate::shapes) const FOOTPRINT: Footprint =
        Footprint { bytes_per_cell: 144, neighbor_tables: 3 };

    /// It has no parts until it is [started](Self::set_owners).
    pub fn new(adjacency: Adjacency, rules: PartRules, seed: u64) -> Self {
        Self {
            tree: SpanningTree::new(adjacency.cell_count()),
            adjacency: Arc::new(adjacency),
            rules: Arc::new(rules),
            random: Random::new(seed),
            is_reversible: false,
            owners: Vec::new(),
            parts: Vec::new(),
            measures: Vec::new(),
            cut_edges: 0,
            is_below: Vec::new(),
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
        let Some(seam) = self.random_cut_edge() else { return };
        let whole = self.merge(seam);
        if self.is_reversible {
            return self.step_reversibly(seam, whole);
        }
        for _ in 0..TREES_PER_STEP {
            self.tree.draw_quickly(&self.adjacency, &self.rules, &mut self.random);
            if self.propose_fitting_cut(whole) > 0 {
                return self.apply_cut(seam);
            }
        }
    }

    fn step_reversibly(&mut self, seam: [u32; 2], whole: Measure) {
        self.tree.draw_uniformly(&self.adjacency, &self.rules, &mut self.random);
        let new_cuts = self.propose_fitting_cut(whole);
        if new_cuts == 0 {
            return;
        }
        let first_len = self.parts[self.owners[seam[0] as usize] as usize].len();
        self.tree.draw_across(first_len, seam, &self.adjacency, &self.rules, &mut self.random);
        let old_cuts = self.fitting_cuts(whole).count();
        let forward = to_f64(new_cuts) * to_f64(self.cut_edges);
        let backward = to_f64(old_cuts) * to_f64(self.cut_edges_after(first_len));
        if self.random.fraction() * backward < forward {
            self.apply_cut(seam);
        }
    }

    /// A uniformly random edge between two parts.
    pub(super) fn random_cut_edge(&mut self) -> Option<[u32; 2]> {
        while self.cut_edges > 0 {
            let [a, b] = self.adjacency.ends_of(self.random.below(self.adjacency.arc_count()));
            if self.owners[a as usize] != self.owners[b as usize] {
                return Some([a, b]);
            }
        }
        None
    }

    /// Gives the tree the cells of the parts on both sides of the `seam`, and returns their measure.
    pub(super) fn merge(&mut self, seam: [u32; 2]) -> Measure {
        let [a, b] = seam.map(|cell| self.owners[cell as usize] as usize);
        self.tree.set_cells([&self.parts[a], &self.parts[b]]);
        self.measures[a] + self.measures[b]
    }

    #[inline]
    pub(super) fn fits(&self, part: Measure) -> bool {
        self.rules.least.is_within(part) && part.is_within(self.rules.most)
    }

    fn fitting_cuts(&self, whole: Measure) -> impl Iterator<Item = u32> {
        let fitting = self
            .tree
            .cuts()
            .filter(move |&(_, below)| self.fits(below) && self.fits(whole - below));
        fitting.map(|(node, _)| node)
    }

    /// Proposes one of them at random, and returns how many there are.
    fn propose_fitting_cut(&mut self, whole: Measure) -> usize {
        let count = self.fitting_cuts(whole).count();
        let pick = self.random.below(count);
        let node = self.fitting_cuts(whole).nth(pick);
        if let Some(node) = node {
            self.propose_cut(node);
        }
        count
    }

    pub(super) fn propose_cut(&mut self, node: u32) {
        self.tree.mark_below(node, &mut self.is_below);
    }

    /// With the proposed cut, in place of the one after the first `first_len` cells of the tree.
    fn cut_edges_after(&mut self, first_len: usize) -> usize {
        let mut count = self.cut_edges;
        for &[a, b] in self.tree.edges(&self.adjacency) {
            count += usize::from(self.is_below[a as usize] != self.is_below[b as usize]);
            count -= usize::from(((a as usize) < first_len) != ((b as usize) < first_len));
        }
        count
    }

    /// The two parts at the `seam` become the sides of the proposed cut.
    pub(super) fn apply_cut(&mut self, seam: [u32; 2]) {
        let owners = seam.map(|cell| self.owners[cell as usize]);
        self.cut_edges = self.cut_edges_after(self.parts[owners[0] as usize].len());
        for (owner, side) in owners.into_iter().zip([false, true]) {
            let on_side = self
                .tree
                .cells
                .iter()
                .zip(&self.is_below)
                .filter(|&(_, &is_below)| is_below == side);
            let cells: Vec<u32> = on_side.map(|(&cell, _)| cell).collect();
            let mut measure = Measure::ZERO;
            for &cell in &cells {
                self.owners[cell as usize] = owner;
                measure += self.rules.measure_of(cell as usize);
            }
            self.parts[owner as usize] = cells;
            self.measures[owner as usize] = measure;
        }
    }
}
