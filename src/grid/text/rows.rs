//! Reading the cells of one line, and saying what was expected in place of a bad one.

use std::ops::RangeInclusive;
use std::str::FromStr;

use itertools::Itertools;

use super::error::{ParseError, ParseErrorKind, quoted};
use super::fields::{QUOTES, Syntax};
use super::lines::Line;

pub(super) const WHOLE_NUMBER: &str = "a whole number";

/// A space and a no-break space can group thousands, but they also separate cells.
const SPACES: [char; 2] = [' ', '\u{A0}'];
/// A narrow no-break space, a thin space and two apostrophes can group thousands too.
const OTHER_MARKS: [char; 4] = ['\u{202F}', '\u{2009}', '\'', '’'];

/// Turns the text of one token into its value.
pub(super) type Parse<T> = fn(&str) -> Option<T>;

pub(super) fn as_typed<T: FromStr>(token: &str) -> Option<T> {
    token.parse().ok()
}

/// Tries a token as typed, and then in lower case, in upper case and with a capital first letter.
pub(super) fn in_any_case<T: FromStr>(token: &str) -> Option<T> {
    as_typed(token).or_else(|| {
        let (first, rest) = token.split_at(token.chars().next()?.len_utf8());
        let capitalized = first.to_uppercase() + &rest.to_lowercase();
        let cases = [token.to_lowercase(), token.to_uppercase(), capitalized];
        cases.iter().find_map(|token| as_typed(token))
    })
}

pub(super) const DIGITS: &str = "0123456789";

/// Appends the line's characters to `cells`. If the line `is_row`, they are either all packed or
/// all set apart: `1 12 1` is a typo, not four cells.
pub(super) fn read_chars(
    line: &Line,
    syntax: Syntax<'_>,
    is_row: bool,
    cells: &mut Vec<char>,
) -> Result<(), ParseError> {
    let bad = |column, found: &str| {
        let letters = syntax.letters().unwrap_or_default();
        let expected = letters.chars().unique().map(|letter| format!("{letter:?}")).join(", ");
        let expected =
            if letters == DIGITS { "a digit".into() } else { format!("one of {expected}") };
        bad_value(line, column, &expected, found)
    };
    let mut packed: Option<(usize, String)> = None;
    let mut fields = 0;
    syntax.split(line, |column, field| {
        fields += 1;
        if syntax.visible(field).nth(1).is_some() {
            packed.get_or_insert_with(|| (column, field.to_owned()));
        }
        if let Some((column, field)) = packed.as_ref().filter(|_| is_row && fields > 1) {
            return Err(bad(*column, field));
        }
        for (offset, typed) in syntax.visible(field) {
            cells.push(syntax.cell(typed).ok_or_else(|| bad(column + offset, &typed.to_string()))?);
        }
        Ok(())
    })
}

/// Appends the line's tokens to `cells`. `width` is their number, if it was stated. `expected` says
/// what should stand in place of a token that does not parse.
pub(super) fn read_tokens<T: FromStr>(
    line: &Line,
    parse: Parse<T>,
    width: Option<usize>,
    expected: fn(&str) -> String,
    cells: &mut Vec<T>,
) -> Result<(), ParseError> {
    let before = cells.len();
    let result = parse_tokens(line, parse, width, expected, cells);
    // A line that has the stated width has no number that was cut in two.
    if result.is_err() || width != Some(cells.len() - before) {
        check_thousands::<T>(line)?;
    }
    result
}

fn parse_tokens<T>(
    line: &Line,
    parse: Parse<T>,
    width: Option<usize>,
    expected: fn(&str) -> String,
    cells: &mut Vec<T>,
) -> Result<(), ParseError> {
    Syntax::Tokens.split(line, |column, field| {
        let parsed = if field.bytes().all(|byte| byte.is_ascii_graphic()) {
            parse(field)
        } else {
            parse(&Syntax::Tokens.visible_text(field))
        };
        let must_split = parsed.is_none() || width.is_some_and(|width| width > 1);
        if must_split && is_quoted_row(line, field) {
            let unquoted = Line { number: line.number, text: line.text.replace(QUOTES, " ") };
            return parse_tokens(&unquoted, parse, width, expected, cells);
        }
        cells.push(parsed.ok_or_else(|| bad_value(line, column, &expected(field), field))?);
        Ok(())
    })
}

/// Whether `field` is a whole row in one pair of quotes, as a spreadsheet saves a row pasted into
/// one cell.
fn is_quoted_row(line: &Line, field: &str) -> bool {
    field.contains(char::is_whitespace)
        && !field.contains([',', ';'])
        && field == Syntax::Tokens.trimmed(line)
}

fn bad_value(line: &Line, column: usize, expected: &str, found: &str) -> ParseError {
    let message = format!("expected {expected}, found {}", quoted(found));
    ParseError::new(ParseErrorKind::BadValue, message).at(line.number, column)
}

/// Says in plain words what was expected in place of `found`, which `T` has refused.
///
/// A type's name means nothing to the person who typed the input, and `FromStr` promises no
/// message. So the description comes from parsing a few samples, which also works for a user's own
/// type.
pub(super) fn describe<T: FromStr>(found: &str) -> String {
    let accepts = |sample: &str| sample.parse::<T>().is_ok();
    let takes_numbers = accepts("10") && !accepts("x");
    if takes_numbers && accepts("0.5") {
        let is_number = found.parse::<f64>().is_ok();
        if is_number { "a number in the allowed range" } else { "a number" }.into()
    } else if takes_numbers {
        let digits = found.strip_prefix(['-', '+']).unwrap_or(found);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return WHOLE_NUMBER.into();
        }
        match integer_range::<T>() {
            Some(range) => format!("{WHOLE_NUMBER} from {} to {}", range.start(), range.end()),
            None => format!("{WHOLE_NUMBER} in the allowed range"),
        }
    } else if accepts("true") && accepts("false") && !accepts("x") {
        "true or false".into()
    } else if accepts("x") && accepts("7") && !accepts("xx") && found.chars().count() > 1 {
        "a single character".into()
    } else {
        "a valid value".into()
    }
}

/// The range of `T`, if it is that of a built-in integer of up to 64 bits.
fn integer_range<T: FromStr>() -> Option<RangeInclusive<i128>> {
    let accepts = |number: i128| number.to_string().parse::<T>().is_ok();
    let signed_and_unsigned = |bits: u32| {
        let half = 1_i128 << (bits - 1);
        [-half..=half - 1, 0..=2 * half - 1]
    };
    [8, 16, 32, 64].into_iter().flat_map(signed_and_unsigned).find(|range| {
        let (&least, &most) = (range.start(), range.end());
        accepts(least) && accepts(most) && !accepts(least - 1) && !accepts(most + 1)
    })
}

/// Refuses a number with a thousands separator, such as `1 200`, which would be read as two cells.
///
/// The sign of one is a mark that the line uses only between groups of three digits. A space counts
/// as such a mark only if something else separates the cells, so `1 200 1 300` is four numbers.
fn check_thousands<T: FromStr>(line: &Line) -> Result<(), ParseError> {
    let mut marks = SPACES.into_iter().chain(OTHER_MARKS).filter(|&mark| line.text.contains(mark));
    let Some((at, number)) = marks.find_map(|mark| grouped_number::<T>(&line.text, mark)) else {
        return Ok(());
    };
    let message = format!(
        "{} could be one number with a thousands separator; remove it, or set all values apart in one way",
        quoted(number)
    );
    let column = line.text[..at].chars().count() + 1;
    Err(ParseError::new(ParseErrorKind::BadValue, message).at(line.number, column))
}

/// The first cell that holds `mark` and its byte offset, if all such cells are grouped numbers.
fn grouped_number<T: FromStr>(text: &str, mark: char) -> Option<(usize, &str)> {
    let separates = |typed| typed != mark && matches!(typed, '\t' | ',' | ';' | '"' | ' ');
    let is_filler = |typed: char| typed.is_whitespace() || QUOTES.contains(&typed);
    let only_spaces_separate = mark == ' ' && !text.contains(['\t', ',', ';']);
    let mut first = None;
    let mut cells = 0;
    let mut start = 0;
    for piece in text.split(separates) {
        let at = start + piece.len() - piece.trim_start_matches(is_filler).len();
        start += piece.len() + 1;
        let cell = piece.trim_matches(is_filler);
        cells += usize::from(!cell.is_empty());
        let is_quoted = text[..at].ends_with(QUOTES);
        // A type such as `String` takes a quoted cell whole.
        if !cell.contains(mark) || (is_quoted && cell.parse::<T>().is_ok()) {
            continue;
        }
        if !is_grouped(cell, mark) || (only_spaces_separate && !is_quoted) {
            return None;
        }
        first.get_or_insert((at, cell));
    }
    first.filter(|_| cells > 1 || !SPACES.contains(&mark))
}

/// Whether `cell` is one to three digits and then groups of three, with an optional sign and
/// fraction.
fn is_grouped(cell: &str, mark: char) -> bool {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = cell.strip_prefix(['-', '+', '−']).unwrap_or(cell);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let Some((head, groups)) = whole.split_once(mark) else { return false };
    (1..=3).contains(&head.len())
        && is_digits(head)
        && !head.starts_with('0')
        && groups.split(mark).all(|group| group.len() == 3 && is_digits(group))
        && is_digits(fraction)
}
