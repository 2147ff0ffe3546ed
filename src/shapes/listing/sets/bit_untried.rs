//! At most 64 cells: a node is two words.

use super::descent::BitNode;
use super::prune::QuotaStack;
use super::tables::SearchTables;
use super::untried::UntriedSet;
use crate::shapes::problem::Complement;
use crate::space::{NeighborMasks, mask_of, pop_lowest, set_bits};

#[derive(Clone, Debug)]
pub(crate) struct BitUntried {
    pub masks: NeighborMasks,
    pub node: BitNode,
    above: Vec<BitNode>,
    allowed: u64,
    roots: u64,
    outside: u64,
    quota_members: Vec<u64>,
}

impl BitUntried {
    pub fn new(tables: &SearchTables, masks: &NeighborMasks) -> Self {
        let mask_where = |flags: &[bool]| mask_of((0..flags.len()).filter(|&cell| flags[cell]));
        Self {
            masks: masks.clone(),
            node: BitNode::default(),
            above: Vec::with_capacity(tables.problem.sizes.most),
            allowed: mask_where(&tables.problem.allowed),
            roots: mask_of(tables.roots.iter().map(|root| root.cell as usize)),
            outside: mask_of(
                tables.problem.rest.iter().flat_map(Complement::outside).map(|&cell| cell as usize),
            ),
            quota_members: tables
                .problem
                .quotas
                .iter()
                .map(|quota| mask_where(&quota.members))
                .collect(),
        }
    }

    #[inline]
    fn tip_mask(&self, tables: &SearchTables, set: &[usize], quotas: &QuotaStack) -> u64 {
        let mut last_cells = self.node.untried;
        for (&members, verdict) in self.quota_members.iter().zip(quotas.verdicts(tables)) {
            last_cells &= (if verdict.member { members } else { 0 })
                | (if verdict.other { !members } else { 0 });
        }
        match &tables.problem.rest {
            Some(wanted) => self.leaving(wanted, tables, set, last_cells),
            None => last_cells,
        }
    }

    /// The `last_cells` that leave the rest as it is `wanted`.
    fn leaving(
        &self,
        wanted: &Complement,
        tables: &SearchTables,
        set: &[usize],
        last_cells: u64,
    ) -> u64 {
        let everything = u64::MAX >> (NeighborMasks::MAX_CELLS - tables.ranks.len());
        let others = everything & !mask_of(set.iter().copied());
        mask_of(set_bits(last_cells).filter(|last| {
            let rest = others & !(1 << last);
            match wanted {
                Complement::Connected => self.masks.is_connected(rest),
                Complement::Reaching(_) => self.masks.reaches_all(self.outside & rest, rest),
            }
        }))
    }
}

impl UntriedSet for BitUntried {
    type LastCells = u64;
    const LEVELS_COUNTED: usize = 4;

    fn start_root(&mut self, _: &SearchTables, root: usize) {
        let up_to_root = u64::MAX >> (63 - root);
        self.node =
            BitNode { untried: 1 << root, fresh: self.allowed & !(self.roots & up_to_root) };
    }

    #[inline]
    fn take(&mut self) -> Option<usize> {
        (self.node.untried != 0).then(|| pop_lowest(&mut self.node.untried))
    }

    fn untried(&self) -> usize {
        self.node.untried.count_ones() as usize
    }

    #[inline]
    fn descend(&mut self, _: &SearchTables, cell: usize) {
        self.above.push(self.node);
        self.node = self.node.child(&self.masks, cell);
    }

    #[inline]
    fn ascend(&mut self) {
        self.node = self.above.pop().unwrap_or_default();
    }

    #[inline]
    fn last_cells(
        &mut self,
        tables: &SearchTables,
        set: &[usize],
        quotas: &QuotaStack,
        last_cells: &mut u64,
    ) {
        *last_cells = self.tip_mask(tables, set, quotas);
    }

    #[inline]
    fn each_tip<'a>(
        &'a mut self,
        tables: &'a SearchTables,
        set: &'a [usize],
        quotas: &'a QuotaStack,
    ) -> impl Iterator<Item = usize> {
        set_bits(self.tip_mask(tables, set, quotas))
    }

    #[inline]
    fn tips_where<'a>(
        &'a mut self,
        _: &'a SearchTables,
        taken: Option<usize>,
        fits: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = usize> {
        let node = taken.map_or(self.node, |cell| self.node.child(&self.masks, cell));
        set_bits(node.untried).filter(move |&cell| fits(cell))
    }

    #[inline]
    fn count_tips(&mut self, tables: &SearchTables, set: &[usize], quotas: &QuotaStack) -> u64 {
        self.tip_mask(tables, set, quotas).count_ones().into()
    }

    #[inline]
    fn count_below(&mut self, _: &SearchTables, totals: &mut [u64]) -> u64 {
        self.node.count_below(&self.masks, totals)
    }
}
