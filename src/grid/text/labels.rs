//! Finding the row labels that pandas and R write before each row, which would be read as a column.
//!
//! ```text
//! ,a,b            "a" "b"            a b
//! 0,1200,1800     "1" 1200 1800      1 1200 1800
//! 1,2000,1300     "2" 2000 1300      2 2000 1300
//! ```
//!
//! There are three signs. Plain data can show any one of them by chance, so it takes two.
//! - A line above the data names every column but the first.
//! - The first column is marked: the cell above it is empty, or it alone is in quotes.
//! - The first column counts the rows, from 0 or from 1.

use super::error::{ParseError, ParseErrorKind};
use super::fields::Syntax;
use super::lines::Line;

pub(super) const ADVICE: &str = "if the table has labels, remove them (pandas: index=False, header=False; R: write.table with row.names=FALSE, col.names=FALSE)";

/// Follows the first column of a table that shows one sign of labels, to see whether it counts the rows.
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
        let delimiter = [';', ',', '\t']
            .into_iter()
            .find(|&mark| is_free(mark) && syntax.trimmed(row).contains(mark));
        if delimiter.is_none() && !is_free(' ') {
            return Ok(None);
        }
        let data = Layout::of(row, delimiter);
        let mut is_suspect = data.quotes_first_alone && is_free('"');
        for names in above.map(|line| Layout::of(line, delimiter)) {
            if names.cells + 1 != data.cells {
                continue;
            }
            if data.quotes_first_alone || names.margin == data.margin + 1 {
                return Err(labels_error(row.number));
            }
            // One word above two columns is far more often a title.
            is_suspect |= names.cells > 1;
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

/// A line as pandas and R would read it. Unlike a row of ours, a name may hold blanks without quotes.
struct Layout {
    /// The empty cells at the start.
    margin: usize,
    /// The cells that are not empty.
    cells: usize,
    quotes_first_alone: bool,
}

impl Layout {
    fn of(line: &Line, delimiter: Option<char>) -> Self {
        let mut in_quotes = false;
        let pieces = line.text.split(|typed: char| {
            in_quotes ^= typed == '"';
            !in_quotes && delimiter.map_or(typed.is_whitespace(), |mark| typed == mark)
        });
        let mut layout = Self { margin: 0, cells: 0, quotes_first_alone: false };
        let mut quotes_first = false;
        let mut quotes_another = false;
        for piece in pieces.map(str::trim) {
            if piece.trim_matches('"').is_empty() {
                layout.margin += usize::from(layout.cells == 0 && delimiter.is_some());
                continue;
            }
            let quotes = if layout.cells == 0 { &mut quotes_first } else { &mut quotes_another };
            *quotes |= piece.starts_with('"');
            layout.cells += 1;
        }
        layout.quotes_first_alone = layout.cells > 1 && quotes_first && !quotes_another;
        layout
    }
}

fn label(row: &Line, syntax: Syntax<'_>) -> Option<usize> {
    syntax.words(row).next()?.parse().ok()
}

fn labels_error(line: usize) -> ParseError {
    let message = "the first column looks like row labels, not data";
    ParseError::new(ParseErrorKind::BadValue, message).at(line, 1).with_advice(ADVICE)
}

/// Whether `names`, which was read as a row because its names parse, could head the labeled `row`.
pub(super) fn could_head(names: &Line, row: &Line, syntax: Syntax<'_>) -> bool {
    let is_quoted = |line: &Line| syntax.cell('"').is_none() && line.text.starts_with('"');
    (is_quoted(names) && is_quoted(row))
        || SuspectedLabels::find(std::iter::once(names), row, syntax).is_err()
}
