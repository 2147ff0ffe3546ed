//! Redelmeier's search with its stack on the heap, so that it can pause and go to any depth.

use super::complement::ComplementCheck;
use super::quotas::QuotaStack;
use super::shard::Shard;
use super::tables::SearchTables;
use super::untried::{Node, Untried, WINDOW_CELLS};
use crate::shapes::problem::SteinerBound;
use crate::util::to_u32;

/// So many looks at a cell count as one step of work.
pub(super) const LOOKS_PER_WORK: usize = 4;

#[derive(Clone)]
pub(crate) struct Dfs {
    pub untried: Untried,
    pub node: Node,
    /// The node's set, in the order in which it grew.
    pub set: Vec<u32>,
    /// The cells that complete the set, as they were last found. They are listed from the back.
    pub last_cells: Vec<u32>,
    /// How many more cells the node can exclude and still reach the least size.
    pub exclusions_left: i64,
    /// Whether the node's children are still to be walked. Clear it to skip them.
    pub visits_children: bool,
    pub quotas: QuotaStack,
    steiner_bound: SteinerBound,
    complement: Option<ComplementCheck>,
    ancestors: Vec<Ancestor>,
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
    /// The work that is not reported yet.
    pub work: u64,
}

#[derive(Clone, Copy)]
struct Ancestor {
    node: Node,
    exclusions_left: i64,
}

impl Dfs {
    pub fn new(tables: &SearchTables, shard: Shard, split_level: Option<usize>) -> Self {
        Self {
            untried: Untried::new(tables),
            node: Node::EMPTY,
            set: Vec::new(),
            last_cells: Vec::new(),
            exclusions_left: 0,
            visits_children: false,
            quotas: QuotaStack::new(&tables.problem),
            steiner_bound: SteinerBound::default(),
            complement: tables
                .complement
                .as_ref()
                .map(|_| ComplementCheck::new(tables.root_order.len())),
            ancestors: Vec::new(),
            next_root: 0,
            unchanged: 0,
            shard,
            split_level,
            owned_from: None,
            assigned: 0,
            work: 0,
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
            self.work += 1;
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

    /// Finds the `last_cells` of the node's leaf batch.
    #[inline]
    pub fn find_last_cells(&mut self, tables: &SearchTables) {
        let Self { last_cells, quotas, set, untried, .. } = self;
        let problem = &tables.problem;
        last_cells.clear();
        let mut node = if set.len() + 1 >= problem.sizes.least { self.node } else { return };
        let mut looks = 0;
        while let Some(last) = untried.pop(&mut node) {
            looks += 1 + 2 * problem.quotas.len();
            if quotas.admit(problem, last, 0) {
                last_cells.push(to_u32(last));
            }
        }
        last_cells.reverse();
        if let Some((check, rule)) = self.complement.as_mut().zip(tables.complement.as_ref())
            && !last_cells.is_empty()
        {
            let met = check.retain(&problem.adjacency, rule, set, last_cells);
            self.work += (met * tables.mean_degree) as u64;
        }
        self.work += (looks / LOOKS_PER_WORK) as u64;
    }

    /// Moves to a window if the node's children are to be walked, and one is small enough. That
    /// changes the order of the nodes below, so it must not depend on what the search is for.
    #[inline]
    pub fn try_window(&mut self, tables: &SearchTables) {
        let cells_left = tables.problem.sizes.most - self.set.len();
        if let Node::Listed { start, end, is_too_wide: false } = self.node
            && self.visits_children
            && cells_left <= WINDOW_CELLS
            && !self.set.is_empty()
        {
            let masks = self.untried.open_window(tables, start..end, cells_left);
            self.node = masks.map_or(Node::Listed { start, end, is_too_wide: true }, Node::Masked);
            self.work += (self.untried.window.len * tables.mean_degree.div_ceil(8)) as u64;
        }
    }

    /// How many cells at the start of the set have not changed since the last call.
    #[inline]
    pub fn take_unchanged(&mut self) -> usize {
        std::mem::replace(&mut self.unchanged, self.set.len())
    }

    /// Goes to the next node of the whole tree, in preorder.
    #[inline]
    fn next_node(&mut self, tables: &SearchTables) -> bool {
        self.try_window(tables);
        loop {
            while self.visits_children
                && let Some(cell) = self.pop_untried(tables)
            {
                if self.admits(tables, cell) {
                    self.descend(tables, cell);
                    return true;
                }
                self.exclude(tables, cell);
                self.work += 1;
            }
            let Some(cell) = self.ascend(tables) else {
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
        while self.ascend(tables).is_some() {}
        self.node = self.untried.root(tables.roots[root].cell);
        self.quotas.start_root(&tables.problem);
        self.exclusions_left = tables.roots[root].exclusions_left.into();
        self.next_root = root + 1;
    }

    /// The next untried cell, unless so many were excluded that no wanted set is left.
    #[inline]
    pub fn pop_untried(&mut self, tables: &SearchTables) -> Option<usize> {
        let is_hopeless = self.exclusions_left < 0 || self.quotas.are_out_of_reach(&tables.problem);
        if is_hopeless { None } else { self.untried.pop(&mut self.node) }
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

    #[inline]
    pub fn exclude(&mut self, tables: &SearchTables, cell: usize) {
        self.exclusions_left -= 1;
        self.quotas.exclude(&tables.problem, cell);
    }

    #[inline]
    pub fn descend(&mut self, tables: &SearchTables, cell: usize) {
        self.ancestors.push(Ancestor { node: self.node, exclusions_left: self.exclusions_left });
        self.work += (tables.problem.adjacency.arcs(cell).len() / LOOKS_PER_WORK) as u64;
        self.node = self.untried.child(tables, self.node, cell);
        self.quotas.descend(&tables.problem, cell);
        self.steiner_bound.descend(tables.problem.steiner.as_ref(), cell, self.cells_left(tables));
        self.set.push(to_u32(cell));
    }

    /// Returns the cell that left the set.
    #[inline]
    fn ascend(&mut self, tables: &SearchTables) -> Option<usize> {
        let parent = self.ancestors.pop()?;
        self.untried.undo(tables, parent.node);
        self.node = parent.node;
        self.exclusions_left = parent.exclusions_left;
        self.quotas.ascend();
        self.steiner_bound.ascend();
        self.unchanged = self.unchanged.min(self.ancestors.len());
        self.set.pop().map(|cell| cell as usize)
    }

    /// The number of nodes down to `level`, counted no further than `most`.
    pub fn nodes_down_to(tables: &SearchTables, level: usize, most: u64) -> u64 {
        let mut dfs = Self::new(tables, Shard::WHOLE, None);
        let mut nodes = 0;
        while nodes < most && dfs.advance(tables) {
            dfs.visits_children &= dfs.level(tables) < level;
            nodes += 1;
        }
        nodes
    }
}
