//! The connected components of some cells, from which labels and lists of cells are both read off.

use itertools::Itertools;

use super::runs::Runs;
use crate::grid::Pos;
use crate::space::{Board, Space, Token, cell_on_board};
use crate::util::{UnionFind, to_u32};

/// In a table of labels: a cell that is in no piece.
pub(super) const NO_LABEL: u32 = u32::MAX;

pub(super) struct Pieces {
    members: Members,
    /// For each of the members. Pieces are numbered in the order of their first cells.
    labels: Vec<u32>,
    pub sizes: Vec<usize>,
}

enum Members {
    Runs(Runs),
    /// Ascending.
    Indices(Vec<u32>),
}

/// The space as a board, if its cells are labelled by runs.
pub(super) fn board_of_runs(space: &impl Space) -> Option<&Board> {
    space.as_board(Token).filter(|board| Runs::suit(board))
}

impl Pieces {
    pub fn of_space(space: &impl Space) -> Self {
        let Some(board) = board_of_runs(space) else {
            return Self::where_joined(space, |_, _| true);
        };
        Self::of_separate_runs(Runs::of_open_cells(board), board)
    }

    pub fn where_joined<S: Space>(
        space: &S,
        mut joins: impl FnMut(S::Cell, S::Cell) -> bool,
    ) -> Self {
        let Some(board) = board_of_runs(space) else {
            let all = (0..to_u32(space.cell_count())).collect();
            return Self::of_indices(space, all, |index| Some(to_u32(index)), joins);
        };
        let mut joins = |a, b| joins(cell_on_board::<S>(a), cell_on_board::<S>(b));
        let runs = Runs::of_open_cells(board).cut_unless(&mut joins);
        let joined = runs.join_where(board.neighborhood(), &mut joins);
        Self::of_runs(runs, joined)
    }

    /// Its time follows the given cells alone. `numbers` is scratch space, which it sizes to the cells of the space.
    pub fn among<S: Space>(
        space: &S,
        cells: impl Iterator<Item = S::Cell>,
        numbers: &mut Vec<u32>,
    ) -> Self {
        if let Some(board) = board_of_runs(space) {
            let open =
                cells.filter_map(|cell| S::as_pos(cell, Token)).filter(|pos| board.contains(pos));
            let mut keys = Vec::new();
            open.for_each(|pos| keys.push((pos.row as u64) << 32 | pos.col as u64));
            return Self::of_cells_on_board(keys, board);
        }
        let indices = cells.filter_map(|cell| space.index_of(cell)).map(to_u32);
        let members = indices.sorted_unstable().dedup().collect_vec();
        numbers.resize(space.cell_count(), 0);
        members.iter().zip(0..).for_each(|(&index, number)| numbers[index as usize] = number);
        // Other entries of `numbers` are stale, so a member is known by pointing back at its index.
        let is_member = |index: usize| members.get(numbers[index] as usize) == Some(&to_u32(index));
        let number_of = |index| is_member(index).then(|| numbers[index]);
        Self::of_indices(space, members.clone(), number_of, |_, _| true)
    }

    fn of_cells_on_board(mut keys: Vec<u64>, board: &Board) -> Self {
        if !keys.is_sorted_by(|a, b| a < b) {
            keys.sort_unstable();
            keys.dedup();
        }
        Self::of_separate_runs(Runs::of_cells(&keys), board)
    }

    fn of_separate_runs(runs: Runs, board: &Board) -> Self {
        let joined = runs.join_all(board.neighborhood());
        Self::of_runs(runs, joined)
    }

    fn of_runs(runs: Runs, joined: UnionFind) -> Self {
        let (labels, count) = joined.into_labels();
        Self { sizes: runs.sizes(&labels, count), labels, members: Members::Runs(runs) }
    }

    /// `number_of` gives the position of an index among the `members`, if it is one.
    fn of_indices<S: Space>(
        space: &S,
        members: Vec<u32>,
        number_of: impl Fn(usize) -> Option<u32>,
        mut joins: impl FnMut(S::Cell, S::Cell) -> bool,
    ) -> Self {
        let mut joined = UnionFind::new(members.len());
        for (&index, number) in members.iter().zip(0..) {
            let cell = space.cell_at(index as usize);
            for other in space.neighbors(cell) {
                let earlier = space.index_of(other).filter(|&other| other < index as usize);
                if let Some(earlier) = earlier.and_then(&number_of) {
                    joined.union_if([earlier, number], || joins(other, cell));
                }
            }
        }
        let (labels, count) = joined.into_labels();
        let mut sizes = vec![0; count];
        for &label in &labels {
            sizes[label as usize] += 1;
        }
        Self { members: Members::Indices(members), labels, sizes }
    }

    /// The cells of each piece, sorted by index.
    pub fn to_lists<S: Space>(&self, space: &S) -> Vec<Vec<S::Cell>> {
        let mut lists = self.sizes.iter().map(|&size| Vec::with_capacity(size)).collect_vec();
        match &self.members {
            Members::Runs(runs) => runs.for_each(&self.labels, |row, cols, label| {
                lists[label as usize]
                    .extend(cols.map(|col| cell_on_board::<S>(Pos::new(row, col))));
            }),
            Members::Indices(indices) => {
                for (&index, &label) in indices.iter().zip(&self.labels) {
                    lists[label as usize].push(space.cell_at(index as usize));
                }
            }
        }
        lists
    }

    /// For pieces of the whole space: the label of each cell by its index, or by its position on a `board` of runs.
    /// The entry of a closed position is arbitrary.
    pub fn take_table(&mut self, board: Option<&Board>) -> Vec<u32> {
        /// Most runs are this short, and a write of a fixed length needs no branch.
        const SHORT: usize = 8;
        let (Members::Runs(runs), Some(board)) = (&self.members, board) else {
            return std::mem::take(&mut self.labels);
        };
        let mut table = vec![0; board.rows() * board.cols() + SHORT];
        runs.for_each(&self.labels, |row, cols, label| {
            let rest = &mut table[row * board.cols() + cols.start..];
            // What this writes beyond the run is closed, or will be overwritten by later runs.
            rest[..SHORT].fill(label);
            if cols.len() > SHORT {
                rest[..cols.len()].fill(label);
            }
        });
        table
    }
}
