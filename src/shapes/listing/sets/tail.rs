//! The last levels of the tree, where nearly all sets are, by plain recursion: no pausing, no shards, and
//! the quotas in an [`PackedQuotas`].

use std::convert::Infallible;

use super::dfs::Dfs;
use super::prune::{PackedQuotas, QuotaDelta};
use super::tables::SearchTables;
use super::untried::UntriedSet;

/// What becomes of the sets.
pub(crate) trait Visitor {
    type Stop;

    /// The set's cell at `depth` is now `cell`.
    fn hold(&mut self, depth: usize, cell: usize);

    /// The set's first `depth` cells make a set with each of the `last_cells`.
    fn family(&mut self, depth: usize, last_cells: impl Iterator<Item = usize>);

    /// Comes once for each node.
    fn book(&mut self, _ground: &mut impl UntriedSet) -> Result<(), Self::Stop> {
        Ok(())
    }
}

impl<G: UntriedSet> Dfs<G> {
    /// Gathers the node's family and, if few levels are left, all that lies below it too.
    #[inline]
    pub fn visit_subtree<H: Visitor>(
        &mut self,
        tables: &SearchTables,
        visitor: &mut H,
    ) -> Result<(), H::Stop> {
        let depth = self.set.len();
        if let Some(quota_deltas) = &tables.quota_deltas
            && self.open
            && self.owns_subtree()
            && let Some(packed) = self.quotas.packed(tables, tables.problem.sizes.most - depth)
        {
            self.open = false;
            return TailSearch {
                untried_set: &mut self.untried_set,
                tables,
                quota_deltas,
                visitor,
            }
            .below(depth, packed);
        }
        if self.has_leaf_batch(tables) {
            visitor.family(depth, self.untried_set.each_tip(tables, &self.set, &self.quotas));
        }
        Ok(())
    }

    /// Gathers all the sets that are left. The `visitor` holds the set of the last family already.
    #[inline]
    pub fn gather_all(
        &mut self,
        tables: &SearchTables,
        visitor: &mut impl Visitor<Stop = Infallible>,
    ) {
        while self.advance(tables) {
            for depth in std::mem::replace(&mut self.unchanged, self.set.len())..self.set.len() {
                visitor.hold(depth, self.set[depth]);
            }
            let Ok(()) = self.visit_subtree(tables, visitor);
        }
    }
}

struct TailSearch<'a, G, H> {
    untried_set: &'a mut G,
    tables: &'a SearchTables,
    quota_deltas: &'a [QuotaDelta],
    visitor: &'a mut H,
}

impl<G: UntriedSet, H: Visitor> TailSearch<'_, G, H> {
    /// For a node of `depth` cells, with room for at least two more.
    fn below(&mut self, depth: usize, packed: PackedQuotas) -> Result<(), H::Stop> {
        let tables = self.tables;
        let quota_deltas = self.quota_deltas;
        let size = depth + 1;
        let sizes = tables.problem.sizes;
        let quotas = tables.problem.quotas.len();
        let fitting =
            |packed: PackedQuotas| move |cell: usize| packed.after(quota_deltas[cell]).is_some();
        if size >= sizes.least
            && let Some(left) = packed.leaving(sizes.most - size, quotas)
        {
            self.visitor.family(depth, self.untried_set.tips_where(tables, None, fitting(left)));
        }
        while let Some(cell) = self.untried_set.take() {
            let Some(left) = packed.after(quota_deltas[cell]) else { continue };
            self.visitor.hold(depth, cell);
            if size + 1 == sizes.most {
                self.visitor
                    .family(size, self.untried_set.tips_where(tables, Some(cell), fitting(left)));
            } else {
                self.untried_set.descend(tables, cell);
                self.below(size, left)?;
                self.untried_set.ascend();
            }
            self.visitor.book(self.untried_set)?;
        }
        Ok(())
    }
}

/// Lends each set to `visit`.
pub(crate) struct Visits<C, A, F> {
    /// As long as the largest set.
    pub cells: Vec<C>,
    pub cell_at: A,
    pub visit: F,
}

impl<C, A: Fn(usize) -> C, F: FnMut(&[C])> Visitor for Visits<C, A, F> {
    type Stop = Infallible;

    #[inline]
    fn hold(&mut self, depth: usize, cell: usize) {
        self.cells[depth] = (self.cell_at)(cell);
    }

    #[inline]
    fn family(&mut self, depth: usize, last_cells: impl Iterator<Item = usize>) {
        let set = &mut self.cells[..=depth];
        for last in last_cells {
            set[depth] = (self.cell_at)(last);
            (self.visit)(set);
        }
    }
}
