//! Finding numbers with a thousands separator, such as `1 200`, which would be read as two cells.

use std::str::FromStr;

use super::error::{ParseError, ParseErrorKind, quoted};
use super::fields::QUOTES;
use super::lines::Line;

/// A space and a no-break space. They also separate cells.
const SPACES: [char; 2] = [' ', '\u{A0}'];
/// A narrow no-break space, a thin space and two apostrophes.
const OTHER_MARKS: [char; 4] = ['\u{202F}', '\u{2009}', '\'', '’'];

/// Refuses a line in which some mark is used only between groups of three digits. A space counts as
/// such a mark only if something else separates the cells, so `1 200 1 300` is four numbers.
pub(super) fn check<T: FromStr>(line: &Line) -> Result<(), ParseError> {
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

/// Whether `cell` is one to three digits and then groups of three, with an optional sign and fraction.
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
