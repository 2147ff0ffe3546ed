//! A random spanning tree of some cells, and the two sides of each of its edges.
//!
//! Within a tree, cells have *local* numbers: their positions in its list of cells.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::shapes::problem::{Measure, PartRules};
use crate::space::Adjacency;
use crate::util::{UnionFind, to_u32};

/// The local number of a cell that is not in the tree.
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node {
    degree: u32,
    /// The XOR of the neighbours that are left. Once the tree is rooted, that is the parent.
    parent: u32,
    /// Once the tree is rooted: the measure of the node and all below it.
    below: Measure,
}

#[derive(Clone)]
pub(super) struct SpanningTree {
    pub cells: Vec<u32>,
    /// The local number of each cell of the space.
    local: Vec<u32>,
    /// The edges among the cells, by local numbers.
    edges: Vec<[u32; 2]>,
    nodes: Vec<Node>,
    /// All nodes but the root, each before its parent.
    order: Vec<u32>,
    /// For Wilson's method: where the random walk last went from each node.
    exits: Vec<u32>,
    is_attached: Vec<bool>,
    /// Whether each node is below the last cut.
    is_below: Vec<bool>,
}

impl SpanningTree {
    pub fn new(cell_count: usize) -> Self {
        Self {
            cells: Vec::new(),
            local: vec![ABSENT; cell_count],
            edges: Vec::new(),
            nodes: Vec::new(),
            order: Vec::new(),
            exits: Vec::new(),
            is_attached: Vec::new(),
            is_below: Vec::new(),
        }
    }

    /// The `cells` must be connected.
    pub fn set_cells(&mut self, cells: Vec<u32>) {
        for cell in std::mem::replace(&mut self.cells, cells) {
            self.local[cell as usize] = ABSENT;
        }
        self.cells.iter().zip(0..).for_each(|(&cell, number)| self.local[cell as usize] = number);
        self.edges.clear();
    }

    /// The edges among the cells, which are listed when they are first needed.
    fn edges(&mut self, adjacency: &Adjacency) -> &[[u32; 2]] {
        if self.edges.is_empty() {
            for (&cell, number) in self.cells.iter().zip(0..) {
                let around = adjacency.indices_around(cell as usize).map(|other| self.local[other]);
                self.edges
                    .extend(around.filter(|&other| other < number).map(|other| [other, number]));
            }
        }
        &self.edges
    }

    /// Kruskal's method on the edges in random order. It is not uniform, but takes linear time on
    /// any space.
    pub fn draw_quickly(
        &mut self,
        adjacency: &Adjacency,
        rules: &PartRules,
        random: &mut Xoshiro256PlusPlus,
    ) {
        let count = self.edges(adjacency).len();
        self.clear(rules);
        let mut pieces = UnionFind::new(self.cells.len());
        // Shuffle the edges on the way, and move those of the tree to the front. A branch on each
        // would often be mispredicted.
        let mut kept = 0;
        for at in 0..count {
            self.edges.swap(at, random.random_range(at..count));
            let is_kept = pieces.union(self.edges[at]);
            self.edges.swap(kept, at);
            kept += usize::from(is_kept);
        }
        for at in 0..kept {
            self.link(self.edges[at]);
        }
        self.root();
    }

    /// A tree of shortest paths from a random cell.
    pub fn draw_breadth_first(
        &mut self,
        adjacency: &Adjacency,
        rules: &PartRules,
        random: &mut Xoshiro256PlusPlus,
    ) {
        self.clear(rules);
        let mut queue = std::mem::take(&mut self.order);
        queue.clear();
        queue.push(random.random_range(..to_u32(self.cells.len())));
        for at in 0..self.cells.len() {
            let node = queue[at];
            let first_new = queue.len();
            for other in adjacency.indices_around(self.cells[node as usize] as usize) {
                let other = self.local[other];
                if self.nodes.get(other as usize).is_some_and(|other| other.degree == 0) {
                    self.link([node, other]);
                    queue.push(other);
                }
            }
            queue[first_new..].shuffle(random);
        }
        self.order = queue;
        self.root();
    }

    /// A uniform tree, by Wilson's method (1996).
    pub fn draw_uniformly(
        &mut self,
        adjacency: &Adjacency,
        rules: &PartRules,
        random: &mut Xoshiro256PlusPlus,
    ) {
        self.clear(rules);
        self.add_uniform_tree(0..to_u32(self.cells.len()), adjacency, random);
        self.root();
    }

    /// A uniform tree on the first `first_len` cells, another on the rest, and the `seam` between
    /// them.
    pub fn draw_across(
        &mut self,
        first_len: usize,
        seam: [u32; 2],
        adjacency: &Adjacency,
        rules: &PartRules,
        random: &mut Xoshiro256PlusPlus,
    ) {
        self.clear(rules);
        self.add_uniform_tree(0..to_u32(first_len), adjacency, random);
        self.add_uniform_tree(to_u32(first_len)..to_u32(self.cells.len()), adjacency, random);
        self.link(seam.map(|cell| self.local[cell as usize]));
        self.root();
    }

    /// From each node, walk at random until the tree is met. The last exit from each node is a path
    /// without loops.
    fn add_uniform_tree(
        &mut self,
        nodes: std::ops::Range<u32>,
        adjacency: &Adjacency,
        random: &mut Xoshiro256PlusPlus,
    ) {
        self.exits.resize(self.cells.len(), 0);
        self.is_attached.clear();
        self.is_attached.resize(self.cells.len(), false);
        self.is_attached[random.random_range(nodes.clone()) as usize] = true;
        for start in nodes.clone() {
            let mut at = start as usize;
            while !self.is_attached[at] {
                let around = adjacency.around(self.cells[at] as usize);
                let next = self.local
                    [around[random.random_range(..to_u32(around.len())) as usize] as usize];
                if nodes.contains(&next) {
                    self.exits[at] = next;
                    at = next as usize;
                }
            }
            let mut at = start;
            while !std::mem::replace(&mut self.is_attached[at as usize], true) {
                self.link([at, self.exits[at as usize]]);
                at = self.exits[at as usize];
            }
        }
    }

    fn clear(&mut self, rules: &PartRules) {
        let lone =
            |&cell: &u32| Node { degree: 0, parent: 0, below: rules.measure_of(cell as usize) };
        self.nodes.clear();
        self.nodes.reserve_exact(self.cells.len());
        self.nodes.extend(self.cells.iter().map(lone));
    }

    #[inline]
    fn link(&mut self, [a, b]: [u32; 2]) {
        for (node, other) in [(a, b), (b, a)] {
            self.nodes[node as usize].degree += 1;
            self.nodes[node as usize].parent ^= other;
        }
    }

    /// Removes leaves until one node is left, which is the root. That needs no lists of neighbours.
    fn root(&mut self) {
        let count = self.nodes.len();
        self.order.resize(count + 1, 0);
        let mut end = 0;
        for (node, number) in self.nodes.iter().zip(0..) {
            self.order[end] = number;
            end += usize::from(node.degree == 1);
        }
        for at in 0..count - 1 {
            let leaf = self.order[at];
            let Node { parent, below, .. } = self.nodes[leaf as usize];
            let above = &mut self.nodes[parent as usize];
            above.degree -= 1;
            above.parent ^= leaf;
            above.below += below;
            self.order[end] = parent;
            end += usize::from(above.degree == 1);
        }
        self.order.truncate(count - 1);
    }

    /// Each edge, as the node below it and the measure of that side.
    pub fn cuts(&self) -> impl Iterator<Item = (u32, Measure)> {
        self.order.iter().map(|&node| (node, self.nodes[node as usize].below))
    }

    /// Divides the cells into `node` with all below it, and the others.
    pub fn cut_above(&mut self, node: u32) {
        self.is_below.clear();
        self.is_below.resize(self.cells.len(), false);
        for &other in self.order.iter().rev() {
            self.is_below[other as usize] =
                other == node || self.is_below[self.nodes[other as usize].parent as usize];
        }
    }

    /// Whether `cell` is below the cut, if it is in the tree at all.
    #[inline]
    pub fn side_of(&self, cell: u32) -> Option<bool> {
        self.is_below.get(self.local[cell as usize] as usize).copied()
    }

    /// Moves `cell` to the other side of the cut.
    pub fn flip(&mut self, cell: u32) {
        self.is_below[self.local[cell as usize] as usize] ^= true;
    }

    /// The cells above the cut, and those below it.
    pub fn sides(&self) -> [Vec<u32>; 2] {
        let below = self.is_below.iter().filter(|&&is_below| is_below).count();
        let mut sides = [self.cells.len() - below, below].map(Vec::with_capacity);
        for (&cell, &is_below) in self.cells.iter().zip(&self.is_below) {
            sides[usize::from(is_below)].push(cell);
        }
        sides
    }
}
