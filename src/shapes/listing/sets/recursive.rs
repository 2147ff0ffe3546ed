//! The last levels of the search tree, where nearly all the sets are, by plain recursion. It cannot
//! pause or split into shards, and the only conditions that it knows are sizes and
//! [`PackedQuotas`].

use std::convert::Infallible;

use super::dfs::{AnyDfs, Dfs, with_dfs};
use super::quotas::{MAX_PACKED_CELLS, PackedQuotas};
use super::tables::SearchTables;
use super::untried::UntriedSet;

/// Bounds the depth of the recursion.
const MAX_LEVELS: usize = 64;

/// Receives the sets of a search.
pub(crate) trait Visitor {
    type Stop;

    /// The set's cell at index `depth` is now `cell`.
    #[inline]
    fn set_cell(&mut self, _depth: usize, _cell: usize) {}

    /// The first `depth` cells make a set with each of the `last_cells`.
    fn leaf_batch(&mut self, depth: usize, last_cells: impl Iterator<Item = usize>);

    /// Reports that the search has passed this many more `nodes`. An error ends it.
    fn report_work(&mut self, _nodes: u64, _: &mut impl UntriedSet) -> Result<(), Self::Stop> {
        Ok(())
    }
}

impl<U: UntriedSet> Dfs<U> {
    /// Whether the recursion can take over the whole subtree of the current node.
    #[inline]
    pub fn can_finish_subtree(&self, tables: &SearchTables) -> bool {
        let problem = &tables.problem;
        let levels = if problem.quotas.is_empty() { MAX_LEVELS } else { MAX_PACKED_CELLS };
        tables.supports_recursion
            && self.visits_children
            && self.owns_subtree()
            && problem.sizes.most - self.set.len() <= levels
    }

    /// Visits the sets of the current node's subtree, where
    /// [`can_finish_subtree`](Self::can_finish_subtree) holds. The node itself does not change.
    #[inline]
    pub fn visit_subtree<V: Visitor>(
        &mut self,
        tables: &SearchTables,
        visitor: &mut V,
    ) -> Result<(), V::Stop> {
        let Self { ref mut untried, node, exclusions_left, ref quotas, .. } = *self;
        let (problem, depth) = (&tables.problem, self.set.len());
        if problem.quotas.is_empty() {
            let mut search = RecursiveSearch::<_, _, false> { untried, tables, visitor };
            search.below(node, depth, exclusions_left, PackedQuotas::NONE)
        } else if let Some(quotas) = quotas.packed(problem, problem.sizes.most - depth) {
            let mut search = RecursiveSearch::<_, _, true> { untried, tables, visitor };
            search.below(node, depth, exclusions_left, quotas)
        } else {
            Ok(())
        }
    }

    /// Visits the current node's leaf batch. If it can, it visits the rest of the subtree too, and
    /// closes it.
    #[inline]
    pub fn visit_node<V: Visitor>(
        &mut self,
        tables: &SearchTables,
        visitor: &mut V,
    ) -> Result<(), V::Stop> {
        if self.can_finish_subtree(tables) {
            self.visits_children = false;
            return self.visit_subtree(tables, visitor);
        }
        if self.has_leaf_batch(tables) {
            visitor.leaf_batch(self.set.len(), self.last_cells(tables).1);
        }
        Ok(())
    }
}

struct RecursiveSearch<'a, U, V, const HAS_QUOTAS: bool> {
    untried: &'a mut U,
    tables: &'a SearchTables,
    visitor: &'a mut V,
}

#[expect(clippy::inline_always, reason = "a call costs as much as a leaf batch")]
impl<U: UntriedSet, V: Visitor, const HAS_QUOTAS: bool> RecursiveSearch<'_, U, V, HAS_QUOTAS> {
    /// Visits the subtree of a node that has `depth` cells, and room for at least two more.
    /// `exclusions_left` is as in [`Dfs`].
    fn below(
        &mut self,
        mut node: U::Node,
        depth: usize,
        mut exclusions_left: i64,
        quotas: PackedQuotas,
    ) -> Result<(), V::Stop> {
        let most = self.tables.problem.sizes.most;
        if depth + 2 == most {
            let nodes = self.last_two_levels(node, depth, quotas);
            return self.visitor.report_work(nodes, self.untried);
        }
        self.short_sets(node, depth, quotas);
        let mut nodes = 0;
        while exclusions_left >= 0
            && let Some(cell) = self.untried.pop_untried(&mut node)
        {
            if let Some(quotas) = self.with_cell(quotas, cell) {
                self.visitor.set_cell(depth, cell);
                let child = self.untried.child(self.tables, node, cell);
                if depth + 3 == most {
                    nodes += self.last_two_levels(child, depth + 1, quotas);
                } else {
                    self.below(child, depth + 1, exclusions_left, quotas)?;
                }
                self.untried.undo(node, child);
                nodes += 1;
            }
            exclusions_left -= 1;
        }
        self.visitor.report_work(nodes, self.untried)
    }

    /// Nearly all the time is spent here. Returns the nodes to report: without quotas, the children
    /// take so little that they count as part of their parent.
    #[inline(always)]
    fn last_two_levels(&mut self, mut node: U::Node, depth: usize, quotas: PackedQuotas) -> u64 {
        self.short_sets(node, depth, quotas);
        let mut nodes = 0;
        while let Some(cell) = self.untried.pop_untried(&mut node) {
            if let Some(quotas) = self.with_cell(quotas, cell) {
                self.visitor.set_cell(depth, cell);
                let child = self.untried.peek(self.tables, node, cell);
                self.leaf_batch(child, depth + 1, quotas);
                nodes += u64::from(HAS_QUOTAS);
            }
        }
        nodes
    }

    /// Visits the leaf batch of a node whose children are below the largest size, if they are large
    /// enough.
    #[inline(always)]
    fn short_sets(&mut self, node: U::Node, depth: usize, quotas: PackedQuotas) {
        let problem = &self.tables.problem;
        if depth + 1 >= problem.sizes.least {
            let unused = problem.sizes.most - depth - 1;
            let left = if HAS_QUOTAS {
                quotas.leaving(unused, problem.quotas.len())
            } else {
                Some(quotas)
            };
            if let Some(left) = left {
                self.leaf_batch(node, depth, left);
            }
        }
    }

    #[inline(always)]
    fn leaf_batch(&mut self, node: U::Node, depth: usize, quotas: PackedQuotas) {
        if HAS_QUOTAS {
            let deltas = self.tables.quota_deltas.as_slice();
            let fits = move |cell: usize| quotas.after(deltas[cell]).is_some();
            self.visitor.leaf_batch(depth, self.untried.cells_where(self.tables, node, fits));
        } else {
            self.visitor.leaf_batch(depth, self.untried.cells(node));
        }
    }

    #[inline(always)]
    fn with_cell(&self, quotas: PackedQuotas, cell: usize) -> Option<PackedQuotas> {
        if HAS_QUOTAS { quotas.after(self.tables.quota_deltas[cell]) } else { Some(quotas) }
    }
}

/// Lends each set to the user's closure.
struct CallbackVisitor<C, A, F> {
    /// As long as the largest set.
    cells: Vec<C>,
    cell_at: A,
    visit: F,
}

impl<C, A: Fn(usize) -> C + Copy, F: FnMut(&[C])> Visitor for CallbackVisitor<C, A, F> {
    type Stop = Infallible;

    #[inline]
    fn set_cell(&mut self, depth: usize, cell: usize) {
        self.cells[depth] = (self.cell_at)(cell);
    }

    #[inline]
    fn leaf_batch(&mut self, depth: usize, last_cells: impl Iterator<Item = usize>) {
        let set = &mut self.cells[..=depth];
        let cell_at = self.cell_at;
        for last in last_cells {
            set[depth] = cell_at(last);
            (self.visit)(set);
        }
    }
}

impl AnyDfs {
    /// Lends `visit` all the sets after the current leaf batch. `cells` starts with that batch's
    /// set.
    #[inline]
    pub fn visit_rest<C: Copy>(
        &mut self,
        tables: &SearchTables,
        mut cells: Vec<C>,
        cell_at: impl Fn(usize) -> C + Copy,
        visit: impl FnMut(&[C]),
    ) {
        if !tables.roots.is_empty() {
            cells.resize(tables.problem.sizes.most, cell_at(0));
            let mut visitor = CallbackVisitor { cells, cell_at, visit };
            with_dfs!(self, dfs => while dfs.advance(tables) {
                for depth in dfs.take_unchanged()..dfs.set.len() {
                    visitor.set_cell(depth, dfs.set[depth]);
                }
                let Ok(()) = dfs.visit_node(tables, &mut visitor);
            });
        }
    }
}
