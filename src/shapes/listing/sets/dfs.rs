//! The depth-first walk, with its stack on the heap so that it can pause and go any depth.

use super::bit_untried::BitUntried;
use super::descent::Descent;
use super::prune::{QuotaStack, SteinerBound};
use super::shard::Shard;
use super::tables::SearchTables;
use super::untried::UntriedSet;

#[derive(Clone, Debug)]
pub(crate) struct Dfs<G> {
    pub untried_set: G,
    pub quotas: QuotaStack,
    /// The node's set, in the order of growth.
    pub set: Vec<usize>,
    /// How many more cells the node can give up and still reach the least size; the same for those above.
    spare: i64,
    spare_above: Vec<i64>,
    next_root: usize,
    /// Whether the node's children are still to be walked.
    pub open: bool,
    /// The length of the prefix of `set` that has not changed since the caller last reset this.
    pub unchanged: usize,
    shard: Shard,
    /// The level down to which nodes are dealt out among shards; `None` for the whole tree.
    split_depth: Option<usize>,
    /// The size of the node at the cut whose subtree is being walked, if any.
    owned_from: Option<usize>,
    /// The nodes that were dealt out, in all and before this root.
    pub dealt: u64,
    dealt_before_root: u64,
    /// The cells and the nodes of other shards that were turned down since the last booking.
    passed: u64,
    steiner_bound: SteinerBound,
}

/// The start of a root, to which a walk can jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Checkpoint {
    root: usize,
    dealt: u64,
}

impl<G: UntriedSet> Dfs<G> {
    pub fn new(
        untried_set: G,
        tables: &SearchTables,
        shard: Shard,
        split_depth: Option<usize>,
    ) -> Self {
        Self {
            untried_set,
            quotas: QuotaStack::new(tables),
            set: Vec::new(),
            spare: 0,
            spare_above: Vec::new(),
            next_root: 0,
            open: false,
            unchanged: 0,
            shard,
            split_depth,
            passed: 0,
            steiner_bound: SteinerBound::default(),
            owned_from: None,
            dealt: 0,
            dealt_before_root: 0,
        }
    }

    /// Goes to the next node that is this shard's.
    #[inline]
    pub fn advance(&mut self, tables: &SearchTables) -> bool {
        while self.next_node(tables) {
            let depth = self.set.len();
            self.open = depth + 1 < tables.problem.sizes.most;
            let Some(split_depth) = self.split_depth else { return true };
            if self.owned_from.is_some_and(|from| from < depth) {
                return true;
            }
            self.dealt += 1;
            let owned = self.shard.owns(self.dealt);
            let at_cut = self.level(tables) >= split_depth;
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
    fn level(&self, tables: &SearchTables) -> usize {
        let root = tables.roots[self.next_root - 1];
        let given_up = i64::from(root.spare) - self.spare;
        tables.level(self.set.len(), usize::try_from(given_up).unwrap_or(0), root.earlier as usize)
    }

    /// Whether all that lies below the node is this shard's.
    #[inline]
    pub fn owns_subtree(&self) -> bool {
        self.split_depth.is_none() || self.owned_from.is_some()
    }

    /// Whether the node's children are large enough to be listed.
    #[inline]
    pub fn has_leaf_batch(&self, tables: &SearchTables) -> bool {
        self.set.len() + 1 >= tables.problem.sizes.least
    }

    #[inline]
    fn next_node(&mut self, tables: &SearchTables) -> bool {
        loop {
            while self.open
                && let Some(cell) = self.take(tables)
            {
                if self.admits(tables, cell) {
                    self.descend(tables, cell);
                    return true;
                }
                self.give_up(tables, cell);
                self.passed += 1;
            }
            let Some(cell) = self.ascend() else {
                self.open = false;
                return self.next_root < tables.roots.len() && {
                    self.start_root(tables, self.next_root);
                    true
                };
            };
            self.give_up(tables, cell);
            self.open = true;
        }
    }

    pub fn start_root(&mut self, tables: &SearchTables, root: usize) {
        while self.ascend().is_some() {}
        self.untried_set.start_root(tables, tables.roots[root].cell as usize);
        self.quotas.start_root(tables);
        self.spare = tables.roots[root].spare.into();
        self.next_root = root + 1;
        self.dealt_before_root = self.dealt;
    }

    /// That of the node's root.
    #[inline]
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { root: self.next_root - 1, dealt: self.dealt_before_root }
    }

    pub fn jump_to(&mut self, Checkpoint { root, dealt }: Checkpoint) {
        while self.ascend().is_some() {}
        self.open = false;
        self.next_root = root;
        self.dealt = dealt;
    }

    /// Whether the ground can count all that lies below the node's children at once.
    #[inline]
    pub fn can_count_below(&self, tables: &SearchTables) -> bool {
        tables.problem.is_plain()
            && self.open
            && self.owns_subtree()
            && tables.problem.sizes.most <= self.set.len() + 1 + G::LEVELS_COUNTED
    }

    /// The next untried cell, unless too many were given up for any set to come of it.
    #[inline]
    pub fn take(&mut self, tables: &SearchTables) -> Option<usize> {
        if self.spare < 0 || self.quotas.are_out_of_reach(tables) {
            None
        } else {
            self.untried_set.take()
        }
    }

    #[inline]
    pub fn admits(&self, tables: &SearchTables, cell: usize) -> bool {
        let room = self.room(tables);
        self.quotas.admit(tables, cell, room) && self.steiner_bound.admit(tables, cell, room)
    }

    /// The cells that a child of the node can still take.
    #[inline]
    fn room(&self, tables: &SearchTables) -> usize {
        tables.problem.sizes.most - self.set.len() - 1
    }

    /// The work since the last call, beyond that of any node.
    #[inline]
    pub fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.passed) + self.untried_set.take_steps()
    }

    pub fn can_give_up(&self) -> bool {
        self.spare > 0
    }

    #[inline]
    pub fn give_up(&mut self, tables: &SearchTables, cell: usize) {
        self.spare -= 1;
        self.quotas.give_up(tables, cell);
    }

    #[inline]
    pub fn descend(&mut self, tables: &SearchTables, cell: usize) {
        self.untried_set.descend(tables, cell);
        self.quotas.descend(tables, cell);
        self.steiner_bound.descend(tables, cell, self.room(tables));
        self.spare_above.push(self.spare);
        self.set.push(cell);
    }

    /// Returns the cell that left the set.
    #[inline]
    fn ascend(&mut self) -> Option<usize> {
        let cell = self.set.pop()?;
        self.untried_set.ascend();
        self.quotas.ascend();
        self.steiner_bound.ascend();
        self.spare = self.spare_above.pop()?;
        self.unchanged = self.unchanged.min(self.set.len());
        Some(cell)
    }

    /// Goes to the next node with a family, and writes its tips, of which there may be none.
    #[inline]
    pub fn next_leaf_batch(
        &mut self,
        tables: &SearchTables,
        last_cells: &mut G::LastCells,
    ) -> bool {
        while self.advance(tables) {
            if self.has_leaf_batch(tables) {
                self.untried_set.last_cells(tables, &self.set, &self.quotas, last_cells);
                return true;
            }
        }
        false
    }

    /// Counts no further than `most`.
    pub fn nodes_down_to(&mut self, tables: &SearchTables, level: usize, most: u64) -> u64 {
        let mut nodes = 0;
        while nodes < most && self.advance(tables) {
            self.open &= self.level(tables) < level;
            nodes += 1;
        }
        nodes
    }
}

impl Dfs<BitUntried> {
    /// Visits all the sets that are left, if size is the only condition.
    #[inline]
    pub fn visit_all<C: Copy>(
        &mut self,
        tables: &SearchTables,
        by_index: &[C; 64],
        visit: impl FnMut(&[C]),
    ) {
        let masks = self.untried_set.masks.clone();
        let mut descent =
            Descent { masks: &masks, sizes: tables.problem.sizes, by_index, set: *by_index, visit };
        while self.advance(tables) {
            let depth = self.set.len();
            for (cell, &index) in descent.set.iter_mut().zip(&self.set) {
                *cell = by_index[index];
            }
            // Where the children are dealt out, they stay with the walker: no spare means no descent.
            let owns_subtree = self.owns_subtree();
            descent.below(self.untried_set.node, depth, if owns_subtree { self.spare } else { -1 });
            self.open &= !owns_subtree;
        }
    }
}
