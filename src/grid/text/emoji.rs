//! Variation selectors and the keycap mark. These characters only change how the emoji before them
//! is drawn, so they do not count as cells.

const TEXT_STYLE: char = '\u{FE0E}';
const EMOJI_STYLE: char = '\u{FE0F}';
const KEYCAP: char = '\u{20E3}';

/// The blocks that hold every character with an emoji style, after Unicode's
/// `emoji-variation-sequences.txt`. The bases of keycaps stand apart, as they are ASCII.
fn is_pictograph(character: char) -> bool {
    matches!(
        character,
        '©' | '®' | '\u{203C}'..='\u{2B55}' | '〰' | '〽' | '㊗' | '㊙' | '\u{1F000}'..='\u{1FAFF}'
    )
}

/// Whether `character`, which starts at byte `at` of `text`, is such a mark.
#[inline]
pub(super) fn is_style_mark(text: &str, at: usize, character: char) -> bool {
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
