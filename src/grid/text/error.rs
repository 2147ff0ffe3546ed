use std::fmt;

/// Why a text was refused, and where.
///
/// ```
/// use gridcomb::{ParseErrorKind, TextReader};
///
/// let error = TextReader::new("SY\nSX".as_bytes()).chars(None, "SY").unwrap_err();
/// assert_eq!(error.to_string(), "line 2, column 2: expected one of 'S', 'Y', found \"X\"");
/// assert_eq!(error.kind(), ParseErrorKind::BadValue);
/// assert_eq!((error.line(), error.column()), (Some(2), Some(2)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    kind: ParseErrorKind,
    line: Option<usize>,
    column: Option<usize>,
    message: String,
}

/// The cause of a [`ParseError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// The source could not be read.
    Io,
    /// The bytes are neither UTF-8, nor UTF-16 with a byte-order mark.
    Encoding,
    /// There is no data at all.
    Empty,
    /// A cell or a number is not valid.
    BadValue,
    /// A row or a header has too few or too many values.
    WrongLength,
    /// The text ends too soon.
    MissingRows,
    /// The grid has the stated shape turned on its side.
    SidesSwapped,
    /// There is text after the data.
    TrailingText,
    /// The grid is past [`TextReader::max_cells`](crate::TextReader::max_cells).
    TooLarge,
}

impl ParseError {
    pub(super) fn new(kind: ParseErrorKind, message: impl Into<String>) -> Self {
        Self { kind, line: None, column: None, message: message.into() }
    }

    pub(super) fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(super) fn at(self, line: usize, column: usize) -> Self {
        Self { column: Some(column), ..self.on_line(line) }
    }

    pub(super) fn with_advice(self, advice: &str) -> Self {
        Self { message: format!("{}; {advice}", self.message), ..self }
    }

    /// The cause.
    #[must_use]
    pub fn kind(&self) -> ParseErrorKind {
        self.kind
    }

    /// The line, from 1, counted in the text as given.
    #[must_use]
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The column, in characters from 1.
    #[must_use]
    pub fn column(&self) -> Option<usize> {
        self.column
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, self.column) {
            (Some(line), Some(column)) => write!(f, "line {line}, column {column}: ")?,
            (Some(line), None) => write!(f, "line {line}: ")?,
            (None, _) => {}
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for ParseError {}

/// Quotes a piece of the input for a message, cut short and with control characters escaped.
pub(super) fn quoted(text: &str) -> String {
    const LONGEST: usize = 24;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// Writes a count with its noun, as in "1 row" or "2 rows".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
