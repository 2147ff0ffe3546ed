//! Running a schedule: for each cell, every row's value goes to the rows of its successors.

use super::numbering::Numbering;
use super::prices;
use super::value::Value;
use crate::limits::{Budget, Halt, Stage, bytes_of, whole64};

pub(super) struct Driver<'a, N, V: Value> {
    pub numbering: N,
    pub value: V,
    pub budget: Budget,
    pub stage: &'a Stage<'a>,
    /// The rows before the step, and after it.
    pub tables: [Vec<V::Word>; 2],
}

impl<N: Numbering, V: Value> Driver<'_, N, V> {
    /// Decides the `cells` in turn, and gives the value with the accepted row, which is empty if no set
    /// gets there. `watch` sees the rows after each step, and can call the whole thing off.
    pub fn run(
        mut self,
        cells: impl Iterator<Item = usize>,
        mut watch: impl FnMut(usize, usize) -> Result<(), Halt>,
    ) -> Result<(V, Vec<V::Word>), Halt> {
        resize(&mut self.tables[0], N::FIRST_ROWS, V::NOTHING, &mut self.budget)?;
        self.tables[0][0] = V::START;
        let mut accepted = None;
        for (step, cell) in cells.enumerate() {
            self.numbering.begin(step, &mut self.budget);
            let rows = loop {
                match self.decide(cell) {
                    Err(Halt::Memory(_)) if self.numbering.make_room(&mut self.budget) => {}
                    result => break result?,
                }
            };
            let len = self.value.row_lens()[1];
            accepted = self.numbering.accepted().map(|row| row * len..(row + 1) * len);
            self.value.commit(cell, accepted.clone().map(|row| &self.tables[0][row]))?;
            self.stage.spend(whole64(prices::CELL))?;
            watch(step, rows)?;
        }
        Ok((self.value, accepted.map_or_else(Vec::new, |row| self.tables[0][row].to_vec())))
    }

    /// One step, which gives the number of rows. If it runs out of memory, it can be tried again.
    fn decide(&mut self, cell: usize) -> Result<usize, Halt> {
        let Self { numbering, value, budget, stage, tables: [source, target] } = self;
        value.prepare(cell, budget)?;
        let len = value.row_lens()[0];
        let is_live = |row: usize| {
            source
                .get(row * len..(row + 1) * len)
                .is_some_and(|row| row.iter().any(|&word| word != V::NOTHING))
        };
        let rows = numbering.explore(is_live, budget, stage)?;
        loop {
            resize(target, rows.saturating_mul(value.row_lens()[1]), V::NOTHING, budget)?;
            let again = numbering.carry(value, source, target, stage)?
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
