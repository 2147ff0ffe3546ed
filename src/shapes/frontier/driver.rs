//! Running a schedule: for each cell, every row's value goes to the rows of its successors.

use super::index::StateIndex;
use super::prices;
use super::semiring::{Accumulator, RowLayout, Semiring};
use super::traceback::Traceback;
use crate::limits::{Abort, Budget, MeterScope, bytes_of};
use crate::util::saturating_u64;

pub(crate) struct Driver<'a, N, V: Semiring> {
    pub index: N,
    pub semiring: V,
    pub layout: RowLayout<'a>,
    pub budget: Budget,
    pub scope: &'a MeterScope<'a>,
    /// The rows before the step, and after it.
    pub tables: [Vec<V::Word>; 2],
}

/// Where a run ends.
pub(crate) struct FinalRow<V: Semiring> {
    pub semiring: V,
    /// That of the accepted state; empty if nothing gets there.
    pub row: Vec<V::Word>,
    /// The size that its first entry stands for.
    pub least_size: usize,
    /// Empty unless it was asked for.
    pub traceback: Traceback<V::Word>,
}

impl<N: StateIndex, V: Semiring> Driver<'_, N, V> {
    /// Decides the `cells` in turn. `watch` sees the rows after each step, and can call the whole thing off.
    pub fn run(
        mut self,
        cells: &[u32],
        keeps_layers: bool,
        watch: impl Fn(usize, usize) -> Result<(), Abort>,
    ) -> Result<FinalRow<V>, Abort> {
        resize(&mut self.tables[0], N::FIRST_ROWS, V::ZERO, &mut self.budget)?;
        self.tables[0][0] = V::ONE;
        let mut traceback =
            Traceback::new(if keeps_layers { cells.len() } else { 0 }, &mut self.budget)?;
        for (step_index, &cell) in cells.iter().enumerate() {
            self.index.begin(step_index, &mut self.budget);
            self.layout.begin(cell as usize);
            let rows = self.with_room(Self::decide)?;
            if keeps_layers {
                self.with_room(|Self { index, semiring, layout, budget, tables, .. }| {
                    Ok(traceback.keep(
                        (&tables[1], semiring.entry_len()),
                        rows,
                        (index, layout),
                        budget,
                    )?)
                })?;
            }
            // Complete sets that meet the conditions already will do so to the end.
            let mut entries = self.accepted_row().chunks(self.semiring.entry_len()).enumerate();
            if entries.any(|(place, entry)| {
                self.semiring.has_overflowed(entry) && self.layout.axes[1].is_wanted(place)
            }) {
                return Err(Abort::Overflow);
            }
            self.scope.spend(saturating_u64(prices::CELL))?;
            watch(step_index, rows)?;
        }
        traceback.end = self.index.accepted().unwrap_or(0);
        let row = self.accepted_row().to_vec();
        let least_size = self.layout.axes[1].least_size();
        Ok(FinalRow { semiring: self.semiring, row, least_size, traceback })
    }

    fn accepted_row(&self) -> &[V::Word] {
        let len = self.layout.lens[1] * self.semiring.entry_len();
        self.index.accepted().map_or(&[], |row| &self.tables[0][row * len..][..len])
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

    /// One step, which gives the number of rows.
    fn decide(&mut self) -> Result<usize, Abort> {
        let Self { index, semiring, layout, budget, scope, tables: [source, target] } = self;
        layout.find_runs(budget)?;
        let len = layout.lens[0] * semiring.entry_len();
        let is_live = |row: usize| {
            source
                .get(row * len..(row + 1) * len)
                .is_some_and(|row| row.iter().any(|&word| word != V::ZERO))
        };
        let rows = index.explore(is_live, budget, scope)?;
        loop {
            let accumulator = Accumulator { semiring: &*semiring, layout };
            resize(target, rows.saturating_mul(accumulator.row_lens()[1]), V::ZERO, budget)?;
            let again = index.accumulate(accumulator, source, target, scope)?
                && semiring.widen(source, target, budget)?;
            std::mem::swap(source, target);
            if !again {
                return Ok(rows);
            }
        }
    }
}

/// What `table` holds is of no account.
fn resize<T: Copy>(
    table: &mut Vec<T>,
    len: usize,
    filler: T,
    budget: &mut Budget,
) -> Result<(), Abort> {
    if len > table.capacity() {
        budget.release(bytes_of(&std::mem::take(table)));
        // A little to spare saves fresh memory at each step while the tables grow.
        let has_room = len.saturating_mul(4 * size_of::<T>()) < budget.left();
        budget.reserve(table, if has_room { len + len / 3 } else { len })?;
    }
    table.resize(len, filler);
    Ok(())
}
