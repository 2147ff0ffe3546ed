//! At most 64 cells: a node is two words.

use super::descent::Node;
use super::ground::Ground;
use super::quotas::Quotas;
use super::tree::Tree;
use crate::problem::Rest;
use crate::space::{Masks, cells_of, mask_of, pop_lowest};

#[derive(Clone, Debug)]
pub(crate) struct MaskGround {
    pub(super) masks: Masks,
    pub(super) node: Node,
    above: Vec<Node>,
    allowed: u64,
    roots: u64,
    outside: u64,
    quota_members: Vec<u64>,
}

impl MaskGround {
    pub(super) fn new(tree: &Tree, masks: &Masks) -> Self {
        let mask_where = |flags: &[bool]| mask_of((0..flags.len()).filter(|&cell| flags[cell]));
        Self {
            masks: masks.clone(),
            node: Node::default(),
            above: Vec::with_capacity(tree.problem.sizes.most),
            allowed: mask_where(&tree.problem.allowed),
            roots: mask_of(tree.roots.iter().map(|root| root.cell as usize)),
            outside: mask_of(
                tree.problem.rest.iter().flat_map(Rest::outside).map(|&cell| cell as usize),
            ),
            quota_members: tree
                .problem
                .quotas
                .iter()
                .map(|quota| mask_where(&quota.members))
                .collect(),
        }
    }

    #[inline]
    fn tip_mask(&self, tree: &Tree, set: &[usize], quotas: &Quotas) -> u64 {
        let mut tips = self.node.untried;
        for (&members, verdict) in self.quota_members.iter().zip(quotas.verdicts(tree)) {
            tips &= (if verdict.member { members } else { 0 })
                | (if verdict.other { !members } else { 0 });
        }
        match &tree.problem.rest {
            Some(wanted) => self.leaving(wanted, tree, set, tips),
            None => tips,
        }
    }

    /// The `tips` that leave the rest as it is `wanted`.
    fn leaving(&self, wanted: &Rest, tree: &Tree, set: &[usize], tips: u64) -> u64 {
        let everything = u64::MAX >> (Masks::MOST_CELLS - tree.ranks.len());
        let others = everything & !mask_of(set.iter().copied());
        mask_of(cells_of(tips).filter(|tip| {
            let rest = others & !(1 << tip);
            match wanted {
                Rest::Connected => self.masks.is_connected(rest),
                Rest::Reaching(_) => self.masks.reaches_all(self.outside & rest, rest),
            }
        }))
    }
}

impl Ground for MaskGround {
    type Tips = u64;
    const LEVELS_COUNTED: usize = 4;

    fn plant(&mut self, _: &Tree, root: usize) {
        let up_to_root = u64::MAX >> (63 - root);
        self.node = Node { untried: 1 << root, fresh: self.allowed & !(self.roots & up_to_root) };
    }

    #[inline]
    fn take(&mut self) -> Option<usize> {
        (self.node.untried != 0).then(|| pop_lowest(&mut self.node.untried))
    }

    fn untried(&self) -> usize {
        self.node.untried.count_ones() as usize
    }

    #[inline]
    fn descend(&mut self, _: &Tree, cell: usize) {
        self.above.push(self.node);
        self.node = self.node.child(&self.masks, cell);
    }

    #[inline]
    fn ascend(&mut self) {
        self.node = self.above.pop().unwrap_or_default();
    }

    #[inline]
    fn tips(&mut self, tree: &Tree, set: &[usize], quotas: &Quotas, tips: &mut u64) {
        *tips = self.tip_mask(tree, set, quotas);
    }

    #[inline]
    fn each_tip<'a>(
        &'a mut self,
        tree: &'a Tree,
        set: &'a [usize],
        quotas: &'a Quotas,
    ) -> impl Iterator<Item = usize> {
        cells_of(self.tip_mask(tree, set, quotas))
    }

    #[inline]
    fn tips_where<'a>(
        &'a mut self,
        _: &'a Tree,
        taken: Option<usize>,
        fits: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = usize> {
        let node = taken.map_or(self.node, |cell| self.node.child(&self.masks, cell));
        cells_of(node.untried).filter(move |&cell| fits(cell))
    }

    #[inline]
    fn count_tips(&mut self, tree: &Tree, set: &[usize], quotas: &Quotas) -> u64 {
        self.tip_mask(tree, set, quotas).count_ones().into()
    }

    #[inline]
    fn count_below(&mut self, _: &Tree, totals: &mut [u64]) -> u64 {
        self.node.count_below(&self.masks, totals)
    }
}
