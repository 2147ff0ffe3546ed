//! The untried cells of a space of at most 64 cells. A node is two words, so there is nothing to undo.

use super::prune::QuotaStack;
use super::tables::SearchTables;
use super::untried::UntriedSet;
use crate::shapes::problem::Complement;
use crate::space::NeighborMasks;
use crate::util::{first_bits, mask_of, pop_lowest, set_bits};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BitNode {
    untried: u64,
    /// The cells that were never untried on the way to this node, and so may still become untried.
    fresh: u64,
}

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
        for (&members, verdict) in self.quota_members.iter().zip(quotas.verdicts(tables)) {
            last_cells &= (if verdict.member { members } else { 0 })
                | (if verdict.other { !members } else { 0 });
        }
        if let Some(wanted) = &tables.problem.complement {
            last_cells = self.with_complement(wanted, tables, set, last_cells);
        }
        set_bits(last_cells)
    }
}
