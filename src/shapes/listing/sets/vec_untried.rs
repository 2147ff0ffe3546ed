//! The untried cells of a space of any size. All nodes share one list, and a node is a range of it. A child keeps
//! what its parent has left, and appends its own cells. So the list is also the log of what to undo.
#![expect(clippy::inline_always, reason = "a call costs as much as a leaf batch")]

use super::prune::{ComplementCheck, QuotaStack};
use super::tables::SearchTables;
use super::untried::UntriedSet;
use crate::util::{to_f64, to_u32};

/// So many looks at a cell count as one unit of work.
const LOOKS_PER_WORK: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct VecNode {
    start: usize,
    end: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct VecUntried {
    list: Vec<u32>,
    /// By cell: whether it is in the list, up to the end of the current node.
    is_listed: Vec<bool>,
    root_order: u32,
    /// Scratch space for `cells_where`.
    filtered: Vec<u32>,
    complement: Option<ComplementCheck>,
    /// The looks at a cell that are not reported yet.
    cell_visits: usize,
}

/// To check one last cell against the quotas.
#[inline]
fn looks_per_last_cell(tables: &SearchTables) -> usize {
    2 * tables.problem.quotas.len()
}

/// To check the complement of a set of `size` cells, which have `degree` neighbours.
fn likely_complement_looks(tables: &SearchTables, size: usize, degree: usize) -> usize {
    let flooded = (4 * size).min(tables.root_order.len());
    if tables.anchors.is_some() { 2 * flooded * degree } else { 0 }
}

/// Enough for the deepest node, and one more cell.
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
        // Write every neighbour, and advance the end only for a new one. A branch would be mispredicted.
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
            quotas.admit(tables, last, 0)
                && complement.as_mut().zip(tables.anchors.as_ref()).is_none_or(
                    |(check, anchors)| {
                        check.accepts(
                            &tables.problem.adjacency,
                            anchors,
                            set.iter().copied().chain([last]),
                        )
                    },
                )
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
            // Take this cell's degree for that of the untried cells, unless it is far above the mean.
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
