//! Lower bounds on the size of a set that must hold several *terminals*: the Steiner tree problem.

use itertools::Itertools;

use crate::space::{Adjacency, FAR};

/// The most terminals whose distances rule out cells. Each costs a search of the space.
const MOST_ANCHORS: usize = 8;
const MOST_TERMINALS: usize = 5;
pub(crate) const MOST_SUBSETS: usize = 1 << MOST_TERMINALS;
/// More than two terminals are used only if their table takes at most this many looks at a cell or
/// an edge.
const MAX_LOOKS: usize = 1 << 23;

/// Disallows the cells that are too far from some terminal to share a set of `size` cells with it.
/// Terminals that lie far apart rule out the most, so it picks them farthest first, and returns
/// them in that order.
pub(super) fn disallow_far_cells<'a>(
    mut terminals: Vec<&'a [u32]>,
    size: usize,
    adjacency: &Adjacency,
    allowed: &mut [bool],
) -> Vec<&'a [u32]> {
    let mut anchors = Vec::new();
    let mut gaps = vec![FAR; terminals.len()];
    while anchors.len() < MOST_ANCHORS
        && let Some(farthest) = gaps.iter().position_max()
    {
        gaps.swap_remove(farthest);
        anchors.push(terminals.swap_remove(farthest));
        let distances = adjacency.distances_from(anchors[anchors.len() - 1], allowed, size);
        allowed
            .iter_mut()
            .zip(&distances)
            .for_each(|(allowed, &distance)| *allowed &= distance != FAR);
        for (gap, terminal) in gaps.iter_mut().zip(&terminals) {
            *gap = terminal.iter().map(|&cell| distances[cell as usize]).fold(*gap, u32::min);
        }
    }
    anchors
}

/// For each cell and each subset of a few terminals, the fewest other cells that join it to them
/// all (after Dreyfus and Wagner, "The Steiner problem in graphs", 1971).
#[derive(Debug)]
pub(crate) struct SteinerTable {
    subsets: usize,
    /// Each allowed cell has a row, with an entry for each subset.
    rows: Vec<u32>,
    row_of: Vec<u32>,
}

impl SteinerTable {
    /// Returns `None` if there are fewer than two terminals, or if even a table for two is too
    /// large.
    pub fn new(
        terminals: &[&[u32]],
        size: usize,
        adjacency: &Adjacency,
        allowed: &[bool],
    ) -> Option<Self> {
        let cells = (0..allowed.len()).filter(|&cell| allowed[cell]);
        let (count, looks) = cells
            .clone()
            .fold((0, 0), |(count, looks), cell| (count + 1, looks + adjacency.arcs(cell).len()));
        let affordable = (MAX_LOOKS / (allowed.len() + looks + 1)).max(4).ilog2() as usize;
        let taken = terminals.len().min(affordable).min(MOST_TERMINALS);
        if taken < 2 || count > MAX_LOOKS {
            return None;
        }
        let mut steiner = Self {
            subsets: 1 << taken,
            rows: vec![0; count << taken],
            row_of: vec![0; allowed.len()],
        };
        cells.clone().zip(0..).for_each(|(cell, row)| steiner.row_of[cell] = row);
        for subset in 1..steiner.subsets {
            let distances = if subset.is_power_of_two() {
                adjacency.distances_from(terminals[subset.ilog2() as usize], allowed, size)
            } else {
                // A Steiner tree is a path from the cell to a fork, and two trees for a split of
                // the terminals.
                let mut distances = vec![FAR; allowed.len()];
                for cell in cells.clone() {
                    let row = steiner.row(cell);
                    let forks = parts_of(subset)
                        .skip(1)
                        .map(|part| row[part].saturating_add(row[subset ^ part]));
                    distances[cell] =
                        forks.filter(|&distance| (distance as usize) < size).min().unwrap_or(FAR);
                }
                adjacency.relax_distances(&mut distances, allowed, size);
                distances
            };
            for (row, cell) in steiner.rows.chunks_exact_mut(steiner.subsets).zip(cells.clone()) {
                row[subset] = distances[cell];
            }
        }
        Some(steiner)
    }

    /// An upper bound on the table for a space of so many `cells`.
    pub fn most_bytes(cells: usize) -> usize {
        let for_two_terminals = 4 * cells.min(MAX_LOOKS);
        let entries = cells.saturating_mul(MOST_SUBSETS).min(MAX_LOOKS).max(for_two_terminals);
        (entries + cells).saturating_mul(size_of::<u32>())
    }

    /// The `cell` must be allowed.
    #[inline]
    fn row(&self, cell: usize) -> &[u32] {
        &self.rows[self.row_of[cell] as usize * self.subsets..][..self.subsets]
    }

    /// Whether any set that is small enough holds `cell`, which was allowed, and all the terminals.
    pub fn can_hold(&self, cell: usize) -> bool {
        self.row(cell)[self.subsets - 1] != FAR
    }

    /// The fewest further cells that join all the terminals to a set. `nearest` is the minimum of
    /// the rows of the set's cells. Different groups of terminals may attach to different cells, so
    /// this tries every grouping.
    fn missing(nearest: &[u32]) -> usize {
        let mut fewest = [0_u32; MOST_SUBSETS];
        for subset in 1..nearest.len() {
            let ways =
                parts_of(subset).map(|part| nearest[part].saturating_add(fewest[subset ^ part]));
            fewest[subset] = ways.min().unwrap_or(FAR);
        }
        fewest[nearest.len() - 1] as usize
    }
}

/// The subsets of `subset` that hold its highest member, in descending order.
#[inline]
fn parts_of(subset: usize) -> impl Iterator<Item = usize> {
    let highest = 1 << subset.ilog2();
    std::iter::successors(Some(subset), move |part| Some(part.checked_sub(1)? & subset))
        .take_while(move |&part| part >= highest)
}

/// Prunes a set that is too far from the terminals that it must still reach, by a Steiner tree
/// bound.
#[derive(Clone, Debug, Default)]
pub(crate) struct SteinerBound {
    /// Each node of the search, from the root to the current one, has the minimum of its cells'
    /// [rows](SteinerTable::row).
    nearest: Vec<u32>,
    /// Each of those nodes also has an upper bound on the cells that it needs to reach all
    /// terminals. That number only falls as the set grows, so it is recomputed only when the old
    /// one is too high to admit a cell.
    missing: Vec<usize>,
}

impl SteinerBound {
    /// Whether a set with `cell`, and then up to `cells_left` more cells, could reach all
    /// terminals.
    #[inline]
    pub fn admit(&self, table: Option<&SteinerTable>, cell: usize, cells_left: usize) -> bool {
        table.is_none_or(|table| self.missing_with(table.row(cell), cells_left) <= cells_left)
    }

    #[inline]
    pub fn descend(&mut self, table: Option<&SteinerTable>, cell: usize, cells_left: usize) {
        let Some(table) = table else { return };
        let row = table.row(cell);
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
