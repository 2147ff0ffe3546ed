//! Visits the last levels of the search tree, where nearly all the sets are, by plain recursion on
//! the bit masks of a window. It cannot pause or split into shards, and the only conditions that it
//! knows are sizes and quotas.
#![expect(clippy::inline_always, reason = "a call costs as much as a leaf batch")]

use smallvec::SmallVec;

use super::dfs::Dfs;
use super::tables::SearchTables;
use super::untried::{Masks, Node, Window};
use crate::limits::{Abort, MeterScope};
use crate::shapes::interval::Interval;
use crate::util::{mask_of, pop_lowest};

/// Receives the sets of a search.
pub(crate) trait Visitor {
    /// The set's cell at index `depth` is now `cell`.
    #[inline]
    fn set_cell(&mut self, _depth: usize, _cell: u32) {}

    /// The first `depth` cells make a set with each of the `count` many `last_cells`.
    fn leaf_batch(&mut self, depth: usize, count: usize, last_cells: impl Iterator<Item = u32>);
}

impl Dfs {
    /// Visits all the sets after the current leaf batch.
    #[inline]
    pub fn visit_rest(
        &mut self,
        tables: &SearchTables,
        visitor: &mut impl Visitor,
        scope: &MeterScope<'_>,
    ) -> Result<(), Abort> {
        while self.advance(tables) {
            self.visit_node(tables, visitor, scope)?;
        }
        scope.spend(self.work)
    }

    /// Visits the current node's leaf batch. If the recursion can take over, it visits the rest of
    /// the subtree too, and closes it.
    #[inline]
    pub fn visit_node(
        &mut self,
        tables: &SearchTables,
        visitor: &mut impl Visitor,
        scope: &MeterScope<'_>,
    ) -> Result<(), Abort> {
        let (problem, depth) = (&tables.problem, self.set.len());
        for changed in self.take_unchanged()..depth {
            visitor.set_cell(changed, self.set[changed]);
        }
        self.work += tables.node_work;
        self.try_window(tables);
        let knows_conditions = problem.complement.is_none() && problem.steiner.is_none();
        match self.node {
            Node::Masked(masks)
                if knows_conditions && self.visits_children && self.owns_subtree() =>
            {
                self.visits_children = false;
                let window = &self.untried.window;
                let quotas = self.quotas.held(problem).map(|(quota, held)| {
                    let is_member = |&number: &usize| quota.members[window.cell(number) as usize];
                    WindowQuota {
                        members: mask_of((0..window.len).filter(is_member)),
                        held,
                        wanted: quota.wanted,
                    }
                });
                let quotas = &mut quotas.collect::<SmallVec<[_; 4]>>();
                let (sizes, work) = (problem.sizes, &mut self.work);
                if quotas.is_empty() {
                    Recursion::<_, false> { window, quotas, sizes, visitor, work, scope }
                        .below(masks, depth)?;
                } else {
                    Recursion::<_, true> { window, quotas, sizes, visitor, work, scope }
                        .below(masks, depth)?;
                }
            }
            Node::Listed { start, end, .. }
                if problem.is_plain() && depth + 1 >= problem.sizes.least =>
            {
                visitor.leaf_batch(
                    depth,
                    end - start,
                    self.untried.list[start..end].iter().copied(),
                );
            }
            _ => {
                self.find_last_cells(tables);
                visitor.leaf_batch(depth, self.last_cells.len(), self.last_cells.drain(..).rev());
            }
        }
        scope.spend_if_due(&mut self.work)
    }
}

struct WindowQuota {
    members: u64,
    held: usize,
    wanted: Interval,
}

impl WindowQuota {
    /// The cells that the set can take next, if it holds so many members and may then take
    /// `cells_left` more.
    #[inline(always)]
    fn admitted(&self, held: usize, cells_left: usize) -> u64 {
        let fits = |held| held <= self.wanted.most && held + cells_left >= self.wanted.least;
        let all_if = |fits: bool| u64::from(fits).wrapping_neg();
        all_if(fits(held + 1)) & self.members | all_if(fits(held)) & !self.members
    }

    #[inline(always)]
    fn gain(&self, number: usize) -> usize {
        usize::from(self.members >> number & 1 == 1)
    }
}

struct Recursion<'a, V, const HAS_QUOTAS: bool> {
    window: &'a Window,
    quotas: &'a mut [WindowQuota],
    sizes: Interval,
    visitor: &'a mut V,
    work: &'a mut u64,
    scope: &'a MeterScope<'a>,
}

impl<V: Visitor, const HAS_QUOTAS: bool> Recursion<'_, V, HAS_QUOTAS> {
    /// Visits the subtree of a node that has `depth` cells, and room for at least two more.
    fn below(&mut self, mut node: Masks, depth: usize) -> Result<(), Abort> {
        let cells_left = self.sizes.most - depth - 1;
        if cells_left == 1 {
            self.last_two_levels(node, depth);
            return Ok(());
        }
        self.begin(&mut node, depth, cells_left);
        while node.untried != 0 && self.is_within_reach(node, depth) {
            let number = pop_lowest(&mut node.untried);
            self.visitor.set_cell(depth, self.window.cell(number));
            let child = self.window.child(node, number);
            self.quotas().iter_mut().for_each(|quota| quota.held += quota.gain(number));
            if cells_left == 2 {
                self.last_two_levels(child, depth + 1);
            } else {
                self.below(child, depth + 1)?;
            }
            self.quotas().iter_mut().for_each(|quota| quota.held -= quota.gain(number));
        }
        self.scope.spend_if_due(self.work)
    }

    /// Nearly all the time is spent here.
    #[inline(always)]
    fn last_two_levels(&mut self, mut node: Masks, depth: usize) {
        self.begin(&mut node, depth, 1);
        let window = self.window;
        let mut work = 0;
        while node.untried != 0 {
            let number = pop_lowest(&mut node.untried);
            self.visitor.set_cell(depth, window.cell(number));
            let mut last_cells = window.child(node, number).untried;
            for quota in self.quotas() {
                last_cells &= quota.admitted(quota.held + quota.gain(number), 0);
                work += 1;
            }
            self.visitor.leaf_batch(
                depth + 1,
                last_cells.count_ones() as usize,
                window.cells_of(last_cells),
            );
        }
        *self.work += work;
    }

    /// Visits a node's own leaf batch, if those sets are large enough. It then drops the cells
    /// that the quotas no longer admit.
    #[inline(always)]
    fn begin(&mut self, node: &mut Masks, depth: usize, cells_left: usize) {
        *self.work += 2 + self.quotas().len() as u64;
        if depth + 1 >= self.sizes.least {
            let quotas = self.quotas().iter();
            let last_cells =
                quotas.fold(node.untried, |cells, quota| cells & quota.admitted(quota.held, 0));
            self.visitor.leaf_batch(
                depth,
                last_cells.count_ones() as usize,
                self.window.cells_of(last_cells),
            );
        }
        for quota in self.quotas() {
            let admitted = quota.admitted(quota.held, cells_left);
            *node = Masks { untried: node.untried & admitted, fresh: node.fresh & admitted };
        }
    }

    /// Whether enough cells are left for the least size and the quotas.
    #[inline(always)]
    fn is_within_reach(&mut self, node: Masks, depth: usize) -> bool {
        let left = |among: u64| ((node.untried | node.fresh) & among).count_ones() as usize;
        depth + left(u64::MAX) >= self.sizes.least
            && self
                .quotas()
                .iter()
                .all(|quota| quota.held + left(quota.members) >= quota.wanted.least)
    }

    #[inline(always)]
    fn quotas(&mut self) -> &mut [WindowQuota] {
        if HAS_QUOTAS { self.quotas } else { &mut [] }
    }
}
