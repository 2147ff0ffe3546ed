//! A query in the terms that both engines share: indices, and only the conditions that can fail.

use std::sync::Arc;

use super::span::Span;
use crate::space::Adjacency;

/// How many required cells of one quota are used to rule out far cells; each costs a search.
const MOST_ANCHORS: usize = 8;

/// The conditions as the user gave them.
#[derive(Clone, Debug)]
pub(crate) struct Conditions {
    pub sizes: Span,
    pub quotas: Vec<(Arc<[u32]>, Span)>,
    pub rest_connected: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Quota {
    /// False for cells that are not allowed.
    pub members: Vec<bool>,
    pub total: usize,
    /// `most` is `usize::MAX` if no set can pass it.
    pub wanted: Span,
}

#[derive(Debug)]
pub(crate) struct Problem {
    pub table: Adjacency,
    /// False for cells that must be avoided, or are too far from required ones.
    pub allowed: Vec<bool>,
    pub allowed_total: usize,
    /// Within `1..=allowed_total`, or empty if no set can meet the conditions.
    pub sizes: Span,
    pub quotas: Vec<Quota>,
    pub rest_connected: bool,
}

impl Problem {
    pub fn new(table: Adjacency, conditions: &Conditions) -> Self {
        let allowed = find_allowed(&table, conditions);
        let allowed_total = count_true(&allowed);
        let mut sizes = conditions.sizes.meet(Span { least: 1, most: allowed_total });
        let mut quotas = Vec::new();
        for (cells, wanted) in &conditions.quotas {
            let mut members = vec![false; allowed.len()];
            cells.iter().for_each(|&cell| members[cell as usize] = allowed[cell as usize]);
            let total = count_true(&members);
            let possible = wanted.meet(Span { least: 0, most: total });
            let others = allowed_total - total;
            let implied = Span { least: possible.least, most: possible.most + others };
            sizes = sizes.meet(if possible.is_empty() { Span::EMPTY } else { implied });
            // A quota on all the cells is no more than a size.
            if others > 0 {
                quotas.push(Quota { members, total, wanted: *wanted });
            }
        }
        quotas.retain_mut(|quota| {
            if quota.wanted.most >= quota.total.min(sizes.most) {
                quota.wanted.most = usize::MAX;
            }
            !sizes.is_empty() && quota.wanted != Span::ANY
        });
        Self {
            table,
            allowed,
            allowed_total,
            sizes,
            quotas,
            rest_connected: conditions.rest_connected,
        }
    }

    /// Whether size is the only condition left.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.quotas.is_empty() && !self.rest_connected
    }

    pub fn allowed_cells(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.allowed.len()).filter(|&cell| self.allowed[cell])
    }

    pub fn allowed_around(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.table.indices_around(cell).filter(|&other| self.allowed[other])
    }

    /// Appends the unvisited allowed cells that `start` reaches to `order`, breadth first.
    pub fn explore(&self, start: usize, visited: &mut [bool], order: &mut Vec<usize>) {
        let mut head = order.len();
        order.extend((!std::mem::replace(&mut visited[start], true)).then_some(start));
        while let Some(&cell) = order.get(head) {
            head += 1;
            order.extend(
                self.allowed_around(cell)
                    .filter(|&other| !std::mem::replace(&mut visited[other], true)),
            );
        }
    }
}

/// Rules out the cells that a quota forbids, and those too far from the ones that it requires.
fn find_allowed(table: &Adjacency, conditions: &Conditions) -> Vec<bool> {
    let mut allowed = vec![true; table.cell_count()];
    for (cells, _) in conditions.quotas.iter().filter(|(_, wanted)| wanted.most == 0) {
        cells.iter().for_each(|&cell| allowed[cell as usize] = false);
    }
    if conditions.sizes.most >= allowed.len() {
        return allowed;
    }
    for (cells, wanted) in conditions.quotas.iter().filter(|(_, wanted)| wanted.least > 0) {
        // Where every cell is wanted, a set is near each; otherwise, near one at least.
        let together = if wanted.least >= cells.len() { 1 } else { cells.len() };
        for near in cells.chunks(together).take(MOST_ANCHORS) {
            keep_within(conditions.sizes.most, near, table, &mut allowed);
        }
    }
    allowed
}

/// Leaves allowed only the cells that a path of at most `length` cells joins to one of `near`.
fn keep_within(length: usize, near: &[u32], table: &Adjacency, allowed: &mut Vec<bool>) {
    let mut unreached = std::mem::replace(allowed, vec![false; table.cell_count()]);
    let mut ring = near.to_vec();
    for _ in 0..length {
        ring.retain(|&cell| std::mem::take(&mut unreached[cell as usize]));
        for &cell in &ring {
            allowed[cell as usize] = true;
        }
        ring = ring.iter().flat_map(|&cell| table.around(cell as usize)).copied().collect();
    }
}

fn count_true(flags: &[bool]) -> usize {
    flags.iter().filter(|&&flag| flag).count()
}
