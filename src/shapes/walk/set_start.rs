//! The first set of a walk: the user's, once it is checked, or one that a local search finds.
//!
//! The search joins the cells that the quotas need by shortest paths, and fills in what must not be
//! enclosed. The chain's own changes then bring the size and the quotas closer, until all are met.
//! If it is stuck, it starts over.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::{IteratorRandom, SliceRandom};

use super::piece_choice::choose_piece;
use super::set_chain::{Kind, SetChain, SetRules};
use super::{find_start, out_of_range};
use crate::limits::{Abort, CountError, MeterScope};
use crate::shapes::interval::Interval;
use crate::shapes::options::CountOptions;
use crate::shapes::problem::{Complement, Components, Conditions};
use crate::util::to_u32;

const WORK_PER_STEP: u64 = 100;
const WORK_PER_CELL_MET: u64 = 20;
/// One step in this many may make things worse, to get out of a local minimum.
const STEPS_PER_SETBACK: u32 = 32;
const UNMET: u32 = u32::MAX;

impl SetChain {
    /// Checks a start of the user's. `name` shows a cell by its index.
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
        let missed = |value: usize, wanted: Interval| {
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

    /// The cells of the set, or of its complement, that have no path within that `side` to one of
    /// the `sources`.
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

    /// The cells of each piece of the space that has room for a set and its quotas. Cells that a
    /// quota forbids count as walls.
    pub(in crate::shapes) fn pieces(&self) -> Vec<Vec<u32>> {
        let SetRules { adjacency, sizes, quotas, is_allowed, .. } = &*self.rules;
        let mut components = Components::new(adjacency, is_allowed);
        for (members, wanted) in quotas {
            let is_possible = wanted.least <= wanted.most.min(sizes.most);
            components.require(
                members,
                if is_possible { wanted.least } else { usize::MAX },
                is_allowed,
            );
        }
        let has_room = |cell| is_allowed[cell] && components.size_at(cell) >= sizes.least;
        let mut pieces = vec![Vec::new(); components.sizes.len()];
        for cell in (0..is_allowed.len()).filter(|&cell| !sizes.is_empty() && has_room(cell)) {
            pieces[components.of_cell[cell] as usize].push(to_u32(cell));
        }
        pieces.retain(|piece| !piece.is_empty());
        pieces
    }

    /// Finds a start in one of the [`pieces`](Self::pieces). Choosing it may take `spare_bytes`.
    pub(in crate::shapes) fn find_start(
        &mut self,
        pieces: &[Vec<u32>],
        spare_bytes: usize,
        options: &CountOptions,
    ) -> Result<(), CountError> {
        let rules = Arc::clone(&self.rules);
        let cells = self.is_member.len();
        let mut is_undecided = false;
        let found = find_start(options, rules.adjacency.arc_count(), |scope| {
            let piece = match pieces {
                [] => return Ok(false),
                [only] => Some(&only[..]),
                // The other pieces decide whether the rest is connected, and no estimate sees that.
                _ if matches!(rules.complement, Some(Complement::Connected)) => None,
                _ => choose_piece(pieces, &rules, spare_bytes, &mut self.random, scope)?,
            };
            is_undecided = piece.is_none();
            let Some(piece) = piece else { return Ok(false) };
            let mut patience = 1000;
            loop {
                while let Some(&cell) = self.cells().last() {
                    self.flip(cell);
                }
                scope.spend(
                    WORK_PER_STEP
                        + WORK_PER_CELL_MET * (cells + rules.adjacency.arc_count()) as u64,
                )?;
                self.join_needed_cells(piece);
                // Some sets cannot be grown a cell at a time without enclosing something on the
                // way.
                if self.random.random() {
                    let size = self.random.random_range(1..=rules.sizes.least);
                    self.grow_to(size);
                }
                if self.fill_enclosures()
                    && self.close_gap(patience, scope)?
                    && piece.binary_search(&self.cells()[0]).is_ok()
                {
                    // A set of one cell can jump to another piece, so get well away from that size.
                    for _ in 0..if pieces.len() > 1 { 64 } else { 0 } {
                        self.step_within(Kind::Add, 0);
                    }
                    return Ok(true);
                }
                patience = (patience + patience / 8).min(1 << 24);
            }
        });
        let cause = "a walk stays in one piece of the space, and it cannot tell which piece has \
                     most of the sets; close all pieces but one, or give it a start";
        if is_undecided { Err(CountError::CannotWalk { cause }) } else { found }
    }

    /// Searches breadth first from a random cell of the sorted `piece`, and from one that a quota
    /// needs if there is any. It adds the path to each cell that some quota still needs.
    fn join_needed_cells(&mut self, piece: &[u32]) {
        let rules = Arc::clone(&self.rules);
        let cells = self.is_member.len();
        let needed = rules.quotas.iter().filter(|(_, wanted)| wanted.least > 0);
        let tightest = needed.min_by_key(|(members, wanted)| members.len() - wanted.least);
        let roots = tightest.map_or(piece, |(members, _)| members).iter();
        let root = roots.filter(|cell| piece.binary_search(cell).is_ok()).choose(&mut self.random);
        let root = *root.expect("the piece has room for the quotas");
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
            queue[first_new..].shuffle(&mut self.random);
        }
    }

    /// Adds the forbidden pieces of the complement to the set, and tells whether the set is then
    /// still one piece.
    fn fill_enclosures(&mut self) -> bool {
        let kept: Vec<u32> = match &self.rules.complement {
            None => return true,
            Some(Complement::Reaching(outside)) => outside.to_vec(),
            Some(Complement::Connected) => {
                let others = self.unreached_from(&[], false);
                let Some(other) = others.choose(&mut self.random) else { return false };
                vec![other]
            }
        };
        for cell in self.unreached_from(&kept, false) {
            self.flip(cell);
        }
        self.unreached_from(&self.cells()[..1], true).next().is_none()
    }

    /// Tells whether the size and the quotas came to be met, before the steps without a new low
    /// passed the `patience` and some more for each cell of the set.
    fn close_gap(&mut self, patience: usize, scope: &MeterScope<'_>) -> Result<bool, Abort> {
        let mut lowest = self.gap();
        let mut idle = 0;
        let mut work = 0;
        while lowest > 0 && idle < patience + 64 * self.cells().len() {
            let setback = self.gap() == lowest && self.random.random_ratio(1, STEPS_PER_SETBACK);
            let kind = Kind::draw(&mut self.random);
            self.step_within(kind, self.gap() + usize::from(setback));
            idle = if self.gap() < lowest { 0 } else { idle + 1 };
            lowest = lowest.min(self.gap());
            work += WORK_PER_STEP + WORK_PER_CELL_MET * std::mem::take(&mut self.check.work) as u64;
            scope.spend_if_due(&mut work)?;
        }
        scope.spend(work).map(|()| lowest == 0)
    }
}
