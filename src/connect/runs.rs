//! Connected-component labelling by runs (He, Chao and Suzuki, "A run-based two-scan labeling algorithm", 2008).
//!
//! A *run* is a stretch of one row whose cells are all joined. The runs of neighbouring rows are compared as in a merge
//! sort, and a union-find joins those that touch. So the work follows the number of runs, and not that of the cells:
//!
//! ```text
//!   0 0 0 . 1 1 . 2      Runs are numbered in reading order.
//!   . . 3 3 3 . . .      Run 3 joins 0 and 1, and 2 stays alone.
//! ```
//!
//! Rows that repeat the one above share its runs, which makes rooms, corridors and upright stripes nearly free.

use std::ops::Range;

use crate::grid::{Neighborhood, Pos, Wrap};
use crate::space::Board;
use crate::util::{UnionFind, set_bits, to_u32};

/// The columns from `start` to before `end`.
#[derive(Clone, Copy, Default, PartialEq)]
struct Run {
    start: u32,
    end: u32,
}

/// Consecutive rows with the same runs, which are not empty.
struct RowOfRuns {
    rows: Range<usize>,
    runs: Range<usize>,
}

/// The cells of the row below that a cell touches, as offsets from its own column.
#[derive(Clone, Copy)]
struct Reach {
    first: i64,
    last: i64,
}

impl Reach {
    fn below(row: usize, neighborhood: &Neighborhood) -> Self {
        let (first, last) = match neighborhood {
            Neighborhood::Eight => (-1, 1),
            Neighborhood::Hex if row.is_multiple_of(2) => (-1, 0),
            Neighborhood::Hex => (0, 1),
            _ => (0, 0),
        };
        Self { first, last }
    }
}

#[derive(Default)]
pub(super) struct Runs {
    runs: Vec<Run>,
    rows: Vec<RowOfRuns>,
}

impl Runs {
    /// Whether a cell of `board` touches only those beside it and a stretch of each neighbouring row.
    pub fn suit(board: &Board) -> bool {
        board.wrap() == Wrap::None && !matches!(board.neighborhood(), Neighborhood::Offsets(_))
    }

    pub fn of_open_cells(board: &Board) -> Self {
        let mut all = Self::default();
        for row in board.rows_with_cells() {
            let mut ended = all.runs.len();
            let mut carry = 0;
            // A last empty word ends a run that reaches the edge.
            for (word, first_col) in board.row_words(row).chain([0]).zip((0..).step_by(64)) {
                let after_open = word << 1 | carry;
                carry = word >> 63;
                let starts = set_bits(word & !after_open);
                all.runs.extend(starts.map(|bit| Run { start: first_col + to_u32(bit), end: 0 }));
                for bit in set_bits(!word & after_open) {
                    all.runs[ended].end = first_col + to_u32(bit);
                    ended += 1;
                }
            }
            all.end_row(row);
            all.share_repeated_row();
        }
        all
    }

    /// `cells` are sorted and distinct, each as its row and its column in the halves of one word.
    #[expect(clippy::cast_possible_truncation, reason = "the low half is the column")]
    pub fn of_cells(cells: &[u64]) -> Self {
        let mut all = Self::default();
        for in_row in cells.chunk_by(|a, b| a >> 32 == b >> 32) {
            all.push_cuts(
                in_row.len(),
                |at| in_row[at] as u32,
                |at| in_row[at] != in_row[at - 1] + 1,
            );
            all.end_row((in_row[0] >> 32) as usize);
            all.share_repeated_row();
        }
        all
    }

    /// The same cells, with the runs cut wherever two cells side by side do not join.
    #[inline]
    pub fn cut_unless(&self, joins: &mut impl FnMut(Pos, Pos) -> bool) -> Self {
        let mut all = Self::default();
        for (row, runs) in self.each_row() {
            for &Run { start, end } in &self.runs[runs] {
                let pos = |at| Pos::new(row, start as usize + at);
                let is_cut = |at| !joins(pos(at - 1), pos(at));
                all.push_cuts((end - start) as usize, |at| start + to_u32(at), is_cut);
            }
            all.end_row(row);
        }
        all
    }

    /// Adds so many `cells` of one row. A new run starts at the first, and at each later one that `is_cut`.
    #[inline]
    fn push_cuts(
        &mut self,
        cells: usize,
        col: impl Fn(usize) -> u32,
        mut is_cut: impl FnMut(usize) -> bool,
    ) {
        let first = self.runs.len();
        self.runs.resize(first + cells, Run { start: col(0), end: 0 });
        let runs = &mut self.runs[first..];
        let mut last = 0;
        // Write a new run at every cell, and keep it only at a cut. A branch would be mispredicted.
        for at in 1..cells {
            runs[last].end = col(at - 1) + 1;
            runs[last + 1].start = col(at);
            last += usize::from(is_cut(at));
        }
        runs[last].end = col(cells - 1) + 1;
        self.runs.truncate(first + last + 1);
    }

    fn end_row(&mut self, row: usize) {
        let first = self.rows.last().map_or(0, |before| before.runs.end);
        if first < self.runs.len() {
            self.rows.push(RowOfRuns { rows: row..row + 1, runs: first..self.runs.len() });
        }
    }

    /// Only where all runs that touch will be joined.
    fn share_repeated_row(&mut self) {
        if let [.., upper, lower] = &mut self.rows[..]
            && upper.rows.end == lower.rows.start
            && self.runs[upper.runs.clone()] == self.runs[lower.runs.clone()]
        {
            upper.rows.end += 1;
            self.runs.truncate(lower.runs.start);
            self.rows.pop();
        }
    }

    /// Each row that has runs, with their numbers.
    fn each_row(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.rows
            .iter()
            .flat_map(|shared| shared.rows.clone().map(|row| (row, shared.runs.clone())))
    }

    /// Joins all runs that touch. The runs of a row must have gaps between them.
    pub fn join_all(&self, neighborhood: &Neighborhood) -> UnionFind {
        let mut pieces = UnionFind::new(self.runs.len());
        let mut pairs = Vec::new();
        for [upper, lower] in self.neighboring_rows() {
            let reach = Reach::below(upper.rows.end - 1, neighborhood);
            for &pair in self.touching(upper, lower, reach, &mut pairs) {
                pieces.union(pair);
            }
        }
        pieces
    }

    /// Joins the runs that have neighbouring cells for which `joins` holds.
    #[inline]
    pub fn join_where(
        &self,
        neighborhood: &Neighborhood,
        joins: &mut impl FnMut(Pos, Pos) -> bool,
    ) -> UnionFind {
        let mut pieces = UnionFind::new(self.runs.len());
        let mut pairs = Vec::new();
        for [upper, lower] in self.neighboring_rows() {
            let row = upper.rows.end - 1;
            let reach = Reach::below(row, neighborhood);
            // These runs have no gaps, so one merge could miss a diagonal. Each direction gets a merge of its own.
            for shift in reach.first..=reach.last {
                for &pair in
                    self.touching(upper, lower, Reach { first: shift, last: shift }, &mut pairs)
                {
                    let above = self.runs[pair[0] as usize];
                    let below = self.runs[pair[1] as usize];
                    let shift = isize::try_from(shift).unwrap_or(0);
                    let first = (below.start as usize)
                        .saturating_add_signed(-shift)
                        .max(above.start as usize);
                    let end =
                        (below.end as usize).saturating_add_signed(-shift).min(above.end as usize);
                    pieces.union_if(pair, || {
                        (first..end).any(|col| {
                            joins(
                                Pos::new(row, col),
                                Pos::new(row + 1, col.wrapping_add_signed(shift)),
                            )
                        })
                    });
                }
            }
        }
        pieces
    }

    fn neighboring_rows(&self) -> impl Iterator<Item = [&RowOfRuns; 2]> {
        let pairs = self.rows.windows(2).map(|pair| [&pair[0], &pair[1]]);
        pairs.filter(|[upper, lower]| upper.rows.end == lower.rows.start)
    }

    /// The numbers of the runs of two rows that touch, in the `pairs` buffer.
    fn touching<'a>(
        &self,
        upper: &RowOfRuns,
        lower: &RowOfRuns,
        reach: Reach,
        pairs: &'a mut Vec<[u32; 2]>,
    ) -> &'a [[u32; 2]] {
        pairs.resize(pairs.len().max(upper.runs.len() + lower.runs.len()), [0; 2]);
        let upper_runs = &self.runs[..upper.runs.end];
        let lower_runs = &self.runs[..lower.runs.end];
        let mut above = upper.runs.start;
        let mut below = lower.runs.start;
        let mut found = 0;
        let shift = i64::midpoint(reach.first, reach.last);
        while let (Some(a), Some(b)) = (upper_runs.get(above), lower_runs.get(below)) {
            // Write every pair, and keep it only if it touches. A branch would be mispredicted.
            pairs[found] = [to_u32(above), to_u32(below)];
            let starts_in_time = i64::from(b.start) < i64::from(a.end) + reach.last;
            let ends_in_time = i64::from(a.start) + reach.first < i64::from(b.end);
            found += usize::from(starts_in_time & ends_in_time);
            let lead = i64::from(a.end) + shift - i64::from(b.end);
            above += usize::from(lead <= 0);
            below += usize::from(lead >= 0);
        }
        &pairs[..found]
    }

    /// The cells in each of so many `pieces`, given the label of each run.
    pub fn sizes(&self, labels: &[u32], pieces: usize) -> Vec<usize> {
        let mut sizes = vec![0; pieces];
        for RowOfRuns { rows, runs } in &self.rows {
            for (run, &label) in self.runs[runs.clone()].iter().zip(&labels[runs.clone()]) {
                sizes[label as usize] += (run.end - run.start) as usize * rows.len();
            }
        }
        sizes
    }

    /// Visits the row, the columns and the label of each run, in reading order.
    #[inline]
    pub fn for_each(&self, labels: &[u32], mut visit: impl FnMut(usize, Range<usize>, u32)) {
        for (row, runs) in self.each_row() {
            for (run, &label) in self.runs[runs.clone()].iter().zip(&labels[runs]) {
                visit(row, run.start as usize..run.end as usize, label);
            }
        }
    }
}
