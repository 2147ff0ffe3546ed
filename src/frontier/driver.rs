//! Running a schedule: for each cell, every row's value goes to the rows of its successors.

use super::blocks::Blocks;
use super::numbering::Numbering;
use super::prices;
use super::trail::Trail;
use super::value::{Carrier, Value};
use crate::limits::{Budget, Halt, Stage, bytes_of, whole64};

pub(super) struct Driver<'a, N, V: Value> {
    pub numbering: N,
    pub value: V,
    pub blocks: Blocks<'a>,
    pub budget: Budget,
    pub stage: &'a Stage<'a>,
    /// The rows before the step, and after it.
    pub tables: [Vec<V::Word>; 2],
}

/// Where a run ends.
pub(super) struct End<V: Value> {
    pub value: V,
    /// That of the accepted state; empty if nothing gets there.
    pub row: Vec<V::Word>,
    /// The size that its first entry stands for.
    pub least_size: usize,
    /// Empty unless it was asked for.
    pub trail: Trail<V::Word>,
}

impl<N: Numbering, V: Value> Driver<'_, N, V> {
    /// Decides the `cells` in turn. `watch` sees the rows after each step, and can call the whole thing off.
    pub fn run(
        mut self,
        cells: &[u32],
        keeps_layers: bool,
        watch: impl Fn(usize, usize) -> Result<(), Halt>,
    ) -> Result<End<V>, Halt> {
        resize(&mut self.tables[0], N::FIRST_ROWS, V::NOTHING, &mut self.budget)?;
        self.tables[0][0] = V::START;
        let mut trail = Trail::new(if keeps_layers { cells.len() } else { 0 }, &mut self.budget)?;
        for (step, &cell) in cells.iter().enumerate() {
            self.numbering.begin(step, &mut self.budget);
            self.blocks.begin(cell as usize);
            let rows = self.with_room(Self::decide)?;
            if keeps_layers {
                self.with_room(|Self { numbering, value, blocks, budget, tables, .. }| {
                    Ok(trail.keep(
                        (&tables[1], value.entry_len()),
                        rows,
                        (numbering, blocks),
                        budget,
                    )?)
                })?;
            }
            // Complete sets that meet the conditions already will do so to the end.
            let mut entries = self.accepted_row().chunks(self.value.entry_len()).enumerate();
            if entries.any(|(place, entry)| {
                self.value.has_overflowed(entry) && self.blocks.axes[1].is_wanted(place)
            }) {
                return Err(Halt::Overflow);
            }
            self.stage.spend(whole64(prices::CELL))?;
            watch(step, rows)?;
        }
        trail.end = self.numbering.accepted().unwrap_or(0);
        let (row, least_size) = (self.accepted_row().to_vec(), self.blocks.axes[1].least_size());
        Ok(End { value: self.value, row, least_size, trail })
    }

    fn accepted_row(&self) -> &[V::Word] {
        let len = self.blocks.lens[1] * self.value.entry_len();
        self.numbering.accepted().map_or(&[], |row| &self.tables[0][row * len..][..len])
    }

    /// Tries `work` until it has enough memory, or no more can be freed.
    fn with_room<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        loop {
            match work(self) {
                Err(Halt::Memory(_)) if self.numbering.make_room(&mut self.budget) => {}
                result => return result,
            }
        }
    }

    /// One step, which gives the number of rows.
    fn decide(&mut self) -> Result<usize, Halt> {
        let Self { numbering, value, blocks, budget, stage, tables: [source, target] } = self;
        blocks.find_runs(budget)?;
        let len = blocks.lens[0] * value.entry_len();
        let is_live = |row: usize| {
            source
                .get(row * len..(row + 1) * len)
                .is_some_and(|row| row.iter().any(|&word| word != V::NOTHING))
        };
        let rows = numbering.explore(is_live, budget, stage)?;
        loop {
            let carrier = Carrier { value: &*value, blocks };
            resize(target, rows.saturating_mul(carrier.row_lens()[1]), V::NOTHING, budget)?;
            let again = numbering.carry(carrier, source, target, stage)?
                && value.widen(source, target, budget)?;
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
) -> Result<(), Halt> {
    if len > table.capacity() {
        budget.release(bytes_of(&std::mem::take(table)));
        // A little to spare saves fresh memory at each step while the tables grow.
        let has_room = len.saturating_mul(4 * size_of::<T>()) < budget.left();
        budget.reserve(table, if has_room { len + len / 3 } else { len })?;
    }
    table.resize(len, filler);
    Ok(())
}
