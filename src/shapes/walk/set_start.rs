//! The first set of a walk: the user's, once it is checked, or one that a local search finds.
//!
//! The search joins the cells that the quotas need by shortest paths, and fills in what must not be enclosed. The
//! chain's own changes then bring the size and the quotas closer, until all are met. If it is stuck, it starts over.

use std::sync::Arc;

use super::set_chain::SetChain;
use super::{find_start, out_of_range};
use crate::limits::{Abort, CountError, MeterScope};
use crate::shapes::options::CountOptions;
use crate::shapes::problem::{Complement, Components, Conditions};
use crate::util::to_u32;

const WORK_PER_STEP: u64 = 100;
const WORK_PER_CELL_MET: u64 = 20;
/// One step in this many may make things worse, to get out of a local minimum.
const STEPS_PER_SETBACK: usize = 32;
const UNMET: u32 = u32::MAX;

impl SetChain {
    /// `name` shows a cell by its index.
    pub(in crate::shapes) fn start_from(
        &mut self,
        cells: &[u32],
        conditions: &Conditions,
        name: &dyn Fn(u32) -> String,
    ) -> Result<(), CountError> {
        for &cell in cells {
            self.flip(cell);
        }
        self.flaw(conditions, name)
            .map_or(Ok(()), |cause| Err(CountError::BadStart { part: None, cause }))
    }

    fn flaw(&self, conditions: &Conditions, name: &dyn Fn(u32) -> String) -> Option<String> {
        let Some(&first) = self.cells().first() else { return Some("is empty".into()) };
        let size = self.cells().len();
        let missed = |value: usize, wanted: crate::shapes::interval::Interval| {
            out_of_range(value as u64, wanted.least as u64, wanted.most as u64)
        };
        if let Some(apart) = self.unreached_from(&[first], true).next() {
            return Some(format!(
                "is not connected: nothing joins {} to {}",
                name(first),
                name(apart)
            ));
        } else if let Some(wanted) = missed(size, conditions.sizes) {
            return Some(format!("has {size} cells, expected {wanted}"));
        }
        for (quota, (&held, &(_, wanted))) in self.held.iter().zip(&conditions.quotas).enumerate() {
            if let Some(wanted) = missed(held, wanted) {
                return Some(format!("holds {held} cells of quota {quota}, expected {wanted}"));
            }
        }
        if let Some(hole) = conditions
            .outside
            .as_ref()
            .and_then(|outside| self.unreached_from(outside, false).next())
        {
            return Some(format!("has a hole at {}", name(hole)));
        } else if !conditions.rest_connected {
            return None;
        }
        let Some(other) = self.is_member.iter().position(|&is_member| !is_member).map(to_u32)
        else {
            return Some("leaves no other cell".into());
        };
        let apart = self.unreached_from(&[other], false).next()?;
        Some(format!(
            "cuts the other cells apart: nothing joins {} to {}",
            name(other),
            name(apart)
        ))
    }

    /// The cells of the set, or of its complement, that have no path within that `side` to one of the `sources`.
    fn unreached_from(&self, sources: &[u32], side: bool) -> impl Iterator<Item = u32> + use<> {
        let mut is_left: Vec<_> =
            self.is_member.iter().map(|&is_member| is_member == side).collect();
        let mut order = Vec::with_capacity(is_left.len());
        for &source in sources {
            self.rules.adjacency.flood(
                source as usize,
                &mut order,
                |cell| std::mem::take(&mut is_left[cell]),
                |_| (),
            );
        }
        (0..).zip(is_left).filter_map(|(cell, is_left)| is_left.then_some(cell))
    }

    pub(in crate::shapes) fn find_start(
        &mut self,
        options: &CountOptions,
    ) -> Result<(), CountError> {
        let rules = Arc::clone(&self.rules);
        let cells = self.is_member.len();
        let is_hopeless = rules.sizes.is_empty()
            || rules.quotas.iter().any(|(members, wanted)| {
                wanted.least > wanted.most.min(members.len()).min(rules.sizes.most)
            });
        find_start(options, rules.adjacency.arc_count(), |scope| {
            let components = Components::new(&rules.adjacency, &vec![true; cells]);
            let roots: Vec<_> = (0..cells)
                .filter(|&cell| components.size_at(cell) >= rules.sizes.least)
                .map(to_u32)
                .collect();
            drop(components);
            if is_hopeless || roots.is_empty() {
                return Ok(false);
            }
            let mut patience = 1000;
            loop {
                while let Some(&cell) = self.cells().last() {
                    self.flip(cell);
                }
                scope.spend(
                    WORK_PER_STEP
                        + WORK_PER_CELL_MET * (cells + rules.adjacency.arc_count()) as u64,
                )?;
                self.join_needed_cells(&roots);
                // Some sets cannot be grown a cell at a time without enclosing something on the way.
                if self.random.below(2) == 0 {
                    let size = 1 + self.random.below(rules.sizes.least);
                    self.grow_to(size);
                }
                if self.fill_enclosures() && self.close_gap(patience, scope)? {
                    return Ok(true);
                }
                patience = (patience + patience / 8).min(1 << 24);
            }
        })
    }

    /// Searches breadth first from a random cell that a quota needs, or else from one of the `roots`. It adds the path
    /// to each cell that some quota still needs.
    fn join_needed_cells(&mut self, roots: &[u32]) {
        let rules = Arc::clone(&self.rules);
        let cells = self.is_member.len();
        let needed = rules.quotas.iter().filter(|(_, wanted)| wanted.least > 0);
        let root = match needed.min_by_key(|(members, wanted)| members.len() - wanted.least) {
            Some((members, _)) => self.random.pick(members),
            None => self.random.pick(roots),
        };
        self.flip(root);
        let mut parents = vec![UNMET; cells];
        let mut queue = Vec::with_capacity(cells);
        parents[root as usize] = root;
        queue.push(root);
        let mut head = 0;
        while let Some(&cell) = queue.get(head) {
            head += 1;
            let quotas_of = |cell: u32| rules.quotas_of_cell.indices_around(cell as usize);
            if quotas_of(cell).any(|quota| self.held[quota] < rules.quotas[quota].1.least) {
                let mut on_path = cell;
                while !self.is_member[on_path as usize] {
                    self.flip(on_path);
                    on_path = parents[on_path as usize];
                }
            }
            let first_new = queue.len();
            for &next in rules.adjacency.around(cell as usize) {
                let has_room = |quota: usize| self.held[quota] < rules.quotas[quota].1.most;
                if parents[next as usize] == UNMET && quotas_of(next).all(has_room) {
                    parents[next as usize] = cell;
                    queue.push(next);
                }
            }
            let new = &mut queue[first_new..];
            self.random.shuffle_front(new, new.len());
        }
    }

    /// Adds the forbidden pieces of the complement to the set, and tells whether the set is then still one piece.
    fn fill_enclosures(&mut self) -> bool {
        let kept: Vec<u32> = match &self.rules.complement {
            None => return true,
            Some(Complement::Reaching(outside)) => outside.to_vec(),
            Some(Complement::Connected) => {
                let others: Vec<_> = self.unreached_from(&[], false).collect();
                if others.is_empty() {
                    return false;
                }
                vec![self.random.pick(&others)]
            }
        };
        for cell in self.unreached_from(&kept, false) {
            self.flip(cell);
        }
        self.unreached_from(&self.cells()[..1], true).next().is_none()
    }

    /// Tells whether the size and the quotas came to be met, before the steps without a new low passed the `patience`
    /// and some more for each cell of the set.
    fn close_gap(&mut self, patience: usize, scope: &MeterScope<'_>) -> Result<bool, Abort> {
        let mut lowest = self.gap();
        let mut idle = 0;
        let mut work = 0;
        while lowest > 0 && idle < patience + 64 * self.cells().len() {
            let setback = self.gap() == lowest && self.random.below(STEPS_PER_SETBACK) == 0;
            self.step_within(self.gap() + usize::from(setback));
            idle = if self.gap() < lowest { 0 } else { idle + 1 };
            lowest = lowest.min(self.gap());
            work += WORK_PER_STEP + WORK_PER_CELL_MET * std::mem::take(&mut self.check.work);
            scope.spend_if_due(&mut work)?;
        }
        scope.spend(work).map(|()| lowest == 0)
    }
}
