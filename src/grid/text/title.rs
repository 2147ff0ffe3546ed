//! Telling data from what stands round it: a title, the names of columns, and the labels of rows.
//!
//! In doubt a line is data, as a refusal is better than a lost row.

use std::str::FromStr;

use itertools::Itertools;

use super::error::{ParseError, ParseErrorKind};
use super::fields::Syntax;
use super::lines::Line;
use super::rows::{Parse, as_typed};

pub(super) const LABELS_ADVICE: &str = "if the table has labels, remove them (pandas: index=False, header=False; R: write.table with row.names=FALSE, col.names=FALSE)";

/// How R, pandas, databases, spreadsheets and people write a missing value, in lower case.
const MISSING: [&str; 12] =
    ["na", "<na>", "n/a", "n.a.", "nan", "null", "none", "#n/a", "#div/0!", "#value!", "-", "?"];

/// What a line would be, were it data.
#[derive(Clone, Copy, Debug)]
pub(super) struct RowEvidence {
    /// So much of it is valid that it is data, whatever its width.
    pub mostly_valid: bool,
    /// Its number of cells, if it is laid out as a row.
    pub width: Option<usize>,
    /// Padding or missing values would make it fit, so its width is no evidence against it.
    pub fits_any_width: bool,
}

impl RowEvidence {
    /// Whether the line might be a mistyped row of `width` cells.
    pub fn could_be_row(self, width: Option<usize>) -> bool {
        self.mostly_valid || self.fits_any_width || (self.width.is_some() && self.width == width)
    }
}

/// Judges a line as a row of characters. `longest_padded` is the most cells that a row may have, if
/// rows are padded.
pub(super) fn as_chars(
    line: &Line,
    syntax: Syntax<'_>,
    longest_padded: Option<usize>,
) -> RowEvidence {
    let mut words = 0;
    let mut characters = 0;
    let mut valid = 0;
    for word in syntax.words(line) {
        words += 1;
        characters += word.chars().count();
        valid += word.chars().filter(|&typed| syntax.cell(typed).is_some()).count();
    }
    let laid_out = words == 1 || words == characters;
    let fits = longest_padded.is_some_and(|longest| characters <= longest);
    RowEvidence {
        mostly_valid: 2 * valid >= characters,
        width: laid_out.then_some(characters),
        fits_any_width: fits && laid_out && !is_prose(line),
    }
}

pub(super) fn as_tokens<T: FromStr>(line: &Line, parse: Parse<T>, is_padded: bool) -> RowEvidence {
    let TokenCount { words, valid } = count_tokens(line, parse);
    // Numbers that are out of range for a type of numbers are bad data, not prose.
    let is_number = |word: String| {
        word.contains(char::is_numeric) && word.replace('−', "-").parse::<f64>().is_ok()
    };
    let holds_numbers = || Syntax::Tokens.words(line).all(is_number) && "10".parse::<T>().is_ok();
    RowEvidence {
        mostly_valid: 2 * valid >= words || holds_numbers(),
        width: Some(words),
        fits_any_width: is_padded && !is_prose(line),
    }
}

/// Whether `line` could be a row like `row` in which values are missing, as in `5,NA,NA,`.
///
/// It could if it holds only values and marks for missing ones. It also could if its empty cells
/// bring it to the width of the row, and it has a value, a mark or a repeat, as names would not.
pub(super) fn has_missing_values(
    line: &Line,
    row: &Line,
    syntax: Syntax<'_>,
    is_cell: impl Fn(&str) -> bool,
) -> bool {
    let delimiter = delimiter_of(row, syntax);
    let table = TableLine::of(line, delimiter);
    let is_mark = |cell: &&str| MISSING.contains(&cell.to_lowercase().as_str());
    let is_data = |cell: &&str| is_mark(cell) || is_cell(cell) || cell.parse::<f64>().is_ok();
    let fits = delimiter.is_some() && table.fields >= TableLine::of(row, delimiter).cells.len();
    (table.cells.iter().any(is_mark) && table.cells.iter().all(is_data))
        || (fits && (table.cells.iter().any(is_data) || !table.cells.iter().all_unique()))
}

/// Whether a line has several words, and two different letters side by side. So `Level 1` is prose,
/// and `oo oo` is not.
pub(super) fn is_prose(line: &Line) -> bool {
    let is_spelling = |(a, b): (char, char)| a != b && a.is_alphabetic() && b.is_alphabetic();
    line.text.trim().contains(char::is_whitespace)
        && line.text.chars().tuple_windows().any(is_spelling)
}

/// Whether a line is `sep=,` or the like, which tells Excel the delimiter.
pub(super) fn is_delimiter_hint(line: &Line, syntax: Syntax<'_>) -> bool {
    let text = Syntax::Tokens.trimmed(line);
    text.eq_ignore_ascii_case("sep=") && text.chars().any(|typed| syntax.cell(typed).is_none())
}

pub(super) fn with_title_hint(error: ParseError, line: usize) -> ParseError {
    error
        .with_advice(&format!("line {line} could be a title or a row: if it is a title, remove it"))
}

/// A header with a typo keeps half of its numbers, or at least has digits and no letters.
pub(super) fn as_header(line: &Line, numbers: usize) -> RowEvidence {
    let TokenCount { words, valid } = count_tokens(line, as_typed::<f64>);
    let digits_alone =
        line.text.contains(char::is_numeric) && !line.text.contains(char::is_alphabetic);
    let keeps_half = 2 * valid >= numbers.max(words);
    let all_mistyped = words == numbers
        && Syntax::Tokens.words(line).all(|word| numbers == 1 || word.contains(char::is_numeric));
    RowEvidence {
        mostly_valid: digits_alone || keeps_half || all_mistyped,
        width: None,
        fits_any_width: false,
    }
}

#[derive(Default)]
struct TokenCount {
    words: usize,
    /// The words that parse.
    valid: usize,
}

fn count_tokens<T>(line: &Line, parse: Parse<T>) -> TokenCount {
    let mut count = TokenCount::default();
    for word in Syntax::Tokens.words(line) {
        count.words += 1;
        count.valid += usize::from(parse(&word).is_some());
    }
    count
}

/// Looks for the row labels that pandas and R write, which would be read as a column.
///
/// ```text
/// ,a,b            "a" "b"            a b
/// 0,1200,1800     "1" 1200 1800      1 1200 1800
/// 1,2000,1300     "2" 2000 1300      2 2000 1300
/// ```
///
/// There are three signs. Plain data can show any one of them by chance, so it takes two.
/// - A line above the data names every column but the first.
/// - The first column is marked: the cell above it is empty, or it alone is in quotes.
/// - The first column counts the rows, from 0 or from 1.
///
/// This follows the first column of a table that shows one sign, to see whether it counts the rows.
pub(super) struct SuspectedLabels {
    first_line: usize,
    first_label: usize,
    rows: usize,
}

impl SuspectedLabels {
    /// Looks at the first `row` of data and the lines `above` it. Two signs are an error.
    pub fn find<'a>(
        above: impl Iterator<Item = &'a Line>,
        row: &Line,
        syntax: Syntax<'_>,
    ) -> Result<Option<Self>, ParseError> {
        let is_free = |mark: char| syntax.cell(mark).is_none();
        let delimiter = delimiter_of(row, syntax);
        if delimiter.is_none() && !is_free(' ') {
            return Ok(None);
        }
        let data = TableLine::of(row, delimiter);
        let mut is_suspect = data.quotes_first_alone && is_free('"');
        for names in above.map(|line| TableLine::of(line, delimiter)) {
            if names.cells.len() + 1 != data.cells.len() {
                continue;
            }
            if data.quotes_first_alone || names.margin == data.margin + 1 {
                return Err(labels_error(row.number));
            }
            // One word above two columns is far more often a title.
            is_suspect |= names.cells.len() > 1;
        }
        let first_label = label(row, syntax).filter(|&label| is_suspect && label <= 1);
        Ok(first_label.map(|first_label| Self { first_line: row.number, first_label, rows: 0 }))
    }

    /// Takes the next row, starting with the first. Gives `None` once the count is broken.
    pub fn after(self, row: &Line, syntax: Syntax<'_>) -> Option<Self> {
        let counts_on = label(row, syntax) == Some(self.first_label + self.rows);
        counts_on.then_some(Self { rows: self.rows + 1, ..self })
    }

    /// Gives the verdict after the last row. One row alone is no count.
    pub fn check(self) -> Result<(), ParseError> {
        if self.rows > 1 { Err(labels_error(self.first_line)) } else { Ok(()) }
    }
}

/// A line as pandas and R would read it. Unlike a row of ours, a name may hold blanks without
/// quotes.
struct TableLine<'a> {
    /// The number of cells, empty or not.
    fields: usize,
    /// The number of empty cells at the start.
    margin: usize,
    /// The cells that are not empty, without their quotes.
    cells: Vec<&'a str>,
    quotes_first_alone: bool,
}

impl<'a> TableLine<'a> {
    /// Cuts the line at the `delimiter`, or at blanks if there is none.
    fn of(line: &'a Line, delimiter: Option<char>) -> Self {
        let mut in_quotes = false;
        let pieces = line.text.split(|typed: char| {
            in_quotes ^= typed == '"';
            !in_quotes && delimiter.map_or(typed.is_whitespace(), |mark| typed == mark)
        });
        let pieces = pieces.map(str::trim).collect_vec();
        let is_filled = |piece: &&str| !piece.trim_matches('"').is_empty();
        let filled = pieces.iter().copied().filter(is_filled);
        let quoted = filled.clone().positions(|piece| piece.starts_with('"'));
        let cells = filled.map(|piece| piece.trim_matches('"')).collect_vec();
        Self {
            fields: pieces.len(),
            margin: delimiter.and(pieces.iter().position(is_filled)).unwrap_or(0),
            quotes_first_alone: cells.len() > 1 && quoted.eq([0]),
            cells,
        }
    }
}

fn delimiter_of(row: &Line, syntax: Syntax<'_>) -> Option<char> {
    let separates =
        |&mark: &char| syntax.cell(mark).is_none() && syntax.trimmed(row).contains(mark);
    [';', ',', '\t'].into_iter().find(separates)
}

fn label(row: &Line, syntax: Syntax<'_>) -> Option<usize> {
    syntax.words(row).next()?.parse().ok()
}

fn labels_error(line: usize) -> ParseError {
    let message = "the first column looks like row labels, not data";
    ParseError::new(ParseErrorKind::BadValue, message).at(line, 1).with_advice(LABELS_ADVICE)
}

/// Whether `names`, which was read as a row because its names parse, could head the labelled `row`.
pub(super) fn could_head(names: &Line, row: &Line, syntax: Syntax<'_>) -> bool {
    let is_quoted = |line: &Line| syntax.cell('"').is_none() && line.text.starts_with('"');
    (is_quoted(names) && is_quoted(row))
        || SuspectedLabels::find(std::iter::once(names), row, syntax).is_err()
}
