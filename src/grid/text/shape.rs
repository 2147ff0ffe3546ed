//! Stacking rows into a grid, and holding them to its shape.

use super::ParseErrorKind::{BadValue, WrongLength};
use super::error::{ParseError, counted};
use super::fields::Syntax;
use super::lines::Line;
use super::title;
use crate::grid::container::Grid;

/// Makes the cell that pads a short row.
pub(super) type Fill<'a, T> = Option<&'a dyn Fn() -> T>;

pub(super) struct RowStack<'a, T> {
    syntax: Syntax<'a>,
    fill: Fill<'a, T>,
    stated_cols: Option<usize>,
    first_row: Option<Line>,
    /// The empty cells and the blanks before the first row.
    margin: (usize, usize),
    lengths: Vec<usize>,
    /// The width that was stated, or else that of the widest row.
    pub cols: Option<usize>,
    cells: Vec<T>,
}

impl<'a, T> RowStack<'a, T> {
    pub fn new(syntax: Syntax<'a>, fill: Fill<'a, T>, cols: Option<usize>) -> Self {
        let lengths = Vec::new();
        let cells = Vec::new();
        Self {
            syntax,
            fill,
            stated_cols: cols,
            first_row: None,
            margin: (0, 0),
            lengths,
            cols,
            cells,
        }
    }

    pub fn rows(&self) -> usize {
        self.lengths.len()
    }

    /// Moves the cells that were read from `line` out of `row`, unless they do not fit.
    pub fn push(&mut self, line: &Line, row: &mut Vec<T>) -> Result<(), ParseError> {
        let cols = self.cols.unwrap_or(row.len());
        let can_pad = self.fill.is_some() && (row.len() < cols || self.stated_cols.is_none());
        if row.len() != cols && !can_pad {
            return Err(self.misfit(line, row.len(), cols));
        }
        self.check_margin(line)?;
        self.cols = Some(cols.max(row.len()));
        self.lengths.push(row.len());
        self.cells.append(row);
        Ok(())
    }

    pub fn into_grid(self) -> Grid<T> {
        let rows = self.rows();
        let cols = self.cols.unwrap_or(0);
        let Some(fill) = self.fill else { return Grid { rows, cols, cells: self.cells } };
        let mut ragged = self.cells.into_iter();
        let mut cells = Vec::with_capacity(rows * cols);
        for length in self.lengths {
            cells.extend(
                ragged.by_ref().take(length).chain(std::iter::repeat_with(fill)).take(cols),
            );
        }
        Grid { rows, cols, cells }
    }

    /// What is skipped before a row must not shift it against the others. Blanks could do so only
    /// where rows are padded, as otherwise a row's length gives its place.
    fn check_margin(&mut self, line: &Line) -> Result<(), ParseError> {
        let blanks = if self.fill.is_some() { self.syntax.blanks_before(line) } else { 0 };
        let margin = (self.syntax.empty_cells_before(line), blanks);
        let Some(first) = &self.first_row else {
            self.first_row = Some(line.clone());
            self.margin = margin;
            return Ok(());
        };
        let (expected, found, advice) = match (self.margin, margin) {
            (expected, found) if expected == found => return Ok(()),
            ((expected, _), (found, _)) if expected != found => {
                (counted(expected, "empty cell"), found, "")
            }
            ((_, expected), (_, found)) => (
                counted(expected, "blank"),
                found,
                "; if blanks are cells, add them to the alphabet",
            ),
        };
        let message = format!(
            "expected {expected} before the row as on line {}, found {found}{advice}",
            first.number
        );
        Err(ParseError::new(BadValue, message).at(line.number, 1))
    }

    fn misfit(&self, line: &Line, found: usize, cols: usize) -> ParseError {
        let model = self.first_row.as_ref().filter(|_| self.stated_cols.is_none());
        let origin =
            model.map_or_else(String::new, |first| format!(" as on line {}", first.number));
        let fault = if found < cols { "short" } else { "long" };
        let message =
            format!("{fault} row: expected {}{origin}, found {found}", counted(cols, "cell"));
        let error = ParseError::new(WrongLength, message).on_line(line.number);
        // Where every character is a cell, a title is read as a row, and the next line gets the blame.
        let is_doubtful = |first: &&Line| {
            matches!(self.syntax, Syntax::AnyChar)
                && self.rows() == 1
                && title::is_prose(first)
                && !title::is_prose(line)
        };
        match model.filter(is_doubtful) {
            Some(first) => title::with_title_hint(error, first.number),
            None => error,
        }
    }
}
