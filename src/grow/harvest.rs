//! The last levels of the tree, where nearly all sets are, by plain recursion: no pausing, no shards, and
//! the quotas in an [`Allowance`].

use std::convert::Infallible;

use super::allowance::{Allowance, Toll};
use super::ground::Ground;
use super::tree::Tree;
use super::walker::Walker;

/// What becomes of the sets.
pub(super) trait Harvest {
    type Stop;

    /// The set's cell at `depth` is now `cell`.
    fn hold(&mut self, depth: usize, cell: usize);

    /// The set's first `depth` cells make a set with each of the `tips`.
    fn family(&mut self, depth: usize, tips: impl Iterator<Item = usize>);

    /// Comes once for each node.
    fn book(&mut self, _ground: &mut impl Ground) -> Result<(), Self::Stop> {
        Ok(())
    }
}

impl<G: Ground> Walker<G> {
    /// Gathers the node's family and, if few levels are left, all that lies below it too.
    #[inline]
    pub(super) fn gather<H: Harvest>(
        &mut self,
        tree: &Tree,
        harvest: &mut H,
    ) -> Result<(), H::Stop> {
        let depth = self.set.len();
        if let Some(tolls) = &tree.tolls
            && self.open
            && self.owns_subtree()
            && let Some(allowance) = self.quotas.allowance(tree, tree.problem.sizes.most - depth)
        {
            self.open = false;
            return Picker { ground: &mut self.ground, tree, tolls, harvest }
                .below(depth, allowance);
        }
        if self.has_family(tree) {
            harvest.family(depth, self.ground.each_tip(tree, &self.set, &self.quotas));
        }
        Ok(())
    }

    /// Gathers all the sets that are left. The `harvest` holds the set of the last family already.
    #[inline]
    pub(super) fn gather_all(
        &mut self,
        tree: &Tree,
        harvest: &mut impl Harvest<Stop = Infallible>,
    ) {
        while self.advance(tree) {
            for depth in std::mem::replace(&mut self.unchanged, self.set.len())..self.set.len() {
                harvest.hold(depth, self.set[depth]);
            }
            let Ok(()) = self.gather(tree, harvest);
        }
    }
}

struct Picker<'a, G, H> {
    ground: &'a mut G,
    tree: &'a Tree,
    tolls: &'a [Toll],
    harvest: &'a mut H,
}

impl<G: Ground, H: Harvest> Picker<'_, G, H> {
    /// For a node of `depth` cells, with room for at least two more.
    fn below(&mut self, depth: usize, allowance: Allowance) -> Result<(), H::Stop> {
        let (tree, tolls, size) = (self.tree, self.tolls, depth + 1);
        let (sizes, quotas) = (tree.problem.sizes, tree.problem.quotas.len());
        let fitting =
            |allowance: Allowance| move |cell: usize| allowance.after(tolls[cell]).is_some();
        if size >= sizes.least
            && let Some(left) = allowance.leaving(sizes.most - size, quotas)
        {
            self.harvest.family(depth, self.ground.tips_where(tree, None, fitting(left)));
        }
        while let Some(cell) = self.ground.take() {
            let Some(left) = allowance.after(tolls[cell]) else { continue };
            self.harvest.hold(depth, cell);
            if size + 1 == sizes.most {
                self.harvest.family(size, self.ground.tips_where(tree, Some(cell), fitting(left)));
            } else {
                self.ground.descend(tree, cell);
                self.below(size, left)?;
                self.ground.ascend();
            }
            self.harvest.book(self.ground)?;
        }
        Ok(())
    }
}

/// Lends each set to `visit`.
pub(super) struct Visits<C, A, F> {
    /// As long as the largest set.
    pub cells: Vec<C>,
    pub cell_at: A,
    pub visit: F,
}

impl<C, A: Fn(usize) -> C, F: FnMut(&[C])> Harvest for Visits<C, A, F> {
    type Stop = Infallible;

    #[inline]
    fn hold(&mut self, depth: usize, cell: usize) {
        self.cells[depth] = (self.cell_at)(cell);
    }

    #[inline]
    fn family(&mut self, depth: usize, tips: impl Iterator<Item = usize>) {
        let set = &mut self.cells[..=depth];
        for tip in tips {
            set[depth] = (self.cell_at)(tip);
            (self.visit)(set);
        }
    }
}
