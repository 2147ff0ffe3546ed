//! Redelmeier's search with its stack on the heap, so that it can pause and go to any depth.

use super::quotas::QuotaStack;
use super::shard::Shard;
use super::tables::SearchTables;
use super::untried::{BitUntried, UntriedSet, VecUntried};
use crate::shapes::problem::SteinerBound;

#[derive(Clone, Debug)]
pub(crate) struct Dfs<U: UntriedSet> {
    pub untried: U,
    pub node: U::Node,
    /// The node's set, in the order in which it grew.
    pub set: Vec<usize>,
    /// How many more cells the node can exclude and still reach the least size.
    pub exclusions_left: i64,
    /// Whether the node's children are still to be walked. Clear it to skip them.
    pub visits_children: bool,
    pub quotas: QuotaStack,
    steiner_bound: SteinerBound,
    ancestors: Vec<Ancestor<U::Node>>,
    next_root: usize,
    /// The length of the prefix of `set` that has not changed since `take_unchanged` was last
    /// called.
    unchanged: usize,

    shard: Shard,
    /// The level down to which nodes are assigned to shards, unless it walks the whole tree.
    split_level: Option<usize>,
    /// The size of the set at the node whose whole subtree this shard is walking, if there is one.
    owned_from: Option<usize>,
    /// The nodes that were assigned to any shard so far. That count is also the current node's
    /// number.
    pub assigned: u64,
    assigned_before_root: u64,
    /// The rejected cells, and the nodes of other shards, that are not reported as work yet.
    skipped: u64,
}

#[derive(Clone, Copy, Debug)]
struct Ancestor<N> {
    node: N,
    exclusions_left: i64,
}

/// The start of a root, to which a search can jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Checkpoint {
    root: usize,
    assigned: u64,
}

impl<U: UntriedSet> Dfs<U> {
    fn new(untried: U, tables: &SearchTables, shard: Shard, split_level: Option<usize>) -> Self {
        Self {
            untried,
            node: U::Node::default(),
            set: Vec::new(),
            exclusions_left: 0,
            visits_children: false,
            quotas: QuotaStack::new(&tables.problem),
            steiner_bound: SteinerBound::default(),
            ancestors: Vec::new(),
            next_root: 0,
            unchanged: 0,
            shard,
            split_level,
            owned_from: None,
            assigned: 0,
            assigned_before_root: 0,
            skipped: 0,
        }
    }

    /// Goes to the next node of this shard, and tells whether there is one.
    #[inline]
    pub fn advance(&mut self, tables: &SearchTables) -> bool {
        while self.next_node(tables) {
            let depth = self.set.len();
            self.visits_children = depth + 1 < tables.problem.sizes.most;
            let Some(split_level) = self.split_level else { return true };
            if self.owned_from.is_some_and(|from| from < depth) {
                return true;
            }
            self.assigned += 1;
            let is_owned = self.shard.owns(self.assigned);
            let is_at_split = self.level(tables) >= split_level;
            self.owned_from = (is_owned && is_at_split).then_some(depth);
            if is_owned {
                return true;
            }
            self.visits_children &= !is_at_split;
            self.skipped += 1;
        }
        false
    }

    #[inline]
    fn level(&self, tables: &SearchTables) -> usize {
        let root = tables.roots[self.next_root - 1];
        let excluded = i64::from(root.exclusions_left) - self.exclusions_left;
        tables.level(self.set.len(), usize::try_from(excluded).unwrap_or(0), root.earlier as usize)
    }

    /// Whether all that lies below the node belongs to this shard.
    #[inline]
    pub fn owns_subtree(&self) -> bool {
        self.split_level.is_none() || self.owned_from.is_some()
    }

    /// Whether the node's children are large enough to be listed.
    #[inline]
    pub fn has_leaf_batch(&self, tables: &SearchTables) -> bool {
        self.set.len() + 1 >= tables.problem.sizes.least
    }

    /// The node's leaf batch: its set, and each cell that completes it.
    #[inline]
    pub fn last_cells<'a>(
        &'a mut self,
        tables: &'a SearchTables,
    ) -> (&'a [usize], impl Iterator<Item = usize>) {
        (&self.set, self.untried.last_cells(tables, self.node, &self.set, &self.quotas))
    }

    /// How many cells at the start of the set have not changed since the last call.
    #[inline]
    pub fn take_unchanged(&mut self) -> usize {
        std::mem::replace(&mut self.unchanged, self.set.len())
    }

    /// Goes to the next node of the whole tree, in preorder.
    #[inline]
    fn next_node(&mut self, tables: &SearchTables) -> bool {
        loop {
            while self.visits_children
                && let Some(cell) = self.pop_untried(tables)
            {
                if self.admits(tables, cell) {
                    self.descend(tables, cell);
                    return true;
                }
                self.exclude(tables, cell);
                self.skipped += 1;
            }
            let Some(cell) = self.ascend() else {
                self.visits_children = false;
                let has_root = self.next_root < tables.roots.len();
                if has_root {
                    self.start_root(tables, self.next_root);
                }
                return has_root;
            };
            self.exclude(tables, cell);
            self.visits_children = true;
        }
    }

    pub fn start_root(&mut self, tables: &SearchTables, root: usize) {
        while self.ascend().is_some() {}
        self.node = self.untried.root(tables, tables.roots[root].cell as usize);
        self.quotas.start_root(&tables.problem);
        self.exclusions_left = tables.roots[root].exclusions_left.into();
        self.next_root = root + 1;
        self.assigned_before_root = self.assigned;
    }

    /// The start of the current root.
    #[inline]
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { root: self.next_root - 1, assigned: self.assigned_before_root }
    }

    pub fn jump_to(&mut self, Checkpoint { root, assigned }: Checkpoint) {
        while self.ascend().is_some() {}
        self.visits_children = false;
        self.next_root = root;
        self.assigned = assigned;
    }

    /// The next untried cell, unless so many were excluded that no wanted set is left.
    #[inline]
    pub fn pop_untried(&mut self, tables: &SearchTables) -> Option<usize> {
        let is_hopeless = self.exclusions_left < 0 || self.quotas.are_out_of_reach(&tables.problem);
        if is_hopeless { None } else { self.untried.pop_untried(&mut self.node) }
    }

    /// Whether a set that holds `cell` could still meet the conditions.
    #[inline]
    pub fn admits(&self, tables: &SearchTables, cell: usize) -> bool {
        let cells_left = self.cells_left(tables);
        self.quotas.admit(&tables.problem, cell, cells_left)
            && self.steiner_bound.admit(tables.problem.steiner.as_ref(), cell, cells_left)
    }

    /// How many more cells a child of the node can take.
    #[inline]
    fn cells_left(&self, tables: &SearchTables) -> usize {
        tables.problem.sizes.most - self.set.len() - 1
    }

    /// The work since the last call, beyond the fixed work of each node.
    #[inline]
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.skipped) + self.untried.take_work()
    }

    #[inline]
    pub fn exclude(&mut self, tables: &SearchTables, cell: usize) {
        self.exclusions_left -= 1;
        self.quotas.exclude(&tables.problem, cell);
    }

    #[inline]
    pub fn descend(&mut self, tables: &SearchTables, cell: usize) {
        self.ancestors.push(Ancestor { node: self.node, exclusions_left: self.exclusions_left });
        self.node = self.untried.child(tables, self.node, cell);
        self.quotas.descend(&tables.problem, cell);
        self.steiner_bound.descend(tables.problem.steiner.as_ref(), cell, self.cells_left(tables));
        self.set.push(cell);
    }

    /// Returns the cell that left the set.
    #[inline]
    fn ascend(&mut self) -> Option<usize> {
        let parent = self.ancestors.pop()?;
        self.untried.undo(parent.node, self.node);
        self.node = parent.node;
        self.exclusions_left = parent.exclusions_left;
        self.quotas.ascend();
        self.steiner_bound.ascend();
        self.unchanged = self.unchanged.min(self.ancestors.len());
        self.set.pop()
    }
}

/// A search on whichever kind of untried set suits the space.
#[derive(Clone, Debug)]
pub(crate) enum AnyDfs {
    Bits(Box<Dfs<BitUntried>>),
    List(Box<Dfs<VecUntried>>),
}

/// Evaluates `$body` for whichever search `$any` holds.
macro_rules! with_dfs {
    ($any:expr, $dfs:ident => $body:expr) => {
        match $any {
            $crate::shapes::listing::sets::dfs::AnyDfs::Bits($dfs) => $body,
            $crate::shapes::listing::sets::dfs::AnyDfs::List($dfs) => $body,
        }
    };
}

pub(super) use with_dfs;

impl AnyDfs {
    pub fn new(tables: &SearchTables, shard: Shard, split_level: Option<usize>) -> Self {
        if let Some(masks) = &tables.masks {
            let untried = BitUntried::new(tables, masks);
            return Self::Bits(Box::new(Dfs::new(untried, tables, shard, split_level)));
        }
        Self::List(Box::new(Dfs::new(VecUntried::new(tables), tables, shard, split_level)))
    }

    /// Goes to the next leaf batch, and fills the empty `last_cells` from the back. Returns its
    /// set, and how long a prefix that shares with the last batch's.
    pub fn next_leaf_batch(
        &mut self,
        tables: &SearchTables,
        last_cells: &mut Vec<usize>,
    ) -> Option<(&[usize], usize)> {
        with_dfs!(self, dfs => while dfs.advance(tables) {
            if dfs.has_leaf_batch(tables) {
                dfs.last_cells(tables).1.for_each(|cell| last_cells.push(cell));
                last_cells.reverse();
                let unchanged = dfs.take_unchanged();
                return Some((&dfs.set, unchanged));
            }
        });
        None
    }

    /// The number of nodes down to `level`, counted no further than `most`.
    pub fn nodes_down_to(tables: &SearchTables, level: usize, most: u64) -> u64 {
        let mut search = Self::new(tables, Shard::WHOLE, None);
        let mut nodes = 0;
        with_dfs!(&mut search, dfs => while nodes < most && dfs.advance(tables) {
            dfs.visits_children &= dfs.level(tables) < level;
            nodes += 1;
        });
        nodes
    }
}
