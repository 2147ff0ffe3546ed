//! Finding the data among the lines, and holding it to its shape.

use std::io::Read;

use super::ParseError;
use super::ParseErrorKind::{
    BadValue, Empty, MissingRows, SidesSwapped, TooLarge, TrailingText, WrongLength,
};
use super::error::{counted, quoted};
use super::fields::Syntax;
use super::lines::{Line, Lines};
use super::title::Likeness;
use crate::grid::Grid;

const DEFAULT_MAX_CELLS: usize = 1 << 26;
const MOST_TITLE_LINES: usize = 32;

type ReadRow<'a, T> = &'a dyn Fn(&Line, &mut Vec<T>) -> Result<(), ParseError>;

/// How one kind of data looks, and how a line of it is read.
pub(super) struct Format<'a, T> {
    pub syntax: Syntax<'a>,
    pub likeness: &'a dyn Fn(&Line) -> Likeness,
    pub read: ReadRow<'a, T>,
}

#[derive(Debug)]
pub(super) struct Scanner<R> {
    lines: Lines<R>,
    pub max_cells: usize,
    pub title: Vec<(usize, String)>,
    pub last_data_line: usize,
    /// The last grid's alphabet, or `None` for all characters. To `finish`, its cells are not blank.
    last_alphabet: Option<String>,
}

impl<R: Read> Scanner<R> {
    pub fn new(source: R) -> Self {
        Self {
            lines: Lines::new(source),
            max_cells: DEFAULT_MAX_CELLS,
            title: Vec::new(),
            last_data_line: 0,
            last_alphabet: Some(String::new()),
        }
    }

    /// Reads one line, of `len` values if given.
    pub fn line<T>(
        &mut self,
        len: Option<usize>,
        format: &Format<'_, T>,
    ) -> Result<Vec<T>, ParseError> {
        self.skip_title(len, format)?;
        let Some(line) = self.data_line(format.syntax)? else {
            return Err(self.ended_early("a line of values", "none"));
        };
        let mut values = Vec::new();
        (format.read)(&line, &mut values)?;
        match len {
            Some(len) if len != values.len() => {
                let message = format!(
                    "expected a header of {}, found {}",
                    counted(len, "number"),
                    values.len()
                );
                Err(ParseError::new(WrongLength, message).on_line(line.number))
            }
            _ => Ok(values),
        }
    }

    pub fn grid<T>(
        &mut self,
        shape: Option<(usize, usize)>,
        format: &Format<'_, T>,
    ) -> Result<Grid<T>, ParseError> {
        let mut grid = Grid::default();
        if let Some((rows, cols)) = shape {
            self.check_size(rows, cols)?;
            if rows == 0 || cols == 0 {
                return Ok(Grid { rows, cols, ..grid });
            }
        }
        self.last_alphabet = format.syntax.letters().map(str::to_owned);
        let (rows, mut cols) = shape.unzip();
        self.skip_title(cols, format)?;
        let mut first_row = None;
        while Some(grid.rows) != rows {
            let Some(line) = self.data_line(format.syntax)? else { break };
            let before = grid.cells.len();
            if let Err(error) = (format.read)(&line, &mut grid.cells) {
                let is_prose = shape.is_none()
                    && grid.rows > 0
                    && !(format.likeness)(&line).could_be_row(cols);
                return Err(if is_prose { trailing_text(&line) } else { error });
            }
            let (found, indent) =
                (grid.cells.len() - before, format.syntax.empty_cells_before(&line));
            let (first_line, first_indent) = *first_row.get_or_insert((line.number, indent));
            grid.cols = *cols.get_or_insert(found);
            if found != grid.cols {
                let swapped = grid.rows == 0
                    && rows == Some(found)
                    && self.rows_left(format, grid.cols) == grid.cols - 1;
                let model = shape.is_none().then_some(first_line);
                return Err(misfit(&line, found, grid.cols, swapped, model));
            }
            if indent != first_indent {
                let message = format!(
                    "expected {} before the row as on line {first_line}, found {indent}",
                    counted(first_indent, "empty cell")
                );
                return Err(ParseError::new(BadValue, message).at(line.number, 1));
            }
            grid.rows += 1;
            self.check_size(grid.rows, grid.cols)?;
        }
        match rows {
            Some(rows) if grid.rows < rows => {
                Err(self.ended_early(&counted(rows, "row"), &grid.rows.to_string()))
            }
            None if grid.rows == 0 => Err(self.ended_early("a grid", "none")),
            _ => Ok(grid),
        }
    }

    pub fn finish(&mut self) -> Result<(), ParseError> {
        let letters = self.last_alphabet.clone();
        let syntax = letters
            .as_deref()
            .map_or(Syntax::AnyChar, |letters| Syntax::Alphabet { letters, ignore_case: false });
        while let Some(line) = self.filled_line(syntax)? {
            if !syntax.is_fence(&line) {
                return Err(trailing_text(&line));
            }
        }
        Ok(())
    }

    /// Before the first data, passes an opening fence and any lines that cannot be data.
    fn skip_title<T>(
        &mut self,
        width: Option<usize>,
        format: &Format<'_, T>,
    ) -> Result<(), ParseError> {
        if self.last_data_line > 0 {
            return Ok(());
        }
        let mut ahead: Vec<(Line, Likeness)> = Vec::new();
        let mut data = None;
        while data.is_none() && ahead.len() <= MOST_TITLE_LINES {
            let Some(line) = self.filled_line(format.syntax)? else { break };
            if !format.syntax.is_fence(&line) {
                let likeness = (format.likeness)(&line);
                data = likeness.mostly_valid.then_some(likeness);
                ahead.push((line, likeness));
            }
        }
        // With no data in sight nothing is a title, so the first line gets the blame.
        let is_data = |(_, likeness): &(Line, Likeness)| {
            data.is_none_or(|data| likeness.could_be_row(width.or(data.width)))
        };
        let title_lines = ahead.iter().position(is_data).unwrap_or(0);
        for (line, _) in ahead.drain(title_lines..).rev() {
            self.lines.put_back(line);
        }
        self.title.extend(ahead.into_iter().map(|(line, _)| (line.number, line.text)));
        Ok(())
    }

    fn filled_line(&mut self, syntax: Syntax<'_>) -> Result<Option<Line>, ParseError> {
        // Room for a quoted, delimited, multi-byte cell, and for a title however low the limit.
        let longest = self.max_cells.saturating_mul(8).max(1 << 16);
        loop {
            match self.lines.next(longest)? {
                Some(line) if syntax.is_blank(&line) => {}
                line => return Ok(line),
            }
        }
    }

    /// The next line, unless the text or its code block ends.
    fn data_line(&mut self, syntax: Syntax<'_>) -> Result<Option<Line>, ParseError> {
        let Some(line) = self.filled_line(syntax)? else { return Ok(None) };
        if syntax.is_fence(&line) {
            self.lines.put_back(line);
            return Ok(None);
        }
        self.last_data_line = line.number;
        Ok(Some(line))
    }

    /// Counts the remaining lines of data, up to `most`.
    fn rows_left<T>(&mut self, format: &Format<'_, T>, most: usize) -> usize {
        std::iter::from_fn(|| self.data_line(format.syntax).ok().flatten()).take(most).count()
    }

    fn check_size(&self, rows: usize, cols: usize) -> Result<(), ParseError> {
        let limit = self.max_cells;
        if rows.checked_mul(cols).is_some_and(|cells| cells <= limit) {
            return Ok(());
        }
        let error = ParseError::new(
            TooLarge,
            format!("{rows} x {cols} cells are past the limit of {limit}"),
        );
        Err(if self.last_data_line > 0 { error.on_line(self.last_data_line) } else { error })
    }

    fn ended_early(&self, expected: &str, found: &str) -> ParseError {
        match self.last_data_line {
            0 => ParseError::new(Empty, format!("the input is empty: expected {expected}")),
            last => {
                let message = format!("the data ends too soon: expected {expected}, found {found}");
                ParseError::new(MissingRows, message).on_line(last + 1)
            }
        }
    }
}

fn trailing_text(line: &Line) -> ParseError {
    let text = line.text.trim_start();
    let column = line.text.chars().count() - text.chars().count() + 1;
    let message =
        format!("text after the grid: expected the end of the input, found {}", quoted(text));
    ParseError::new(TrailingText, message).at(line.number, column)
}

/// `model` is the line that set the width, where no header did.
fn misfit(
    line: &Line,
    found: usize,
    cols: usize,
    swapped: bool,
    model: Option<usize>,
) -> ParseError {
    let error = if swapped {
        let message = format!(
            "expected {found} rows of {cols} cells, found {cols} rows of {found}; the header's sides look swapped"
        );
        ParseError::new(SidesSwapped, message)
    } else {
        let origin = model.map_or_else(String::new, |first| format!(" as on line {first}"));
        let fault = if found < cols { "short" } else { "long" };
        ParseError::new(
            WrongLength,
            format!("{fault} row: expected {}{origin}, found {found}", counted(cols, "cell")),
        )
    };
    error.on_line(line.number)
}
