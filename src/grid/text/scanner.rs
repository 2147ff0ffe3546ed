//! Finding the data among the lines.

use std::io::Read;

use super::ParseErrorKind::{
    BadValue, Empty, MissingRows, SidesSwapped, TooLarge, TrailingText, WrongLength,
};
use super::error::{ParseError, counted, quoted};
use super::fields::Syntax;
use super::lines::{Line, Lines};
use super::shape::{Fill, RowStack};
use super::title::{self, RowEvidence, SuspectedLabels};
use crate::grid::container::Grid;

const DEFAULT_MAX_CELLS: usize = 1 << 26;
const MOST_TITLE_LINES: usize = 32;

type ReadRow<'a, T> = &'a dyn Fn(&Line, &mut Vec<T>) -> Result<(), ParseError>;

/// How one kind of data looks, and how a line of it is read.
pub(super) struct Format<'a, T> {
    pub syntax: Syntax<'a>,
    pub likeness: &'a dyn Fn(&Line) -> RowEvidence,
    pub read: ReadRow<'a, T>,
}

#[derive(Debug)]
pub(super) struct Scanner<R> {
    lines: Lines<R>,
    pub max_cells: usize,
    pub stops_at_blank_line: bool,
    pub ignores_line_ends: bool,
    pub fill: Option<char>,
    pub title: Vec<(usize, String)>,
    /// A line that would have been a title, but for fitting the grid as a row.
    doubtful_line: Option<usize>,
    pub last_data_line: usize,
    /// Of the blank lines just before the last line that was taken, the first that is most like a
    /// row.
    blank_above: Option<Line>,
    /// The alphabet of the last grid or line that was read, or `None` if every character was a
    /// cell. `finish` needs it, because a line of spaces or commas is not blank where those are
    /// cells.
    last_alphabet: Option<String>,
}

impl<R: Read> Scanner<R> {
    pub fn new(source: R) -> Self {
        Self {
            lines: Lines::new(source),
            max_cells: DEFAULT_MAX_CELLS,
            stops_at_blank_line: false,
            ignores_line_ends: false,
            fill: None,
            title: Vec::new(),
            doubtful_line: None,
            last_data_line: 0,
            blank_above: None,
            last_alphabet: Some(String::new()),
        }
    }

    /// Runs `read`, and adds to its error what is known of the line that it refuses.
    pub fn explained<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, ParseError>,
    ) -> Result<T, ParseError> {
        read(self).map_err(|error| match self.doubtful_line {
            Some(line) if error.line() == Some(line) => title::with_title_hint(error, line),
            _ => error,
        })
    }

    pub fn text_line(&mut self) -> Result<String, ParseError> {
        let Some(line) = self.filled_line(Syntax::PROSE)? else {
            return Err(self.ended_early("a line", "none"));
        };
        self.last_data_line = line.number;
        self.last_alphabet = Syntax::PROSE.letters().map(str::to_owned);
        Ok(line.text)
    }

    /// Reads one line, of `len` values if given.
    pub fn values<T>(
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
        fill: Fill<'_, T>,
    ) -> Result<Grid<T>, ParseError> {
        if let Some((rows, cols)) = shape {
            self.check_size(rows, cols)?;
            if rows == 0 || cols == 0 {
                return Ok(Grid { rows, cols, cells: Vec::new() });
            }
        }
        self.last_alphabet = format.syntax.letters().map(str::to_owned);
        if let Some((rows, cols)) = shape.filter(|_| self.ignores_line_ends) {
            return Ok(Grid { rows, cols, cells: self.cells(rows * cols, format)? });
        }
        let (rows, cols) = shape.unzip();
        let mut labels = self.skip_title(cols, format)?;
        let mut stack = RowStack::new(format.syntax, fill, cols);
        let mut row = Vec::new();
        while Some(stack.rows()) != rows {
            let Some(line) = self.row_line(format.syntax, stack.rows() > 0)? else { break };
            if let Err(error) = (format.read)(&line, &mut row) {
                let is_prose = shape.is_none()
                    && stack.rows() > 0
                    && !(format.likeness)(&line).could_be_row(stack.cols);
                return Err(if is_prose { trailing_text(&line) } else { error });
            }
            if shape.is_none() && stack.rows() > 0 {
                self.check_no_row_is_lost(&line, format.syntax)?;
            }
            if let Err(error) = stack.push(&line, &mut row) {
                let turned = shape.filter(|&(rows, cols)| {
                    (stack.rows(), row.len()) == (0, rows)
                        && self.rows_left(format.syntax, cols) == cols - 1
                });
                return Err(turned.map_or(error, |shape| sides_swapped(&line, shape)));
            }
            self.check_size(stack.rows(), stack.cols.unwrap_or(0))?;
            labels = labels.and_then(|labels| labels.after(&line, format.syntax));
        }
        labels.map_or(Ok(()), SuspectedLabels::check)?;
        match rows {
            Some(rows) if stack.rows() < rows => {
                Err(self.ended_early(&counted(rows, "row"), &stack.rows().to_string()))
            }
            None if stack.rows() == 0 => Err(self.ended_early("a grid", "none")),
            _ => Ok(stack.into_grid()),
        }
    }

    /// Refuses a row of empty cells just above `row`. To skip it would make the rows round it
    /// touch.
    fn check_no_row_is_lost(&self, row: &Line, syntax: Syntax<'_>) -> Result<(), ParseError> {
        match self.blank_above.as_ref().filter(|blank| syntax.is_empty_row(blank, row)) {
            Some(blank) => {
                Err(ParseError::new(BadValue, "expected values, found a row of empty cells")
                    .with_advice("fill it in, or remove the line if it is no row")
                    .at(blank.number, 1))
            }
            None => Ok(()),
        }
    }

    /// Reads `count` cells from as many whole lines as they take.
    fn cells<T>(&mut self, count: usize, format: &Format<'_, T>) -> Result<Vec<T>, ParseError> {
        self.skip_title(None, format)?;
        let mut cells = Vec::new();
        while cells.len() < count {
            let Some(line) = self.row_line(format.syntax, !cells.is_empty())? else {
                return Err(self.ended_early(&counted(count, "cell"), &cells.len().to_string()));
            };
            (format.read)(&line, &mut cells)?;
        }
        if cells.len() > count {
            let message = format!(
                "expected {} in all, found {} by the end of this line",
                counted(count, "cell"),
                cells.len()
            );
            return Err(ParseError::new(WrongLength, message).on_line(self.last_data_line));
        }
        Ok(cells)
    }

    /// Finds the next line that is neither blank nor a fence, without taking it.
    pub fn peek_text(&mut self) -> Result<Option<Line>, ParseError> {
        let syntax = self
            .last_alphabet
            .as_deref()
            .map_or(Syntax::AnyChar, |letters| Syntax::Alphabet { letters, ignore_case: false });
        let is_blank = self.blank_test(syntax);
        self.lines.peek(self.longest_line(), |line| !is_blank(line) && !syntax.is_fence(line))
    }

    pub fn finish(&mut self) -> Result<(), ParseError> {
        if let Some(line) = self.peek_text()? {
            return Err(trailing_text(&line));
        }
        self.lines.skip_peeked();
        Ok(())
    }

    /// Before the first data, passes an opening fence and any lines that cannot be data. Those
    /// lines may be the names of columns, so this also looks for row labels.
    fn skip_title<T>(
        &mut self,
        width: Option<usize>,
        format: &Format<'_, T>,
    ) -> Result<Option<SuspectedLabels>, ParseError> {
        if self.last_data_line > 0 {
            return Ok(None);
        }
        let mut ahead: Vec<(Line, RowEvidence)> = Vec::new();
        let mut data = None;
        while data.is_none() && ahead.len() <= MOST_TITLE_LINES {
            let Some(line) = self.filled_line(format.syntax)? else { break };
            if ahead.is_empty()
                && self.title.is_empty()
                && title::is_delimiter_hint(&line, format.syntax)
            {
                self.title.push((line.number, line.text));
            } else if !format.syntax.is_fence(&line) {
                let likeness = (format.likeness)(&line);
                data = likeness.mostly_valid.then_some(likeness);
                ahead.push((line, likeness));
            }
        }
        let mut labels = Ok(None);
        if let (Some(data), [above @ .., (row, _)]) = (data, &mut ahead[..]) {
            for (line, likeness) in &mut *above {
                let is_cell = |text: &str| {
                    (format.read)(&Line { text: text.into(), ..*line }, &mut Vec::new()).is_ok()
                };
                likeness.fits_any_width |=
                    title::has_missing_values(line, row, format.syntax, is_cell);
            }
            // A stated width that the row has says that its first column is data.
            if width.is_none() || data.width != width {
                let names = above.iter().filter(|(_, likeness)| !likeness.fits_any_width);
                labels = SuspectedLabels::find(names.map(|(line, _)| line), row, format.syntax);
            }
        }
        // With no data in sight nothing is a title, so the first line gets the blame.
        let is_data = |(_, likeness): &(Line, RowEvidence)| {
            data.is_none_or(|data| likeness.could_be_row(width.or(data.width)))
        };
        let title_lines = ahead.iter().position(is_data).unwrap_or(0);
        let first = ahead.get(title_lines).filter(|_| data.is_some());
        self.doubtful_line =
            first.filter(|(_, likeness)| !likeness.mostly_valid).map(|(line, _)| line.number);
        for (line, _) in ahead.drain(title_lines..).rev() {
            self.lines.put_back(line);
        }
        self.title.extend(ahead.into_iter().map(|(line, _)| (line.number, line.text)));
        labels
    }

    /// The most bytes in a line. It leaves room for quoted, delimited, multi-byte cells, and for a
    /// title however low the limit on cells.
    fn longest_line(&self) -> usize {
        self.max_cells.saturating_mul(8).max(1 << 16)
    }

    /// Returns the test for a blank line. Where rows are padded and a blank line ends a grid, a
    /// line of spaces is blank even if spaces are cells, because trailing spaces then carry no
    /// information.
    fn blank_test<'a>(&self, syntax: Syntax<'a>) -> impl Fn(&Line) -> bool + use<'a, R> {
        let ignores_blanks = self.stops_at_blank_line && self.fill.is_some();
        move |line| syntax.is_blank(line) || (ignores_blanks && line.text.trim().is_empty())
    }

    fn filled_line(&mut self, syntax: Syntax<'_>) -> Result<Option<Line>, ParseError> {
        let is_blank = self.blank_test(syntax);
        let likeness = |blank: &Line| (syntax.has_marks(blank), blank.text.matches('\t').count());
        self.blank_above = None;
        loop {
            match self.lines.next(self.longest_line())? {
                Some(line) if is_blank(&line) => {
                    if likeness(&line) > self.blank_above.as_ref().map_or((false, 0), likeness) {
                        self.blank_above = Some(line);
                    }
                }
                line => return Ok(line),
            }
        }
    }

    /// The next line of a grid, unless the grid ends here.
    fn row_line(
        &mut self,
        syntax: Syntax<'_>,
        has_started: bool,
    ) -> Result<Option<Line>, ParseError> {
        if self.stops_at_blank_line && has_started {
            let next = self.lines.peek(self.longest_line(), |_| true)?;
            if next.as_ref().is_none_or(self.blank_test(syntax)) {
                return Ok(None);
            }
        }
        self.data_line(syntax)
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

    /// Counts the rows after a grid's first, up to `most`.
    fn rows_left(&mut self, syntax: Syntax<'_>, most: usize) -> usize {
        std::iter::from_fn(|| self.row_line(syntax, true).ok().flatten()).take(most).count()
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

fn sides_swapped(line: &Line, (rows, cols): (usize, usize)) -> ParseError {
    let message = format!(
        "expected {rows} rows of {cols} cells, found {cols} rows of {rows}; the header's sides look swapped"
    );
    ParseError::new(SidesSwapped, message).on_line(line.number)
}
