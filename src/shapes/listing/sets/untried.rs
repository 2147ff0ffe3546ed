//! The untried cells of Redelmeier's method, as bit masks on a small space and as a list on any.
#![expect(clippy::inline_always, reason = "a call costs as much as a leaf batch")]

use super::complement::ComplementCheck;
use super::quotas::QuotaStack;
use super::tables::SearchTables;
use crate::shapes::problem::Complement;
use crate::space::NeighborMasks;
use crate::util::{first_bits, mask_of, pop_lowest, set_bits, to_f64, to_u32};

/// The untried cells of a node and of all its ancestors. The caller holds the `Node` values, so
/// that a recursion can keep them in registers.
pub(crate) trait UntriedSet {
    type Node: Copy + Default;

    /// The node of the empty set, with `root` alone untried. Every child must have been undone.
    fn root(&mut self, tables: &SearchTables, root: usize) -> Self::Node;

    /// Removes an untried cell from `node`.
    fn pop_untried(&self, node: &mut Self::Node) -> Option<usize>;

    /// The child that holds `cell`, which was just taken from `node`.
    fn child(&mut self, tables: &SearchTables, node: Self::Node, cell: usize) -> Self::Node;

    /// Returns from `child` to `parent`.
    fn undo(&mut self, parent: Self::Node, child: Self::Node);

    /// A cheaper [`child`](Self::child) that needs no undo. Its cells can be read, but it can have
    /// no children.
    fn peek(&mut self, tables: &SearchTables, node: Self::Node, cell: usize) -> Self::Node;

    /// The untried cells, in the order in which a leaf batch lists them.
    fn cells(&self, node: Self::Node) -> impl Iterator<Item = usize>;

    /// Those of the [`cells`](Self::cells) that `fit`.
    fn cells_where(
        &mut self,
        tables: &SearchTables,
        node: Self::Node,
        fits: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = usize>;

    /// Those of the [`cells`](Self::cells) with which `set` meets the quotas and the condition on
    /// its complement.
    fn last_cells<'a>(
        &'a mut self,
        tables: &'a SearchTables,
        node: Self::Node,
        set: &'a [usize],
        quotas: &'a QuotaStack,
    ) -> impl Iterator<Item = usize>;

    /// The work since the last call, beyond the fixed work of each node.
    #[inline]
    fn take_work(&mut self) -> u64 {
        0
    }

    /// An estimate of that work for a child of `size` cells, whose newest is `cell`. `untried`
    /// cells are left in its parent, and `is_deepest` says that a count goes no further down.
    fn likely_work(
        _: &SearchTables,
        _cell: usize,
        _untried: usize,
        _size: usize,
        _is_deepest: bool,
    ) -> f64 {
        0.0
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BitNode {
    untried: u64,
    /// The cells that were never untried on the way to this node, and so may still become untried.
    fresh: u64,
}

/// The untried cells of a space of at most 64 cells. A node is two words, so there is nothing to
/// undo.
#[derive(Clone, Debug)]
pub(crate) struct BitUntried {
    masks: NeighborMasks,
    allowed: u64,
    roots: u64,
    outside: u64,
    quota_members: Vec<u64>,
}

impl BitUntried {
    pub fn new(tables: &SearchTables, masks: &NeighborMasks) -> Self {
        let problem = &tables.problem;
        let mask_where = |flags: &[bool]| mask_of((0..flags.len()).filter(|&cell| flags[cell]));
        let outside = problem.complement.iter().flat_map(Complement::outside);
        Self {
            masks: masks.clone(),
            allowed: mask_where(&problem.allowed),
            roots: mask_of(tables.roots.iter().map(|root| root.cell as usize)),
            outside: mask_of(outside.map(|&cell| cell as usize)),
            quota_members: problem.quotas.iter().map(|quota| mask_where(&quota.members)).collect(),
        }
    }

    /// The `last_cells` with which the complement of `set` is as `wanted`.
    fn with_complement(
        &self,
        wanted: &Complement,
        tables: &SearchTables,
        set: &[usize],
        last_cells: u64,
    ) -> u64 {
        let [everything] = first_bits(tables.root_order.len());
        let others = everything & !mask_of(set.iter().copied());
        mask_of(set_bits(last_cells).filter(|last| {
            let complement = others & !(1 << last);
            match wanted {
                Complement::Connected => self.masks.is_connected(complement),
                Complement::Reaching(_) => {
                    self.masks.reaches_all(self.outside & complement, complement)
                }
            }
        }))
    }
}

impl UntriedSet for BitUntried {
    type Node = BitNode;

    fn root(&mut self, _: &SearchTables, root: usize) -> BitNode {
        let [up_to_root] = first_bits(root + 1);
        BitNode { untried: 1 << root, fresh: self.allowed & !(self.roots & up_to_root) }
    }

    #[inline]
    fn pop_untried(&self, node: &mut BitNode) -> Option<usize> {
        (node.untried != 0).then(|| pop_lowest(&mut node.untried))
    }

    #[inline]
    fn child(&mut self, _: &SearchTables, node: BitNode, cell: usize) -> BitNode {
        let found = self.masks.around(cell) & node.fresh;
        BitNode { untried: node.untried | found, fresh: node.fresh ^ found }
    }

    #[inline]
    fn undo(&mut self, _: BitNode, _: BitNode) {}

    #[inline]
    fn peek(&mut self, tables: &SearchTables, node: BitNode, cell: usize) -> BitNode {
        self.child(tables, node, cell)
    }

    #[inline]
    fn cells(&self, node: BitNode) -> impl Iterator<Item = usize> {
        set_bits(node.untried)
    }

    #[inline]
    fn cells_where(
        &mut self,
        _: &SearchTables,
        node: BitNode,
        fits: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = usize> {
        set_bits(node.untried).filter(move |&cell| fits(cell))
    }

    #[inline]
    fn last_cells<'a>(
        &'a mut self,
        tables: &'a SearchTables,
        node: BitNode,
        set: &'a [usize],
        quotas: &'a QuotaStack,
    ) -> impl Iterator<Item = usize> {
        let mut last_cells = node.untried;
        for (&members, verdict) in self.quota_members.iter().zip(quotas.verdicts(&tables.problem)) {
            last_cells &= (if verdict.member { members } else { 0 })
                | (if verdict.other { !members } else { 0 });
        }
        if let Some(wanted) = &tables.problem.complement {
            last_cells = self.with_complement(wanted, tables, set, last_cells);
        }
        set_bits(last_cells)
    }
}

/// So many looks at a cell count as one unit of work.
const LOOKS_PER_WORK: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct VecNode {
    start: usize,
    end: usize,
}

/// The untried cells of a space of any size. All nodes share one list, and a node is a range of it.
/// A child keeps what its parent has left, and appends its own cells. So the list is also the log
/// of what to undo.
#[derive(Clone, Debug)]
pub(crate) struct VecUntried {
    list: Vec<u32>,
    /// Whether each cell is in the list, up to the end of the current node.
    is_listed: Vec<bool>,
    root_order: u32,
    /// Scratch space for `cells_where`.
    filtered: Vec<u32>,
    complement: Option<ComplementCheck>,
    /// The looks at a cell that are not reported yet.
    cell_visits: usize,
}

/// The looks that it takes to check one last cell against the quotas.
#[inline]
fn looks_per_last_cell(tables: &SearchTables) -> usize {
    2 * tables.problem.quotas.len()
}

/// The looks that it takes to check the complement of a set of `size` cells, which have `degree`
/// neighbours.
fn likely_complement_looks(tables: &SearchTables, size: usize, degree: usize) -> usize {
    let flooded = (4 * size).min(tables.root_order.len());
    if tables.anchors.is_some() { 2 * flooded * degree } else { 0 }
}

/// The list must have room for the deepest node, and for one more cell.
fn longest_list(tables: &SearchTables) -> usize {
    tables.root_order.len().min(tables.problem.sizes.most.saturating_mul(tables.max_degree)) + 2
}

impl VecUntried {
    /// An upper bound on its memory.
    pub fn bytes(tables: &SearchTables) -> usize {
        let complement = usize::from(tables.anchors.is_some()) * ComplementCheck::BYTES_PER_CELL;
        2 * size_of::<u32>() * longest_list(tables) + (1 + complement) * tables.root_order.len()
    }

    pub fn new(tables: &SearchTables) -> Self {
        let cells = tables.root_order.len();
        let longest = longest_list(tables);
        Self {
            list: vec![0; longest],
            is_listed: vec![false; cells],
            root_order: 0,
            filtered: vec![0; if tables.quota_deltas.is_empty() { 0 } else { longest }],
            complement: tables.anchors.as_ref().map(|_| ComplementCheck::new(cells)),
            cell_visits: 0,
        }
    }
}

impl UntriedSet for VecUntried {
    type Node = VecNode;

    fn root(&mut self, tables: &SearchTables, root: usize) -> VecNode {
        self.list[0] = to_u32(root);
        self.root_order = tables.root_order[root];
        VecNode { start: 0, end: 1 }
    }

    #[inline]
    fn pop_untried(&self, node: &mut VecNode) -> Option<usize> {
        (node.start < node.end).then(|| {
            node.start += 1;
            self.list[node.start - 1] as usize
        })
    }

    #[inline]
    fn child(&mut self, tables: &SearchTables, node: VecNode, cell: usize) -> VecNode {
        let child = self.peek(tables, node, cell);
        for &added in &self.list[node.end..child.end] {
            self.is_listed[added as usize] = true;
        }
        child
    }

    #[inline]
    fn undo(&mut self, parent: VecNode, child: VecNode) {
        for &added in &self.list[parent.end..child.end] {
            self.is_listed[added as usize] = false;
        }
    }

    #[inline(always)]
    #[expect(clippy::needless_bitwise_bool, reason = "a lazy operator is a branch to mispredict")]
    fn peek(&mut self, tables: &SearchTables, mut node: VecNode, cell: usize) -> VecNode {
        let around = tables.problem.adjacency.around(cell);
        self.cell_visits += around.len();
        let list = self.list.as_mut_slice();
        let is_listed = self.is_listed.as_slice();
        let order = &tables.root_order[..is_listed.len()];
        let root_order = self.root_order;
        // Write every neighbour, and advance the end only for a new one. A branch would be
        // mispredicted.
        for &neighbor in around {
            let is_new = (order[neighbor as usize] > root_order) & !is_listed[neighbor as usize];
            list[node.end] = neighbor;
            node.end += usize::from(is_new);
        }
        node
    }

    #[inline]
    fn cells(&self, node: VecNode) -> impl Iterator<Item = usize> {
        self.list[node.start..node.end].iter().rev().map(|&cell| cell as usize)
    }

    #[inline(always)]
    fn cells_where(
        &mut self,
        tables: &SearchTables,
        node: VecNode,
        fits: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = usize> {
        self.cell_visits += (node.end - node.start) * looks_per_last_cell(tables);
        let filtered = self.filtered.as_mut_slice();
        let mut kept = 0;
        for &cell in &self.list[node.start..node.end] {
            filtered[kept] = cell;
            kept += usize::from(fits(cell as usize));
        }
        filtered[..kept].iter().rev().map(|&cell| cell as usize)
    }

    #[inline]
    fn last_cells<'a>(
        &'a mut self,
        tables: &'a SearchTables,
        node: VecNode,
        set: &'a [usize],
        quotas: &'a QuotaStack,
    ) -> impl Iterator<Item = usize> {
        self.cell_visits += (node.end - node.start) * (1 + looks_per_last_cell(tables));
        let Self { list, complement, .. } = self;
        let untried = list[node.start..node.end].iter().rev().map(|&cell| cell as usize);
        untried.filter(move |&last| {
            let set = set.iter().copied().chain([last]);
            let adjacency = &tables.problem.adjacency;
            let check = complement.as_mut().zip(tables.anchors.as_ref());
            quotas.admit(&tables.problem, last, 0)
                && check.is_none_or(|(check, anchors)| check.accepts(adjacency, anchors, set))
        })
    }

    #[inline]
    fn take_work(&mut self) -> u64 {
        if let Some(check) = &mut self.complement {
            self.cell_visits += 2 * std::mem::take(&mut check.cell_visits);
        }
        let work = self.cell_visits / LOOKS_PER_WORK;
        self.cell_visits %= LOOKS_PER_WORK;
        work as u64
    }

    fn likely_work(
        tables: &SearchTables,
        cell: usize,
        untried: usize,
        size: usize,
        is_deepest: bool,
    ) -> f64 {
        let problem = &tables.problem;
        let degree = problem.adjacency.arcs(cell).len();
        let each_untried = match problem.is_plain() {
            // Take this cell's degree for that of the untried cells, unless it is far above the
            // mean.
            true if is_deepest => degree
                .min(2 * problem.adjacency.arc_count().div_ceil(problem.adjacency.cell_count())),
            false if size + 1 >= problem.sizes.least => {
                looks_per_last_cell(tables) + likely_complement_looks(tables, size, degree)
            }
            _ => 0,
        };
        (to_f64(degree) + to_f64(untried + degree / 2) * to_f64(each_untried))
            / to_f64(LOOKS_PER_WORK)
    }
}
