//! Any number of cells. All nodes share one list: a child's untried cells are what its parent has
//! left, plus those that it appends. The list is thus its own undo log.

use std::ops::Range;

use super::Tree;
use super::ground::{Ground, pairs};
use super::quotas::Quotas;
use crate::space::Marks;
use crate::space::narrow;

#[derive(Clone, Debug)]
pub(crate) struct ListGround {
    list: Vec<u32>,
    /// Whether a cell is in `list`.
    listed: Vec<bool>,
    /// The node's untried cells run from here to the end of `list`.
    next: usize,
    above: Vec<Range<usize>>,
    root_rank: u32,
    rest: Option<Marks>,
}

impl ListGround {
    pub(super) fn new(tree: &Tree) -> Self {
        let cells = tree.ranks.len();
        let rest = tree.problem.rest_connected.then(|| Marks::new(cells));
        Self {
            list: Vec::new(),
            listed: vec![false; cells],
            next: 0,
            above: Vec::new(),
            root_rank: 0,
            rest,
        }
    }

    #[inline]
    fn is_fresh(&self, tree: &Tree, cell: u32) -> bool {
        let unused = tree.ranks[cell as usize] > self.root_rank;
        let unlisted = !self.listed[cell as usize];
        unused && unlisted
    }

    #[inline]
    fn truncate(&mut self, len: usize) {
        self.list.drain(len..).for_each(|cell| self.listed[cell as usize] = false);
    }

    #[inline]
    fn accepted<'a>(
        &'a mut self,
        tree: &'a Tree,
        set: &'a [usize],
        quotas: &'a Quotas,
    ) -> impl Iterator<Item = usize> {
        let Self { list, next, rest, .. } = self;
        let untried = list[*next..].iter().map(|&cell| cell as usize);
        untried.filter(move |&tip| {
            quotas.accept(tree, tip)
                && rest.as_mut().is_none_or(|rest| is_rest_connected(tree, set, tip, rest))
        })
    }
}

fn is_rest_connected(tree: &Tree, set: &[usize], tip: usize, rest: &mut Marks) -> bool {
    let mut in_set = vec![false; tree.ranks.len()];
    set.iter().chain([&tip]).for_each(|&cell| in_set[cell] = true);
    rest.set((0..in_set.len()).filter(|&cell| !in_set[cell]));
    rest.is_connected(|cell| tree.problem.table.indices_around(cell))
}

impl Ground for ListGround {
    type Tips = Vec<usize>;
    const LEVELS_COUNTED: usize = 1;

    fn plant(&mut self, tree: &Tree, root: usize) {
        self.truncate(0);
        self.list.push(narrow(root));
        (self.next, self.root_rank) = (0, tree.ranks[root]);
    }

    #[inline]
    fn take(&mut self) -> Option<usize> {
        let cell = *self.list.get(self.next)?;
        self.next += 1;
        Some(cell as usize)
    }

    fn has_untried(&self) -> bool {
        self.next < self.list.len()
    }

    #[inline]
    fn descend(&mut self, tree: &Tree, cell: usize) {
        self.above.push(self.next..self.list.len());
        for &neighbor in tree.problem.table.around(cell) {
            if self.is_fresh(tree, neighbor) {
                self.listed[neighbor as usize] = true;
                self.list.push(neighbor);
            }
        }
    }

    #[inline]
    fn ascend(&mut self) {
        let untried = self.above.pop().unwrap_or_default();
        self.truncate(untried.end);
        self.next = untried.start;
    }

    #[inline]
    fn tips(&mut self, tree: &Tree, set: &[usize], quotas: &Quotas, tips: &mut Vec<usize>) {
        tips.clear();
        tips.extend(self.accepted(tree, set, quotas));
    }

    #[inline]
    fn count_tips(&mut self, tree: &Tree, set: &[usize], quotas: &Quotas) -> u64 {
        let count = if tree.problem.is_plain() {
            self.list.len() - self.next
        } else {
            self.accepted(tree, set, quotas).count()
        };
        count as u64
    }

    #[inline]
    fn count_below(&self, tree: &Tree, totals: &mut [u64]) -> u64 {
        let untried = &self.list[self.next..];
        let around = untried.iter().flat_map(|&cell| tree.problem.table.around(cell as usize));
        totals[0] += pairs(untried.len() as u64)
            + around.map(|&cell| u64::from(self.is_fresh(tree, cell))).sum::<u64>();
        0
    }
}
