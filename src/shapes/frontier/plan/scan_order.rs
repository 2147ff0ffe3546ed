//! Straight scans of a board. Turning or mirroring the board only permutes them, so it cannot
//! change the best one.

use itertools::{Itertools, iproduct};

use crate::grid::Pos;
use crate::shapes::problem::SetProblem;
use crate::util::{sort_indices_by, to_u32};

/// A scan starts at one corner, and goes row by row, column by column, or along the diagonals in
/// either direction.
#[derive(Clone, Copy, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "all 16 combinations are scans")]
pub(crate) struct Scan {
    is_diagonal: bool,
    pub is_transposed: bool,
    goes_up: bool,
    goes_left: bool,
}

/// Where a cell lies in a scan. Cells are scanned in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ScanPosition {
    line: i64,
    /// Its position within the line.
    pub across: i64,
}

impl Scan {
    /// Rows and columns from the top left come first.
    pub fn all(is_diagonal: bool) -> impl Iterator<Item = Self> + Clone {
        let either = [false, true];
        iproduct!(either, either, either).map(move |(up, left, is_transposed)| Self {
            is_diagonal,
            is_transposed,
            goes_up: up,
            goes_left: left,
        })
    }

    pub fn position(self, pos: Pos) -> ScanPosition {
        let signed = |side: usize, flips| i64::from(to_u32(side)) * if flips { -1 } else { 1 };
        let row = signed(pos.row, self.goes_up);
        let col = signed(pos.col, self.goes_left);
        let (line, across) = if self.is_transposed { (col, row) } else { (row, col) };
        if self.is_diagonal {
            ScanPosition { line: line + across, across: across - line }
        } else {
            ScanPosition { line, across }
        }
    }

    pub fn order(self, problem: &SetProblem, position: &dyn Fn(usize) -> Pos) -> Vec<u32> {
        let mut order = Vec::with_capacity(problem.allowed_count);
        order.extend(problem.allowed_cells().map(to_u32));
        sort_indices_by(&mut order, |cell| {
            let ScanPosition { line, across } = self.position(position(cell as usize));
            // Both are within 2^33 of 0.
            let unsigned = |coordinate: i64| u128::from((coordinate + (1 << 40)).unsigned_abs());
            unsigned(line) << 48 | unsigned(across)
        });
        order
    }
}

/// Whether the cells fill a rectangle and no quota tells its corners apart.
pub(super) fn is_plain_rectangle(problem: &SetProblem, position: &dyn Fn(usize) -> Pos) -> bool {
    let side = |along: fn(Pos) -> usize| {
        let ends = problem.allowed_cells().map(|cell| along(position(cell))).minmax().into_option();
        ends.map_or(0, |(first, last)| last - first + 1)
    };
    problem.quotas.is_empty() && side(|pos| pos.row) * side(|pos| pos.col) == problem.allowed_count
}
