//! Any number of cells. All nodes share one list: a child's untried cells are what its parent has
//! left, plus those that it appends. The list is thus its own undo log.

use std::ops::Range;

use super::prune::{ComplementCheck, QuotaStack};
use super::tables::SearchTables;
use super::untried::{UntriedSet, pairs};
use crate::space::to_u32;
use crate::util::to_f64;

#[derive(Clone, Debug)]
pub(crate) struct VecUntried {
    list: Vec<u32>,
    /// Whether a cell is in `list`.
    listed: Vec<bool>,
    /// The node's untried cells run from here to the end of `list`.
    next: usize,
    above: Vec<Range<usize>>,
    root_rank: u32,
    sieve: Vec<u32>,
    rest: Option<ComplementCheck>,
    /// The cells that were looked at and not yet booked.
    looks: usize,
}

/// A look at a cell takes about a nanosecond.
const LOOKS_PER_STEP: usize = 4;

/// To check one tip against the quotas.
fn looks_per_tip(tables: &SearchTables) -> usize {
    2 * tables.problem.quotas.len()
}

/// About what it takes to check the rest of a set of `size` cells, which have `degree` neighbours.
fn likely_rest_looks(tables: &SearchTables, size: usize, degree: usize) -> usize {
    let flooded = (4 * size).min(tables.ranks.len());
    if tables.anchors.is_some() { 2 * flooded * degree } else { 0 }
}

impl VecUntried {
    pub fn new(tables: &SearchTables) -> Self {
        let cells = tables.ranks.len();
        let rest = tables.anchors.as_ref().map(|_| ComplementCheck::new(cells));
        Self {
            list: Vec::new(),
            listed: vec![false; cells],
            next: 0,
            above: Vec::new(),
            root_rank: 0,
            sieve: Vec::new(),
            rest,
            looks: 0,
        }
    }

    #[inline]
    fn is_fresh(&self, tables: &SearchTables, cell: u32) -> bool {
        let unused = tables.ranks[cell as usize] > self.root_rank;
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
        tables: &'a SearchTables,
        set: &'a [usize],
        quotas: &'a QuotaStack,
    ) -> impl DoubleEndedIterator<Item = usize> {
        self.looks += self.untried() * looks_per_tip(tables);
        let Self { list, next, rest, .. } = self;
        let untried = list[*next..].iter().map(|&cell| cell as usize);
        untried.filter(move |&last| {
            quotas.accept(tables, last)
                && rest.as_mut().zip(tables.anchors.as_ref()).is_none_or(|(rest, anchors)| {
                    rest.accepts(&tables.problem.table, anchors, set.iter().copied().chain([last]))
                })
        })
    }
}

impl UntriedSet for VecUntried {
    type LastCells = Vec<usize>;
    const LEVELS_COUNTED: usize = 1;

    fn start_root(&mut self, tables: &SearchTables, root: usize) {
        self.truncate(0);
        self.list.push(to_u32(root));
        self.next = 0;
        self.root_rank = tables.ranks[root];
    }

    #[inline]
    fn take(&mut self) -> Option<usize> {
        let cell = *self.list.get(self.next)?;
        self.next += 1;
        Some(cell as usize)
    }

    fn untried(&self) -> usize {
        self.list.len() - self.next
    }

    #[inline]
    fn descend(&mut self, tables: &SearchTables, cell: usize) {
        self.above.push(self.next..self.list.len());
        let around = tables.problem.table.around(cell);
        self.looks += around.len();
        for &neighbor in around {
            if self.is_fresh(tables, neighbor) {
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
    fn last_cells(
        &mut self,
        tables: &SearchTables,
        set: &[usize],
        quotas: &QuotaStack,
        last_cells: &mut Vec<usize>,
    ) {
        last_cells.clear();
        last_cells.extend(self.accepted(tables, set, quotas));
    }

    #[inline]
    fn each_tip<'a>(
        &'a mut self,
        tables: &'a SearchTables,
        set: &'a [usize],
        quotas: &'a QuotaStack,
    ) -> impl Iterator<Item = usize> {
        self.looks += self.untried();
        self.accepted(tables, set, quotas).rev()
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "a call costs as much as a family")]
    #[expect(clippy::needless_bitwise_bool, reason = "it must not branch")]
    fn tips_where<'a>(
        &'a mut self,
        tables: &'a SearchTables,
        taken: Option<usize>,
        fits: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = usize> {
        let around = taken.map_or(&[][..], |cell| tables.problem.table.around(cell));
        let untried = &self.list[self.next..];
        if self.sieve.len() < untried.len() + around.len() {
            self.sieve.resize(untried.len() + around.len(), 0);
        }
        // Each cell is written, and kept by moving on, as a branch on it would often be mispredicted.
        let sieve = self.sieve.as_mut_slice();
        let mut kept = 0;
        for &cell in untried {
            sieve[kept] = cell;
            kept += usize::from(fits(cell as usize));
        }
        for &cell in around {
            sieve[kept] = cell;
            let unused = tables.ranks[cell as usize] > self.root_rank;
            let listed = self.listed[cell as usize];
            kept += usize::from(fits(cell as usize) & unused & !listed);
        }
        self.looks += around.len() + (untried.len() + around.len() / 2) * looks_per_tip(tables);
        sieve[..kept].iter().rev().map(|&cell| cell as usize)
    }

    #[inline]
    fn count_tips(&mut self, tables: &SearchTables, set: &[usize], quotas: &QuotaStack) -> u64 {
        let count = if tables.problem.is_plain() {
            self.list.len() - self.next
        } else {
            self.accepted(tables, set, quotas).count()
        };
        count as u64
    }

    #[inline]
    fn count_below(&mut self, tables: &SearchTables, totals: &mut [u64]) -> u64 {
        let untried = &self.list[self.next..];
        let mut outward = 0;
        let mut looks = 0;
        for around in untried.iter().map(|&cell| tables.problem.table.around(cell as usize)) {
            outward +=
                around.iter().map(|&cell| u64::from(self.is_fresh(tables, cell))).sum::<u64>();
            looks += around.len();
        }
        totals[0] += pairs(untried.len() as u64) + outward;
        self.looks += looks;
        0
    }

    #[inline]
    fn take_steps(&mut self) -> u64 {
        if let Some(rest) = &mut self.rest {
            self.looks += 2 * std::mem::take(&mut rest.looks);
        }
        let steps = self.looks / LOOKS_PER_STEP;
        self.looks %= LOOKS_PER_STEP;
        steps as u64
    }

    fn likely_steps(
        &self,
        tables: &SearchTables,
        cell: usize,
        size: usize,
        is_deepest: bool,
    ) -> f64 {
        let problem = &tables.problem;
        let degree = tables.problem.table.arcs(cell).len();
        let each_untried = match problem.is_plain() {
            // The cell's degree stands for theirs, unless it is a hub's.
            true if is_deepest => {
                degree.min(2 * problem.table.arc_count().div_ceil(problem.table.cell_count()))
            }
            false if size + 1 >= problem.sizes.least => {
                looks_per_tip(tables) + likely_rest_looks(tables, size, degree)
            }
            _ => 0,
        };
        (to_f64(degree) + to_f64(self.untried() + degree / 2) * to_f64(each_untried))
            / to_f64(LOOKS_PER_STEP)
    }
}
