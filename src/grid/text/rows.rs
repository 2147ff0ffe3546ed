//! Reading the cells of one line.

use std::str::FromStr;

use itertools::Itertools;

use super::error::{ParseError, ParseErrorKind, quoted};
use super::fields::Syntax;
use super::lines::Line;

/// Appends the line's characters to `cells`. They are either all packed or all set apart: `1 12 1`
/// is a typo, not four cells.
pub(super) fn read_chars(
    line: &Line,
    syntax: Syntax<'_>,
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
        if let Some((column, field)) = packed.as_ref().filter(|_| fields > 1) {
            return Err(bad(*column, field));
        }
        for (offset, typed) in syntax.visible(field) {
            cells.push(syntax.cell(typed).ok_or_else(|| bad(column + offset, &typed.to_string()))?);
        }
        Ok(())
    })
}

/// Appends the line's tokens to `cells`.
pub(super) fn read_tokens<T: FromStr>(
    line: &Line,
    expected: &str,
    cells: &mut Vec<T>,
) -> Result<(), ParseError> {
    Syntax::Tokens.split(line, |column, field| {
        let parsed = if field.bytes().all(|byte| byte.is_ascii_graphic()) {
            field.parse()
        } else {
            Syntax::Tokens.visible_text(field).parse()
        };
        cells.push(parsed.map_err(|_| bad_value(line, column, expected, field))?);
        Ok(())
    })
}

pub(super) fn describe_type<T>() -> String {
    let name = std::any::type_name::<T>();
    let plain = if name.contains('<') { name } else { name.rsplit("::").next().unwrap_or(name) };
    format!("a value of type {plain}")
}

fn bad_value(line: &Line, column: usize, expected: &str, found: &str) -> ParseError {
    let message = format!("expected {expected}, found {}", quoted(found));
    ParseError::new(ParseErrorKind::BadValue, message).at(line.number, column)
}
