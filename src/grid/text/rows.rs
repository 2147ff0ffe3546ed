//! Reading the cells of one line.

use std::str::FromStr;

use itertools::Itertools;

use super::error::{ParseError, ParseErrorKind, quoted};
use super::fields::{QUOTES, Syntax};
use super::lines::Line;
use super::thousands;

/// Appends the line's characters to `cells`. If the line `is_row`, they are either all packed or all
/// set apart: `1 12 1` is a typo, not four cells.
pub(super) fn read_chars(
    line: &Line,
    syntax: Syntax<'_>,
    is_row: bool,
    cells: &mut Vec<char>,
) -> Result<(), ParseError> {
    let bad = |column, found: &str| {
        let letters = syntax.letters().unwrap_or_default();
        let expected = letters.chars().unique().map(|letter| format!("{letter:?}")).join(", ");
        bad_value(line, column, &format!("one of {expected}"), found)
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
    width: Option<usize>,
    expected: fn(&str) -> String,
    cells: &mut Vec<T>,
) -> Result<(), ParseError> {
    let before = cells.len();
    let result = parse_tokens(line, width, expected, cells);
    // A line that has the stated width has no number that was cut in two.
    if result.is_err() || width != Some(cells.len() - before) {
        thousands::check::<T>(line)?;
    }
    result
}

fn parse_tokens<T: FromStr>(
    line: &Line,
    width: Option<usize>,
    expected: fn(&str) -> String,
    cells: &mut Vec<T>,
) -> Result<(), ParseError> {
    Syntax::Tokens.split(line, |column, field| {
        let parsed = if field.bytes().all(|byte| byte.is_ascii_graphic()) {
            field.parse()
        } else {
            Syntax::Tokens.visible_text(field).parse()
        };
        let must_split = parsed.is_err() || width.is_some_and(|width| width > 1);
        if must_split && is_quoted_row(line, field) {
            let unquoted = Line { number: line.number, text: line.text.replace(QUOTES, " ") };
            return parse_tokens(&unquoted, width, expected, cells);
        }
        cells.push(parsed.map_err(|_| bad_value(line, column, &expected(field), field))?);
        Ok(())
    })
}

/// Whether `field` is a whole row in one pair of quotes, as a spreadsheet saves a row pasted into one cell.
fn is_quoted_row(line: &Line, field: &str) -> bool {
    field.contains(char::is_whitespace)
        && !field.contains([',', ';'])
        && field == Syntax::Tokens.trimmed(line)
}

fn bad_value(line: &Line, column: usize, expected: &str, found: &str) -> ParseError {
    let message = format!("expected {expected}, found {}", quoted(found));
    ParseError::new(ParseErrorKind::BadValue, message).at(line.number, column)
}
