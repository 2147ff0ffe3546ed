//! Telling prose from data. In doubt a line is data, as a refusal is better than a lost row.

use std::str::FromStr;

use itertools::Itertools;

use super::error::ParseError;
use super::fields::Syntax;
use super::lines::Line;

/// What a line would be, were it data.
#[derive(Clone, Copy, Debug)]
pub(super) struct RowEvidence {
    /// So much of it is valid that it is data, whatever its width.
    pub mostly_valid: bool,
    /// Its number of cells, if it is laid out as a row.
    pub width: Option<usize>,
    /// Padding would make it fit, so its width is no evidence against it.
    pub fits_padded: bool,
}

impl RowEvidence {
    /// Whether the line might be a mistyped row of `width` cells.
    pub fn could_be_row(self, width: Option<usize>) -> bool {
        self.mostly_valid || self.fits_padded || (self.width.is_some() && self.width == width)
    }
}

/// `longest_padded` is the most cells that a row may have, if rows are padded.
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
        fits_padded: fits && laid_out && !is_prose(line),
    }
}

pub(super) fn as_tokens<T: FromStr>(line: &Line) -> RowEvidence {
    let TokenCount { words, valid } = count_tokens::<T>(line);
    // Numbers that are out of range for a type of numbers are bad data, not prose.
    let is_number = |word: String| {
        word.contains(char::is_numeric) && word.replace('−', "-").parse::<f64>().is_ok()
    };
    let holds_numbers = || Syntax::Tokens.words(line).all(is_number) && "10".parse::<T>().is_ok();
    RowEvidence {
        mostly_valid: 2 * valid >= words || holds_numbers(),
        width: Some(words),
        fits_padded: false,
    }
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
    let TokenCount { words, valid } = count_tokens::<f64>(line);
    let digits_alone =
        line.text.contains(char::is_numeric) && !line.text.contains(char::is_alphabetic);
    let keeps_half = 2 * valid >= numbers.max(words);
    let all_mistyped = words == numbers
        && Syntax::Tokens.words(line).all(|word| numbers == 1 || word.contains(char::is_numeric));
    RowEvidence {
        mostly_valid: digits_alone || keeps_half || all_mistyped,
        width: None,
        fits_padded: false,
    }
}

#[derive(Default)]
struct TokenCount {
    words: usize,
    /// The words that parse.
    valid: usize,
}

fn count_tokens<T: FromStr>(line: &Line) -> TokenCount {
    let mut count = TokenCount::default();
    for word in Syntax::Tokens.words(line) {
        count.words += 1;
        count.valid += usize::from(word.parse::<T>().is_ok());
    }
    count
}
