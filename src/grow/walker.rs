//! The depth-first walk, with its stack on the heap so that it can pause and go any depth.

use super::descent::Descent;
use super::errands::Errands;
use super::ground::Ground;
use super::mask_ground::MaskGround;
use super::quotas::Quotas;
use super::shard::Shard;
use super::tree::Tree;

#[derive(Clone, Debug)]
pub(crate) struct Walker<G> {
    pub(super) ground: G,
    pub(super) quotas: Quotas,
    /// The node's set, in the order of growth.
    pub set: Vec<usize>,
    /// How many more cells the node can give up and still reach the least size; the same for those above.
    spare: i64,
    spare_above: Vec<i64>,
    next_root: usize,
    /// Whether the node's children are still to be walked.
    pub(super) open: bool,
    /// The length of the prefix of `set` that has not changed since the caller last reset this.
    pub unchanged: usize,
    shard: Shard,
    /// The level down to which nodes are dealt out among shards; `None` for the whole tree.
    cut: Option<usize>,
    /// The size of the node at the cut whose subtree is being walked, if any.
    owned_from: Option<usize>,
    /// The nodes that were dealt out, in all and before this root.
    pub(super) dealt: u64,
    dealt_before_root: u64,
    /// The cells and the nodes of other shards that were turned down since the last booking.
    passed: u64,
    errands: Errands,
}

/// The start of a root, to which a walk can jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bookmark {
    root: usize,
    dealt: u64,
}

impl<G: Ground> Walker<G> {
    pub(super) fn new(ground: G, tree: &Tree, shard: Shard, cut: Option<usize>) -> Self {
        Self {
            ground,
            quotas: Quotas::new(tree),
            set: Vec::new(),
            spare: 0,
            spare_above: Vec::new(),
            next_root: 0,
            open: false,
            unchanged: 0,
            shard,
            cut,
            passed: 0,
            errands: Errands::default(),
            owned_from: None,
            dealt: 0,
            dealt_before_root: 0,
        }
    }

    /// Goes to the next node that is this shard's.
    #[inline]
    pub(super) fn advance(&mut self, tree: &Tree) -> bool {
        while self.next_node(tree) {
            let depth = self.set.len();
            self.open = depth + 1 < tree.problem.sizes.most;
            let Some(cut) = self.cut else { return true };
            if self.owned_from.is_some_and(|from| from < depth) {
                return true;
            }
            self.dealt += 1;
            let (owned, at_cut) = (self.shard.owns(self.dealt), self.level(tree) >= cut);
            self.owned_from = (owned && at_cut).then_some(depth);
            if owned {
                return true;
            }
            self.open &= !at_cut;
            self.passed += 1;
        }
        false
    }

    #[inline]
    fn level(&self, tree: &Tree) -> usize {
        let root = tree.roots[self.next_root - 1];
        let given_up = i64::from(root.spare) - self.spare;
        tree.level(self.set.len(), usize::try_from(given_up).unwrap_or(0), root.earlier as usize)
    }

    /// Whether all that lies below the node is this shard's.
    #[inline]
    pub(super) fn owns_subtree(&self) -> bool {
        self.cut.is_none() || self.owned_from.is_some()
    }

    /// Whether the node's children are large enough to be listed.
    #[inline]
    pub(super) fn has_family(&self, tree: &Tree) -> bool {
        self.set.len() + 1 >= tree.problem.sizes.least
    }

    #[inline]
    fn next_node(&mut self, tree: &Tree) -> bool {
        loop {
            while self.open
                && let Some(cell) = self.take(tree)
            {
                if self.admits(tree, cell) {
                    self.descend(tree, cell);
                    return true;
                }
                self.give_up(tree, cell);
                self.passed += 1;
            }
            let Some(cell) = self.ascend() else {
                self.open = false;
                return self.next_root < tree.roots.len() && {
                    self.plant(tree, self.next_root);
                    true
                };
            };
            self.give_up(tree, cell);
            self.open = true;
        }
    }

    pub(super) fn plant(&mut self, tree: &Tree, root: usize) {
        while self.ascend().is_some() {}
        self.ground.plant(tree, tree.roots[root].cell as usize);
        self.quotas.plant(tree);
        (self.spare, self.next_root) = (tree.roots[root].spare.into(), root + 1);
        self.dealt_before_root = self.dealt;
    }

    /// That of the node's root.
    #[inline]
    pub(super) fn bookmark(&self) -> Bookmark {
        Bookmark { root: self.next_root - 1, dealt: self.dealt_before_root }
    }

    pub(super) fn jump_to(&mut self, Bookmark { root, dealt }: Bookmark) {
        while self.ascend().is_some() {}
        (self.open, self.next_root, self.dealt) = (false, root, dealt);
    }

    /// Whether the ground can count all that lies below the node's children at once.
    #[inline]
    pub(super) fn can_count_below(&self, tree: &Tree) -> bool {
        tree.problem.is_plain()
            && self.open
            && self.owns_subtree()
            && tree.problem.sizes.most <= self.set.len() + 1 + G::LEVELS_COUNTED
    }

    /// The next untried cell, unless too many were given up for any set to come of it.
    #[inline]
    pub(super) fn take(&mut self, tree: &Tree) -> Option<usize> {
        if self.spare < 0 || self.quotas.are_out_of_reach(tree) { None } else { self.ground.take() }
    }

    #[inline]
    pub(super) fn admits(&self, tree: &Tree, cell: usize) -> bool {
        let room = self.room(tree);
        self.quotas.admit(tree, cell, room) && self.errands.admit(tree, cell, room)
    }

    /// The cells that a child of the node can still take.
    #[inline]
    fn room(&self, tree: &Tree) -> usize {
        tree.problem.sizes.most - self.set.len() - 1
    }

    /// The work since the last call, beyond that of any node.
    #[inline]
    pub(super) fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.passed) + self.ground.take_steps()
    }

    pub(super) fn can_give_up(&self) -> bool {
        self.spare > 0
    }

    #[inline]
    pub(super) fn give_up(&mut self, tree: &Tree, cell: usize) {
        self.spare -= 1;
        self.quotas.give_up(tree, cell);
    }

    #[inline]
    pub(super) fn descend(&mut self, tree: &Tree, cell: usize) {
        self.ground.descend(tree, cell);
        self.quotas.descend(tree, cell);
        self.errands.descend(tree, cell, self.room(tree));
        self.spare_above.push(self.spare);
        self.set.push(cell);
    }

    /// Returns the cell that left the set.
    #[inline]
    fn ascend(&mut self) -> Option<usize> {
        let cell = self.set.pop()?;
        self.ground.ascend();
        self.quotas.ascend();
        self.errands.ascend();
        self.spare = self.spare_above.pop()?;
        self.unchanged = self.unchanged.min(self.set.len());
        Some(cell)
    }

    /// Goes to the next node with a family, and writes its tips, of which there may be none.
    #[inline]
    pub(super) fn next_family(&mut self, tree: &Tree, tips: &mut G::Tips) -> bool {
        while self.advance(tree) {
            if self.has_family(tree) {
                self.ground.tips(tree, &self.set, &self.quotas, tips);
                return true;
            }
        }
        false
    }

    /// Counts no further than `most`.
    pub(super) fn nodes_down_to(&mut self, tree: &Tree, level: usize, most: u64) -> u64 {
        let mut nodes = 0;
        while nodes < most && self.advance(tree) {
            self.open &= self.level(tree) < level;
            nodes += 1;
        }
        nodes
    }
}

impl Walker<MaskGround> {
    /// Visits all the sets that are left, if size is the only condition.
    #[inline]
    pub(super) fn visit_all<C: Copy>(
        &mut self,
        tree: &Tree,
        by_index: &[C; 64],
        visit: impl FnMut(&[C]),
    ) {
        let masks = self.ground.masks.clone();
        let mut descent =
            Descent { masks: &masks, sizes: tree.problem.sizes, by_index, set: *by_index, visit };
        while self.advance(tree) {
            let depth = self.set.len();
            for (cell, &index) in descent.set.iter_mut().zip(&self.set) {
                *cell = by_index[index];
            }
            // Where the children are dealt out, they stay with the walker: no spare means no descent.
            let owns_subtree = self.owns_subtree();
            descent.below(self.ground.node, depth, if owns_subtree { self.spare } else { -1 });
            self.open &= !owns_subtree;
        }
    }
}
