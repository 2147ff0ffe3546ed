//! The index that stores no states: a minimal perfect hash, after Iwashita and others, "Efficient
//! computation of the number of paths in a grid graph with minimal perfect hash functions" (2013).
//! It serves only `ConnectedSetTransition`.
//!
//! On a planar frontier, pieces cannot cross. So a state is a *word* of matching brackets, like a
//! Motzkin word, and its row is its rank among all such words:
//!
//! ```text
//!   labels   1 1 . 2 . 3 3 . 1
//!   word     ( | . o . ( ) . )       ( first of its piece   | middle   ) last   o alone
//!            ─────────┬───────
//!   row =     base of the prefix  +  rank of the suffix
//! ```
//!
//! A step changes a few letters in one half of the word, and in the other at most some brackets
//! that reach across. So it is worked out for each half alone, and there are only about the square
//! root as many halves as words. The result is a block-sparse transfer matrix, with a block for
//! each pair of prefixes. The rows of different prefixes do not overlap, so they can go to
//! different threads.

mod motzkin;
mod planar;
mod transfer;

pub(crate) use motzkin::MotzkinRanker;

pub(crate) use planar::{FrontierLine, PlanarFrontier, PlanarStep};
pub(crate) use transfer::BYTES_PER_HALF;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::transfer::{BlockMove, TransferBlock, TransferBlocks};
use super::{IncomingMoves, StateIndex};
use crate::limits::{Abort, Budget, MeterScope, OverBudget};
use crate::shapes::frontier::prices;
use crate::shapes::frontier::semiring::{Accumulator, Semiring};
use crate::shapes::frontier::step::PhaseSchedule;
use crate::util::{saturating_u64, saturating_usize, share_jobs, to_f64};

/// A task is at least this many words: few enough to stay in the cache, and enough to be worth a
/// thread.
const TASK_WORDS: usize = 1 << 14;

/// Multiplies the table by the transfer matrix of each step.
pub(crate) struct RankedIndex<'a> {
    schedule: &'a PhaseSchedule<PlanarStep>,
    /// The matrix of each phase, which is kept until its last step.
    transfers: FxHashMap<u32, Arc<TransferBlocks>>,
    phase: u32,
}

/// The target rows of some whole prefixes, from the row `first` on, and the blocks that lead there.
struct MultiplyTask<'a, W> {
    first: usize,
    rows: &'a mut [W],
    transfers: &'a [TransferBlock],
}

impl<'a> RankedIndex<'a> {
    pub fn new(schedule: &'a PhaseSchedule<PlanarStep>) -> Self {
        Self { schedule, transfers: FxHashMap::default(), phase: 0 }
    }

    fn forget(&mut self, phase: u32, budget: &mut Budget) {
        // A matrix that the traceback also holds is not freed.
        if let Some(transfers) = self.transfers.remove(&phase).and_then(Arc::into_inner) {
            budget.release(transfers.bytes());
        }
    }
}

impl StateIndex for RankedIndex<'_> {
    const FIRST_ROWS: usize = 2;

    fn begin(&mut self, step: usize, budget: &mut Budget) {
        if (self.schedule.last_steps[self.phase as usize] as usize) < step {
            self.forget(self.phase, budget);
        }
        self.phase = self.schedule.steps[step];
    }

    fn explore(
        &mut self,
        _: impl Fn(usize) -> bool,
        budget: &mut Budget,
        scope: &MeterScope<'_>,
    ) -> Result<usize, Abort> {
        if !self.transfers.contains_key(&self.phase) {
            let step = self.schedule.phases[self.phase as usize];
            let halves = MotzkinRanker::halves(MotzkinRanker::count(step.before));
            let scratch = saturating_usize(halves * to_f64(BYTES_PER_HALF));
            budget.claim(scratch)?;
            let transfers = TransferBlocks::new(step);
            budget.release(scratch);
            budget.claim(transfers.bytes())?;
            scope.spend(saturating_u64(prices::NEW_HALF * to_f64(transfers.halves)))?;
            self.transfers.insert(self.phase, Arc::new(transfers));
        }
        Ok(self.transfers[&self.phase].rows)
    }

    fn accumulate<R: Semiring>(
        &self,
        accumulator: Accumulator<'_, R>,
        source: &[R::Word],
        target: &mut [R::Word],
        scope: &MeterScope<'_>,
    ) -> Result<bool, Abort> {
        let TransferBlocks { list: transfers, moves, .. } = &*self.transfers[&self.phase];
        let from_len = accumulator.source_row_len();
        let to_len = accumulator.target_row_len();
        let run = |MultiplyTask { first, rows, transfers }: MultiplyTask<'_, R::Word>| {
            rows.fill(R::ZERO);
            let mut overflowed = false;
            for transfer in transfers {
                let moves = moves[transfer.moves]
                    .iter()
                    .map(|&BlockMove { from, to }| (from as usize, to as usize));
                let source = &source[transfer.from * from_len..];
                let target = &mut rows[(transfer.to - first) * to_len..];
                overflowed |= accumulator.accumulate(transfer.take, source, target, moves);
            }
            let word_price = prices::WORD + prices::RANKED_ROW / to_f64(to_len);
            scope.spend(saturating_u64(to_f64(rows.len()) * word_price))?;
            Ok::<_, Abort>(overflowed)
        };
        let threads = if source.len() > 4 * TASK_WORDS { scope.threads() } else { 1 };
        let mut any = false;
        share_jobs(threads, tasks(transfers, target, to_len), run, |overflowed| any |= overflowed)?;
        Ok(any)
    }

    fn accepting_row(&self) -> Option<usize> {
        Some(self.transfers.get(&self.phase)?.rows - 1)
    }

    fn incoming_moves(&self, _: &mut Budget) -> Result<Arc<dyn IncomingMoves>, OverBudget> {
        Ok(self.transfers[&self.phase].clone())
    }

    fn make_room(&mut self, budget: &mut Budget) -> bool {
        let unshared =
            self.transfers.iter().filter(|(_, transfers)| Arc::strong_count(transfers) == 1);
        let idle = unshared.map(|(&phase, _)| phase).filter(|&phase| phase != self.phase).max();
        idle.inspect(|&phase| self.forget(phase, budget)).is_some()
    }
}

fn tasks<'a, W>(
    mut transfers: &'a [TransferBlock],
    mut target: &'a mut [W],
    row_len: usize,
) -> impl Iterator<Item = MultiplyTask<'a, W>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let first = next;
        let enough = (next + TASK_WORDS.div_ceil(row_len)).max(transfers.first()?.to + 1);
        let own =
            transfers.split_off(..transfers.partition_point(|transfer| transfer.to < enough))?;
        next = transfers.first().map_or(first + target.len() / row_len, |transfer| transfer.to);
        let rows = target.split_off_mut(..(next - first) * row_len)?;
        Some(MultiplyTask { first, rows, transfers: own })
    })
}
