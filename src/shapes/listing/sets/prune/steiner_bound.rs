//! Prunes a set that is too far from the terminals that it must still reach, by a Steiner tree bound.

use crate::shapes::listing::sets::tables::SearchTables;
use crate::shapes::problem::{MOST_SUBSETS, SteinerTable};

#[derive(Clone, Debug, Default)]
pub(crate) struct SteinerBound {
    /// For each node from the root to the current one: the minimum of its cells' [rows](SteinerTable::row).
    nearest: Vec<u32>,
    /// For each of those nodes, an upper bound on the cells that it needs to reach all terminals. That number only
    /// falls as the set grows, so it is recomputed only when the old one is too high to admit a cell.
    missing: Vec<usize>,
}

impl SteinerBound {
    /// Whether a set with `cell`, and then up to `cells_left` more cells, could reach them all.
    #[inline]
    pub fn admit(&self, tables: &SearchTables, cell: usize, cells_left: usize) -> bool {
        tables
            .problem
            .steiner
            .as_ref()
            .is_none_or(|steiner| self.missing_with(steiner.row(cell), cells_left) <= cells_left)
    }

    #[inline]
    pub fn descend(&mut self, tables: &SearchTables, cell: usize, cells_left: usize) {
        let Some(steiner) = &tables.problem.steiner else { return };
        let row = steiner.row(cell);
        let above = self.nearest.len();
        self.missing.push(self.missing_with(row, cells_left));
        for (subset, &own) in row.iter().enumerate() {
            let before = (above + subset).checked_sub(row.len()).map_or(own, |at| self.nearest[at]);
            self.nearest.push(before.min(own));
        }
    }

    #[inline]
    pub fn ascend(&mut self) {
        if self.missing.pop().is_some() {
            self.nearest
                .truncate(self.nearest.len() / (self.missing.len() + 1) * self.missing.len());
        }
    }

    fn missing_with(&self, row: &[u32], cells_left: usize) -> usize {
        match self.missing.last() {
            None => row[row.len() - 1] as usize,
            Some(&missing) if missing <= cells_left => missing,
            Some(_) => {
                let mut nearest = [0; MOST_SUBSETS];
                let above = &self.nearest[self.nearest.len() - row.len()..];
                for (nearest, (&above, &own)) in nearest.iter_mut().zip(above.iter().zip(row)) {
                    *nearest = above.min(own);
                }
                SteinerTable::missing(&nearest[..row.len()])
            }
        }
    }
}
