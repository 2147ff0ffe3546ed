//! Runs a pass: at each step, every row is added to the rows of its successors. Each question that
//! a pass can answer runs it with a semiring, and reads the last row.

use num_bigint::BigUint;

use super::index::{HashedIndex, RankedIndex, StateIndex};
use super::plan::{IndexedSchedule, Plan, Spec};
use super::prices;
use super::row_layout::RowLayout;
use super::semiring::{Accumulator, CountSemiring, MaxPlusSemiring, ProbabilitySemiring, Semiring};
use super::traceback::{Diagram, Traceback, from_limbs};
use crate::limits::{Abort, Budget, MeterScope, bytes_of};
use crate::shapes::problem::WeightedSet;
use crate::util::saturating_u64;

pub(crate) struct FrontierPass<'a> {
    pub spec: &'a Spec<'a>,
    pub plan: &'a Plan,
    /// The bytes that its tables may take.
    pub memory: usize,
    pub scope: &'a MeterScope<'a>,
}

/// The result of a pass.
struct FinalRow<W> {
    /// The row of the accepting state, which is empty if nothing gets there.
    row: Vec<W>,
    entry_len: usize,
    /// The size that the row's first entry stands for.
    least_size: usize,
    /// It is empty unless the goal keeps its tables.
    traceback: Traceback<W>,
}

impl FrontierPass<'_> {
    /// The counts, as `(size, count)`. Unless the goal is by size, there is at most one.
    pub fn totals(&self) -> Result<Vec<(usize, BigUint)>, Abort> {
        let end = self.run(CountSemiring::new(self.spec.goal.most_words))?;
        let counts = end.row.chunks(end.entry_len).map(from_limbs);
        Ok((end.least_size..).zip(counts).collect())
    }

    /// Numbers all the shapes. The goal must be [`Goal::SAMPLES`](super::Goal::SAMPLES).
    pub fn diagram(&self) -> Result<Diagram, Abort> {
        let end = self.run(CountSemiring::new(self.spec.goal.most_words))?;
        Ok(Diagram { total: from_limbs(&end.row), limbs: end.entry_len, traceback: end.traceback })
    }

    /// Finds the heaviest set. The goal must be [`Goal::HEAVIEST`](super::Goal::HEAVIEST).
    pub fn heaviest(&self, weights: &[i32]) -> Result<Option<WeightedSet>, Abort> {
        let end = self.run(MaxPlusSemiring(weights))?;
        let Some(&weight) = end.row.first().filter(|&&weight| weight != MaxPlusSemiring::ZERO)
        else {
            return Ok(None);
        };
        let mut sets = end.traceback.follow(vec![weight], |weight, before, taken| {
            let leads_here =
                before[0] == *weight - taken.map_or(0_i64, |cell| weights[cell].into());
            *weight = if leads_here { before[0] } else { *weight };
            leads_here
        });
        Ok(sets.pop().map(|cells| WeightedSet { weight, cells }))
    }

    /// How likely the taken cells are to be accepted, where each is taken by its own chance. The
    /// goal must be [`Goal::PROBABILITY`](super::Goal::PROBABILITY).
    pub fn probability(&self, chances: &[f64]) -> Result<f64, Abort> {
        // Rounding can carry a sum just past 1.
        Ok(self.run(ProbabilitySemiring(chances))?.row.first().map_or(0.0, |sum| sum.min(1.0)))
    }

    fn run<R: Semiring>(&self, semiring: R) -> Result<FinalRow<R::Word>, Abort> {
        let mut budget = Budget::new(self.memory);
        match &self.plan.schedule {
            IndexedSchedule::Hashed(schedule) => {
                let index = HashedIndex::new(&*self.spec.transition, schedule, &mut budget)?;
                Driver::new(self, index, semiring, budget).run()
            }
            IndexedSchedule::Ranked(schedule) => {
                Driver::new(self, RankedIndex::new(schedule), semiring, budget).run()
            }
        }
    }
}

struct Driver<'a, I, R: Semiring> {
    pass: &'a FrontierPass<'a>,
    index: I,
    semiring: R,
    layout: RowLayout<'a>,
    budget: Budget,
    /// The rows after the last step.
    table: Vec<R::Word>,
    /// The rows before the last step. The next step overwrites them.
    previous_table: Vec<R::Word>,
}

impl<'a, I: StateIndex, R: Semiring> Driver<'a, I, R> {
    fn new(pass: &'a FrontierPass<'a>, index: I, semiring: R, budget: Budget) -> Self {
        let layout = RowLayout::new(pass.spec.axes());
        let (table, previous_table) = Default::default();
        Self { pass, index, semiring, layout, budget, table, previous_table }
    }

    fn run(mut self) -> Result<FinalRow<R::Word>, Abort> {
        let FrontierPass { spec, plan, memory, scope, .. } = *self.pass;
        resize(&mut self.table, I::FIRST_ROWS, R::ZERO, &mut self.budget)?;
        self.table[0] = R::ONE;
        let kept_steps = if spec.goal.keeps_tables { plan.order.len() } else { 0 };
        let mut traceback = Traceback::new(kept_steps, &mut self.budget)?;
        for (step, &cell) in plan.order.iter().enumerate() {
            self.index.begin(step, &mut self.budget);
            self.layout.begin(cell as usize);
            let rows = self.with_room(Self::decide)?;
            if spec.goal.keeps_tables {
                self.with_room(
                    |Self { index, semiring, layout, budget, previous_table, .. }| {
                        let len = semiring.entry_len();
                        Ok(traceback.keep(previous_table, len, rows, index, layout, budget)?)
                    },
                )?;
            }
            if self.is_sure_to_overflow() {
                return Err(Abort::Overflow);
            }
            scope.spend(saturating_u64(prices::CELL))?;
            plan.check_progress(step, rows, memory, scope)?;
        }
        traceback.accepting_row = self.index.accepting_row().unwrap_or(0);
        let row = self.accepting_row().to_vec();
        let least_size = self.layout.after.least_size();
        Ok(FinalRow { row, entry_len: self.semiring.entry_len(), least_size, traceback })
    }

    fn accepting_row(&self) -> &[R::Word] {
        let len = self.layout.entries_after * self.semiring.entry_len();
        self.index.accepting_row().map_or(&[], |row| &self.table[row * len..][..len])
    }

    /// Shapes that are accepted already stay accepted. So if their count has overflowed, the total
    /// will too.
    fn is_sure_to_overflow(&self) -> bool {
        let mut entries = self.accepting_row().chunks(self.semiring.entry_len()).enumerate();
        entries.any(|(entry, words)| {
            self.semiring.has_overflowed(words) && self.layout.after.is_wanted(entry)
        })
    }

    /// Tries `work` until it has enough memory, or no more can be freed.
    fn with_room<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T, Abort>,
    ) -> Result<T, Abort> {
        loop {
            match work(self) {
                Err(Abort::Memory(_)) if self.index.make_room(&mut self.budget) => {}
                result => return result,
            }
        }
    }

    /// Does one step, and returns the number of rows after it.
    fn decide(&mut self) -> Result<usize, Abort> {
        let Self { pass, index, semiring, layout, budget, table: source, previous_table: target } =
            self;
        layout.find_segments(budget)?;
        let len = layout.entries_before * semiring.entry_len();
        let is_live = |row: usize| {
            let words = source.get(row * len..(row + 1) * len).unwrap_or_default();
            words.iter().any(|&word| word != R::ZERO)
        };
        let rows = index.explore(is_live, budget, pass.scope)?;
        loop {
            let accumulator = Accumulator { semiring: &*semiring, layout };
            resize(target, rows.saturating_mul(accumulator.target_row_len()), R::ZERO, budget)?;
            let has_overflowed = index.accumulate(accumulator, source, target, pass.scope)?;
            // After an overflow, `target` gets the old rows with wider entries, and the step is
            // done again.
            let is_widened = has_overflowed && semiring.widen(source, target, budget)?;
            std::mem::swap(source, target);
            if !is_widened {
                return Ok(rows);
            }
        }
    }
}

/// Gives `table` this length, and may lose its contents.
fn resize<T: Copy>(
    table: &mut Vec<T>,
    len: usize,
    filler: T,
    budget: &mut Budget,
) -> Result<(), Abort> {
    if len > table.capacity() {
        budget.release(bytes_of(&std::mem::take(table)));
        // While the tables grow, spare capacity avoids a new allocation at every step.
        let has_room = len.saturating_mul(4 * size_of::<T>()) < budget.left();
        budget.reserve(table, if has_room { len + len / 3 } else { len })?;
    }
    table.resize(len, filler);
    Ok(())
}
