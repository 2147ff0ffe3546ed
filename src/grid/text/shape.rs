//! Stacking rows into a grid, and holding them to its shape.

use itertools::Itertools;

use super::ParseErrorKind::{BadValue, WrongLength};
use super::error::{ParseError, counted};
use super::fields::{EMPTY_CELL, Syntax};
use super::lines::Line;
use super::title;
use crate::grid::container::Grid;

/// The character that pads a short row, and the way to make a cell of it, which may refuse it.
pub(super) type Fill<'a, T> = Option<(char, &'a dyn Fn(char) -> Option<T>)>;

/// The blanks that stand before one column of cells, and the first line that has this column.
#[derive(Clone, Copy)]
struct Spacing {
    blanks: usize,
    line: usize,
}

pub(super) struct RowStack<'a, T> {
    syntax: Syntax<'a>,
    fill: Fill<'a, T>,
    /// A character that was given for padding, but is no valid cell.
    refused_fill: Option<char>,
    stated_cols: Option<usize>,
    first_row: Option<Line>,
    /// The empty cells before the first row.
    margin: usize,
    /// The spacing of each column, which is kept only where rows of characters are padded.
    spacing: Vec<Spacing>,
    /// The error for the first row that is spaced unlike those above it.
    misaligned: Option<ParseError>,
    lengths: Vec<usize>,
    /// The width that was stated, or else that of the widest row.
    pub cols: Option<usize>,
    cells: Vec<T>,
}

impl<'a, T> RowStack<'a, T> {
    pub fn new(syntax: Syntax<'a>, fill: Fill<'a, T>, cols: Option<usize>) -> Self {
        let refused_fill = fill.and_then(|(fill, cell)| cell(fill).is_none().then_some(fill));
        Self {
            syntax,
            fill: fill.filter(|_| refused_fill.is_none()),
            refused_fill,
            stated_cols: cols,
            first_row: None,
            margin: 0,
            spacing: Vec::new(),
            misaligned: None,
            lengths: Vec::new(),
            cols,
            cells: Vec::new(),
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
            return Err(self.wrong_length(line, row.len(), cols));
        }
        self.check_margin(line)?;
        self.cols = Some(cols.max(row.len()));
        self.lengths.push(row.len());
        self.cells.append(row);
        // Tokens differ in length, so their spacing says nothing of their columns.
        let has_spacing = self.fill.is_some() && !matches!(self.syntax, Syntax::Tokens);
        if has_spacing && self.misaligned.is_none() {
            self.misaligned = self.check_spacing(line).err();
        }
        // While every row has the stated width, no blank can be a cell.
        let is_full = self.stated_cols.is_some() && self.cells.len() == self.rows() * cols;
        self.misaligned.take_if(|_| !is_full).map_or(Ok(()), Err)
    }

    pub fn into_grid(self) -> Grid<T> {
        let rows = self.rows();
        let cols = self.cols.unwrap_or(0);
        let Some((fill, cell)) = self.fill else { return Grid { rows, cols, cells: self.cells } };
        let mut ragged = self.cells.into_iter();
        let mut cells = Vec::with_capacity(rows * cols);
        for length in self.lengths {
            cells.extend(
                ragged.by_ref().take(length).chain(std::iter::from_fn(|| cell(fill))).take(cols),
            );
        }
        Grid { rows, cols, cells }
    }

    /// The empty cells that are skipped before a row must not shift it against the others.
    fn check_margin(&mut self, line: &Line) -> Result<(), ParseError> {
        let margin = self.syntax.empty_cells_before(line, self.syntax.is_tabbed(line)).count();
        let Some(first) = &self.first_row else {
            self.first_row = Some(line.clone());
            self.margin = margin;
            return Ok(());
        };
        if margin == self.margin {
            return Ok(());
        }
        let message = format!(
            "expected {} before the row as on line {}, found {margin}",
            counted(self.margin, "empty cell"),
            first.number
        );
        Err(ParseError::new(BadValue, message).at(line.number, 1))
    }

    /// A padded row may have any length, so its length cannot show that a skipped blank was meant
    /// as a cell. Instead, each cell must be typed under the cells above it.
    fn check_spacing(&mut self, line: &Line) -> Result<(), ParseError> {
        for (col, run) in self.syntax.blank_runs(line).into_iter().enumerate() {
            match self.spacing.get(col) {
                None => self.spacing.push(Spacing { blanks: run.blanks, line: line.number }),
                Some(above) if above.blanks == run.blanks => {}
                Some(above) => {
                    let place =
                        if col == 0 { "the row".into() } else { format!("cell {}", col + 1) };
                    let message = format!(
                        "expected {} before {place} as on line {}, found {}",
                        counted(above.blanks, "blank"),
                        above.line,
                        run.blanks
                    );
                    let error = ParseError::new(BadValue, message).at(line.number, run.column);
                    return Err(error.with_advice("if blanks are cells, add them to the alphabet"));
                }
            }
        }
        Ok(())
    }

    fn wrong_length(&self, line: &Line, found: usize, cols: usize) -> ParseError {
        let error =
            self.empty_cell(line, found, cols).unwrap_or_else(|| self.misfit(line, found, cols));
        if let Some(fill) = self.refused_fill {
            return error.with_advice(&format!(
                "rows cannot be padded with {fill:?}, which is no valid cell"
            ));
        }
        let names = self.first_row.as_ref().filter(|_| self.rows() == 1 && found == cols + 1);
        if names.is_some_and(|names| title::could_head(names, line, self.syntax)) {
            return error.with_advice(title::LABELS_ADVICE);
        }
        error
    }

    /// Blames an empty cell, if those at the ends of this row or the first explain why `line` has
    /// `found` cells and not `cols`.
    fn empty_cell(&self, line: &Line, found: usize, cols: usize) -> Option<ParseError> {
        let (short, long) = match self.first_row.as_ref() {
            first if found < cols => (line, first),
            Some(first) if self.rows() == 1 => (first, Some(line)),
            _ => return None,
        };
        let syntax = self.syntax;
        let tabbed = syntax.is_tabbed(short) || long.is_some_and(|long| syntax.is_tabbed(long));
        let margin = long.map_or(0, |long| syntax.empty_cells_before(long, tabbed).count());
        let mut empty = syntax.empty_cells_before(short, tabbed).skip(margin).collect_vec();
        // Empty cells after a row are common, so they get the blame only where that row set the
        // width.
        if found > cols && self.stated_cols.is_none() {
            let after = syntax.empty_cells_after(short, tabbed).collect_vec();
            let shared = syntax.empty_cells_after(line, tabbed).count();
            empty.extend(after.into_iter().dropping_back(shared));
        }
        let column = *empty.first().filter(|_| empty.len() == found.abs_diff(cols))?;
        Some(ParseError::new(BadValue, EMPTY_CELL).at(short.number, column))
    }

    fn misfit(&self, line: &Line, found: usize, cols: usize) -> ParseError {
        let model = self.first_row.as_ref().filter(|_| self.stated_cols.is_none());
        let origin =
            model.map_or_else(String::new, |first| format!(" as on line {}", first.number));
        let fault = if found < cols { "short" } else { "long" };
        let message =
            format!("{fault} row: expected {}{origin}, found {found}", counted(cols, "cell"));
        let error = ParseError::new(WrongLength, message).on_line(line.number);
        // Where every character is a cell, a title is read as a row, and the next line gets the
        // blame.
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
