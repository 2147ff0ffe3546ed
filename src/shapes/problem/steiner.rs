//! How many cells it takes to join up what a set must hold.

use itertools::Itertools;

use crate::space::{Adjacency, to_u32};

pub(super) const FAR: u32 = u32::MAX;
/// Each costs a search of the space.
const MOST_ANCHORS: usize = 8;
const MOST_TERMINALS: usize = 5;
pub(crate) const MOST_SUBSETS: usize = 1 << MOST_TERMINALS;
/// Beyond two, terminals are taken only while their tables take no more looks at a cell or an edge.
const MOST_WORK: usize = 1 << 23;

/// Lowers each of `steps` to one more than a neighbour's, as long as that is below `size`.
fn relax(steps: &mut [u32], size: usize, table: &Adjacency, allowed: &[bool]) {
    let known = (0..).zip(&*steps).filter(|&(_, &steps)| steps != FAR);
    let mut starts =
        known.map(|(cell, &steps): (u32, _)| (steps, cell)).sorted_unstable().peekable();
    let mut queue = std::collections::VecDeque::new();
    while let Some((near, cell)) = starts
        .next_if(|start| queue.front().is_none_or(|next| start <= next))
        .or_else(|| queue.pop_front())
        && near as usize + 1 < size
    {
        for other in table.indices_around(cell as usize) {
            if allowed[other] && steps[other] > near + 1 {
                steps[other] = near + 1;
                queue.push_back((near + 1, to_u32(other)));
            }
        }
    }
}

pub(super) fn steps_to(
    terminal: &[u32],
    size: usize,
    table: &Adjacency,
    allowed: &[bool],
) -> Vec<u32> {
    let mut steps = vec![FAR; allowed.len()];
    for &cell in terminal.iter().filter(|&&cell| allowed[cell as usize]) {
        steps[cell as usize] = 0;
    }
    relax(&mut steps, size, table, allowed);
    steps
}

/// Rules out the cells that no path of `size` cells joins to some of the `terminals`. It takes them
/// farthest first, as those say the most, and returns them in that order.
pub(super) fn keep_near<'a>(
    mut terminals: Vec<&'a [u32]>,
    size: usize,
    table: &Adjacency,
    allowed: &mut [bool],
) -> Vec<&'a [u32]> {
    let mut anchors = Vec::new();
    let mut gaps = vec![FAR; terminals.len()];
    while anchors.len() < MOST_ANCHORS
        && let Some(farthest) = gaps.iter().position_max()
    {
        gaps.swap_remove(farthest);
        anchors.push(terminals.swap_remove(farthest));
        let steps = steps_to(anchors[anchors.len() - 1], size, table, allowed);
        allowed.iter_mut().zip(&steps).for_each(|(allowed, &steps)| *allowed &= steps != FAR);
        for (gap, terminal) in gaps.iter_mut().zip(&terminals) {
            *gap = terminal.iter().map(|&cell| steps[cell as usize]).fold(*gap, u32::min);
        }
    }
    anchors
}

/// For each cell and each subset of a few terminals, the fewest other cells that join it to them all
/// (after Dreyfus and Wagner, "The Steiner problem in graphs", 1971).
#[derive(Debug)]
pub(crate) struct SteinerTable {
    subsets: usize,
    /// A row of `subsets` for each allowed cell.
    rows: Vec<u32>,
    row_of: Vec<u32>,
}

impl SteinerTable {
    /// `None` for fewer than two terminals, or where even their table would be too large.
    pub fn new(
        terminals: &[&[u32]],
        size: usize,
        table: &Adjacency,
        allowed: &[bool],
    ) -> Option<Self> {
        let cells = (0..allowed.len()).filter(|&cell| allowed[cell]);
        let (count, looks) = cells
            .clone()
            .fold((0, 0), |(count, looks), cell| (count + 1, looks + table.arcs(cell).len()));
        let affordable = (MOST_WORK / (allowed.len() + looks + 1)).max(4).ilog2() as usize;
        let taken = terminals.len().min(affordable).min(MOST_TERMINALS);
        if taken < 2 || count > MOST_WORK {
            return None;
        }
        let mut joins = Self {
            subsets: 1 << taken,
            rows: vec![0; count << taken],
            row_of: vec![0; allowed.len()],
        };
        cells.clone().zip(0..).for_each(|(cell, row)| joins.row_of[cell] = row);
        for subset in 1..joins.subsets {
            let steps = if subset.is_power_of_two() {
                steps_to(terminals[subset.ilog2() as usize], size, table, allowed)
            } else {
                // The way from a cell leads to a fork, where it splits the terminals in two.
                let mut steps = vec![FAR; allowed.len()];
                for cell in cells.clone() {
                    let row = joins.row(cell);
                    let forks = parts_of(subset)
                        .skip(1)
                        .map(|part| row[part].saturating_add(row[subset ^ part]));
                    steps[cell] =
                        forks.filter(|&steps| (steps as usize) < size).min().unwrap_or(FAR);
                }
                relax(&mut steps, size, table, allowed);
                steps
            };
            for (row, cell) in joins.rows.chunks_exact_mut(joins.subsets).zip(cells.clone()) {
                row[subset] = steps[cell];
            }
        }
        Some(joins)
    }

    /// Only for an allowed cell.
    #[inline]
    pub fn row(&self, cell: usize) -> &[u32] {
        &self.rows[self.row_of[cell] as usize * self.subsets..][..self.subsets]
    }

    /// Whether any set that is small enough holds `cell`, which was allowed, and all the terminals.
    pub fn can_hold(&self, cell: usize) -> bool {
        self.row(cell)[self.subsets - 1] != FAR
    }

    /// The fewest cells that join all the terminals to a set, given the least of its cells' rows. Each
    /// part of them hangs from a cell of its own.
    pub fn missing(nearest: &[u32]) -> usize {
        let mut fewest = [0_u32; MOST_SUBSETS];
        for subset in 1..nearest.len() {
            let ways =
                parts_of(subset).map(|part| nearest[part].saturating_add(fewest[subset ^ part]));
            fewest[subset] = ways.min().unwrap_or(FAR);
        }
        fewest[nearest.len() - 1] as usize
    }
}

/// The parts of `subset` that hold its highest member, from the whole on down.
#[inline]
fn parts_of(subset: usize) -> impl Iterator<Item = usize> {
    let highest = 1 << subset.ilog2();
    std::iter::successors(Some(subset), move |part| Some(part.checked_sub(1)? & subset))
        .take_while(move |&part| part >= highest)
}
