//! Cutting one line into fields. A character that can be a cell never separates or pads.

use itertools::Itertools;

use super::error::{ParseError, ParseErrorKind, quoted};
use super::lines::Line;

pub(super) const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];
pub(super) const EMPTY_CELL: &str = "expected a value, found an empty cell";

/// Which characters are cells.
#[derive(Clone, Copy, Debug)]
pub(super) enum Syntax<'a> {
    /// Every character is a cell.
    AnyChar,
    /// The listed characters are cells.
    Alphabet { letters: &'a str, ignore_case: bool },
    /// Cells are words, and not single characters.
    Tokens,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Content,
    Invisible,
    Blank,
    Delimiter,
    Quote,
}

/// The blanks before a cell, and the column where they start.
#[derive(Clone, Copy, Debug)]
pub(super) struct BlankRun {
    pub column: usize,
    pub blanks: usize,
}

impl<'a> Syntax<'a> {
    /// The syntax of a line that is taken as it stands, in which all that shows is content.
    pub const PROSE: Self = Self::Alphabet { letters: ",;\"'“”‘’", ignore_case: false };

    /// The characters that are cells, unless all are.
    pub fn letters(self) -> Option<&'a str> {
        match self {
            Self::AnyChar => None,
            Self::Alphabet { letters, .. } => Some(letters),
            Self::Tokens => Some(""),
        }
    }

    /// The cell that `typed` stands for. An exact match goes before one in the other case.
    #[inline]
    pub fn cell(self, typed: char) -> Option<char> {
        match self {
            Self::AnyChar => Some(typed),
            Self::Alphabet { letters, .. } if letters.chars().any(|letter| letter == typed) => {
                Some(typed)
            }
            Self::Alphabet { letters, ignore_case: true } if typed.is_alphabetic() => {
                letters.chars().find(|letter| letter.to_lowercase().eq(typed.to_lowercase()))
            }
            _ => None,
        }
    }

    #[inline]
    fn role(self, character: char) -> Role {
        let role = match character {
            ',' | ';' => Role::Delimiter,
            _ if QUOTES.contains(&character) => Role::Quote,
            // These are Ctrl-Z, the soft hyphen, zero-width characters, direction marks and a stray
            // byte-order mark.
            '\u{1A}'
            | '\u{AD}'
            | '\u{200B}'..='\u{200F}'
            | '\u{202A}'..='\u{202E}'
            | '\u{2060}'
            | '\u{FEFF}' => Role::Invisible,
            _ if character.is_whitespace() => Role::Blank,
            _ => return Role::Content,
        };
        if self.cell(character).is_some() { Role::Content } else { role }
    }

    fn is_filler(self, character: char) -> bool {
        self.role(character) != Role::Content
    }

    /// The line from its first cell to its last.
    pub fn trimmed(self, line: &Line) -> &str {
        line.text.trim_matches(|character| self.is_filler(character))
    }

    pub fn is_blank(self, line: &Line) -> bool {
        line.text.chars().all(|character| self.is_filler(character))
    }

    /// Whether tabs stand between the line's cells. Only then does a tab at either end make an
    /// empty cell.
    pub fn is_tabbed(self, line: &Line) -> bool {
        self.trimmed(line).contains('\t')
    }

    fn is_delimiter(self, character: char, tabbed: bool) -> bool {
        self.role(character) == Role::Delimiter || (tabbed && character == '\t')
    }

    /// Whether the line holds a delimiter or a quote.
    pub fn has_marks(self, line: &Line) -> bool {
        line.text.contains(|typed| matches!(self.role(typed), Role::Delimiter | Role::Quote))
    }

    /// Whether a `blank` line is a row of empty cells in a table that has this `row`, as `,,` and
    /// `""` are. Tabs may be mere indentation, so it takes as many as stand between the cells of
    /// the row.
    pub fn is_empty_row(self, blank: &Line, row: &Line) -> bool {
        let tabs = |text: &str| text.matches('\t').count();
        self.has_marks(blank) || (1..=tabs(&blank.text)).contains(&tabs(self.trimmed(row)))
    }

    /// The columns of the empty cells at the start of a line.
    pub fn empty_cells_before(self, line: &Line, tabbed: bool) -> impl Iterator<Item = usize> {
        let before = line.text.chars().take_while(move |&character| self.is_filler(character));
        before.positions(move |character| self.is_delimiter(character, tabbed)).map(|at| at + 1)
    }

    /// The columns of the empty cells at the end of a line.
    pub fn empty_cells_after(self, line: &Line, tabbed: bool) -> impl Iterator<Item = usize> {
        let filled = line.text.trim_end_matches(|character| self.is_filler(character));
        let first = filled.chars().count() + 2;
        let after = line.text[filled.len()..].chars();
        after
            .positions(move |character| self.is_delimiter(character, tabbed))
            .map(move |at| first + at)
    }

    /// The blanks that are skipped before each character cell. The list stops at a delimiter
    /// between cells, as blanks beside a delimiter cannot be meant as cells.
    pub fn blank_runs(self, line: &Line) -> Vec<BlankRun> {
        let mut runs = Vec::new();
        let mut run = BlankRun { column: 1, blanks: 0 };
        for (offset, character) in self.visible(&line.text) {
            match self.role(character) {
                Role::Content => {
                    runs.push(run);
                    run = BlankRun { column: offset + 2, blanks: 0 };
                }
                Role::Blank => run.blanks += 1,
                Role::Delimiter if !runs.is_empty() => break,
                _ => {}
            }
        }
        runs
    }

    /// Whether the line opens or closes a Markdown code block.
    pub fn is_fence(self, line: &Line) -> bool {
        let text = line.text.trim_start_matches(|character| self.is_filler(character));
        let is_fence_of = |mark: char, fence: &str| {
            let is_language = |rest: &str| rest.trim_end().chars().all(char::is_alphabetic);
            self.cell(mark).is_none()
                && text.starts_with(fence)
                && is_language(text.trim_start_matches(mark))
        };
        is_fence_of('`', "```") || is_fence_of('~', "~~~")
    }

    /// The runs of content, however they are set apart. They serve to judge a line, and not to read
    /// it.
    pub fn words(self, line: &Line) -> impl Iterator<Item = String> {
        let words = line.text.split(move |character| {
            !matches!(self.role(character), Role::Content | Role::Invisible)
        });
        words.map(move |word| self.visible_text(word)).filter(|word| !word.is_empty())
    }

    /// The characters of `text` that count, each with the number of characters before it.
    #[inline]
    pub fn visible(self, text: &str) -> impl Iterator<Item = (usize, char)> {
        // A token keeps its marks, as its type may want them.
        let is_mark =
            move |at, typed| !matches!(self, Self::Tokens) && is_style_mark(text, at, typed);
        text.char_indices()
            .enumerate()
            .filter(move |&(_, (at, typed))| {
                self.role(typed) != Role::Invisible && !is_mark(at, typed)
            })
            .map(|(offset, (_, typed))| (offset, typed))
    }

    pub fn visible_text(self, text: &str) -> String {
        self.visible(text).map(|(_, typed)| typed).collect()
    }

    /// Calls `field` with the column and the text of each field. One line keeps to one separator,
    /// so that `1,5;2,5` and `1,000 2,000` are refused instead of being read as four numbers. A
    /// token in quotes keeps the blanks within it.
    pub fn split(
        self,
        line: &Line,
        mut field: impl FnMut(usize, &str) -> Result<(), ParseError>,
    ) -> Result<(), ParseError> {
        let bad = |column, message: String| {
            ParseError::new(ParseErrorKind::BadValue, message).at(line.number, column)
        };
        let is_tokens = matches!(self, Self::Tokens);
        let mut gap = Gap::default();
        let mut open: Option<(usize, usize)> = None;
        let mut in_quotes = false;
        let ending = [(line.text.len(), Role::Blank, ' ')];
        let characters =
            line.text.char_indices().map(|(at, character)| (at, self.role(character), character));
        for ((at, role, character), column) in characters.chain(ending).zip(1..) {
            match role {
                Role::Delimiter if !in_quotes => gap.add(character, column),
                Role::Content | Role::Delimiter if open.is_none() => {
                    if is_tokens && gap.is_only_quotes() {
                        let message = format!(
                            "expected quotes only around whole values in {}",
                            quoted(&line.text)
                        );
                        return Err(bad(column, message));
                    }
                    gap.close().map_err(|(at, message)| bad(at.unwrap_or(column), message))?;
                    open = Some((at, column));
                    continue;
                }
                Role::Content | Role::Delimiter | Role::Invisible => continue,
                Role::Quote => in_quotes = !in_quotes,
                Role::Blank if in_quotes && is_tokens => continue,
                Role::Blank if character == '\t' => gap.add_tab(column),
                Role::Blank => gap.has_space = true,
            }
            if let Some((start, column)) = open.take() {
                let is_skipped =
                    |character| matches!(self.role(character), Role::Blank | Role::Invisible);
                field(column, line.text[start..at].trim_end_matches(is_skipped))?;
            }
        }
        if in_quotes {
            let message = format!("expected a closing quote in {}", quoted(&line.text));
            return Err(bad(line.text.chars().count() + 1, message));
        }
        Ok(())
    }
}

/// What stands between two fields.
#[derive(Default)]
struct Gap {
    follows_field: bool,
    delimiter: Option<char>,
    /// The column of a second delimiter, which leaves a cell empty.
    doubled_at: Option<usize>,
    /// Tabs count likewise, but only where no delimiter stands beside them.
    has_tab: bool,
    second_tab_at: Option<usize>,
    has_space: bool,
    /// The line's separator so far. A space stands for any blank but a tab.
    separator: Option<char>,
}

impl Gap {
    fn add(&mut self, delimiter: char, column: usize) {
        if self.delimiter.replace(delimiter).is_some() {
            self.doubled_at.get_or_insert(column);
        }
    }

    fn add_tab(&mut self, column: usize) {
        if std::mem::replace(&mut self.has_tab, true) {
            self.second_tab_at.get_or_insert(column);
        }
    }

    fn is_only_quotes(&self) -> bool {
        self.follows_field && self.delimiter.is_none() && !self.has_tab && !self.has_space
    }

    /// Ends the gap as a field starts. An error has a message, and a column if it is not the
    /// field's.
    fn close(&mut self) -> Result<(), (Option<usize>, String)> {
        let gap = std::mem::replace(
            self,
            Self { follows_field: true, separator: self.separator, ..Self::default() },
        );
        if !gap.follows_field {
            return Ok(());
        }
        let blank = if gap.has_tab { '\t' } else { ' ' };
        let (found, doubled_at) =
            gap.delimiter.map_or((blank, gap.second_tab_at), |found| (found, gap.doubled_at));
        if doubled_at.is_some() {
            return Err((doubled_at, EMPTY_CELL.into()));
        }
        let expected = *self.separator.get_or_insert(found);
        if expected == found || (expected.is_whitespace() && found.is_whitespace()) {
            return Ok(());
        }
        let [expected, found] = [expected, found].map(|separator| match separator {
            '\t' => "a tab".to_owned(),
            _ => format!("{separator:?}"),
        });
        Err((None, format!("expected values set apart by {expected}, found {found}")))
    }
}

/// Whether `character`, which starts at byte `at` of `text`, is a variation selector or the keycap
/// mark. These only change how the emoji before them is drawn, so they do not count as cells.
#[inline]
fn is_style_mark(text: &str, at: usize, character: char) -> bool {
    const TEXT_STYLE: char = '\u{FE0E}';
    const EMOJI_STYLE: char = '\u{FE0F}';
    const KEYCAP: char = '\u{20E3}';
    let ends_in_key = |text: &str| text.ends_with(|base| matches!(base, '0'..='9' | '#' | '*'));
    match character {
        TEXT_STYLE | EMOJI_STYLE if text[..at].ends_with(is_pictograph) => true,
        EMOJI_STYLE => {
            ends_in_key(&text[..at]) && text[at + character.len_utf8()..].starts_with(KEYCAP)
        }
        KEYCAP => text[..at].strip_suffix(EMOJI_STYLE).is_some_and(ends_in_key),
        _ => false,
    }
}

pub(super) fn without_style_marks(text: &str) -> impl Iterator<Item = char> {
    let kept = text.char_indices().filter(|&(at, character)| !is_style_mark(text, at, character));
    kept.map(|(_, character)| character)
}

/// Whether `character` is in the blocks that hold every character with an emoji style, after
/// Unicode's `emoji-variation-sequences.txt`. The bases of keycaps stand apart, as they are ASCII.
fn is_pictograph(character: char) -> bool {
    matches!(
        character,
        '©' | '®' | '\u{203C}'..='\u{2B55}' | '〰' | '〽' | '㊗' | '㊙' | '\u{1F000}'..='\u{1FAFF}'
    )
}
