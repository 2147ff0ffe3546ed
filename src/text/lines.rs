//! From bytes to numbered lines, for UTF-8 and UTF-16 with any line ending.

use std::collections::VecDeque;
use std::io::{BufReader, Bytes, Read};

use super::{ParseError, ParseErrorKind};

#[derive(Clone, Debug)]
pub(super) struct Line {
    pub number: usize,
    pub text: String,
}

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Utf8,
    Utf16 { big_endian: bool },
}

#[derive(Debug)]
pub(super) struct Lines<R> {
    bytes: Bytes<BufReader<R>>,
    /// Bytes that were read to tell the encoding.
    sniffed: VecDeque<u8>,
    encoding: Option<Encoding>,
    after_carriage_return: bool,
    count: usize,
    put_back: VecDeque<Line>,
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Self {
        Self {
            bytes: BufReader::new(source).bytes(),
            sniffed: VecDeque::new(),
            encoding: None,
            after_carriage_return: false,
            count: 0,
            put_back: VecDeque::new(),
        }
    }

    pub fn put_back(&mut self, line: Line) {
        self.put_back.push_front(line);
    }

    /// The next line, unless it has more than `longest` bytes.
    pub fn next(&mut self, longest: usize) -> Result<Option<Line>, ParseError> {
        if let Some(line) = self.put_back.pop_front() {
            return Ok(Some(line));
        }
        let encoding = match self.encoding {
            Some(encoding) => encoding,
            None => self.sniff()?,
        };
        let (number, mut text) = (self.count + 1, String::new());
        loop {
            let next =
                self.char(encoding).map_err(|error| error.at(number, text.chars().count() + 1))?;
            let after_return =
                std::mem::replace(&mut self.after_carriage_return, next == Some('\r'));
            match next {
                None if text.is_empty() => return Ok(None),
                Some('\n') if after_return => {}
                None | Some('\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}') => break,
                Some(_) if text.len() >= longest => {
                    let message = format!(
                        "the line is past {longest} bytes, the most that the cell limit allows"
                    );
                    return Err(ParseError::new(ParseErrorKind::TooLarge, message).on_line(number));
                }
                Some(character) => text.push(character),
            }
        }
        self.count = number;
        Ok(Some(Line { number, text }))
    }

    /// Goes by the byte-order mark, or else by the zero half of an ASCII character in UTF-16.
    fn sniff(&mut self) -> Result<Encoding, ParseError> {
        let mut head = Vec::new();
        while let Some(byte) = self.byte()? {
            head.push(byte);
            if head.len() == 3 {
                break;
            }
        }
        let (encoding, mark) = match head[..] {
            [0xEF, 0xBB, 0xBF] => (Encoding::Utf8, 3),
            [0xFF, 0xFE, ..] => (Encoding::Utf16 { big_endian: false }, 2),
            [0xFE, 0xFF, ..] => (Encoding::Utf16 { big_endian: true }, 2),
            [1..0x80, 0, ..] => (Encoding::Utf16 { big_endian: false }, 0),
            [0, 1..0x80, ..] => (Encoding::Utf16 { big_endian: true }, 0),
            _ => (Encoding::Utf8, 0),
        };
        self.sniffed.extend(&head[mark..]);
        self.encoding = Some(encoding);
        Ok(encoding)
    }

    #[inline]
    fn char(&mut self, encoding: Encoding) -> Result<Option<char>, ParseError> {
        let Some(first) = self.byte()? else { return Ok(None) };
        let decoded = match encoding {
            Encoding::Utf8 if first.is_ascii() => Some(char::from(first)),
            Encoding::Utf8 => self.utf8_from(first)?,
            Encoding::Utf16 { big_endian } => self.utf16_from(first, big_endian)?,
        };
        // No text holds a NUL; binary files and UTF-32 do.
        match decoded {
            None | Some('\0') => Err(not_text(first)),
            character => Ok(character),
        }
    }

    fn utf8_from(&mut self, first: u8) -> Result<Option<char>, ParseError> {
        let mut bytes = [first, 0, 0, 0];
        let len = (first.leading_ones() as usize).min(bytes.len());
        for byte in &mut bytes[1..len] {
            *byte = self.byte()?.unwrap_or(0);
        }
        Ok(str::from_utf8(&bytes[..len]).ok().and_then(|text| text.chars().next()))
    }

    fn utf16_from(&mut self, first: u8, big_endian: bool) -> Result<Option<char>, ParseError> {
        let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let Some(second) = self.byte()? else { return Ok(None) };
        let lead = unit([first, second]);
        let trail = match lead {
            0xD800..0xDC00 => self.byte()?.zip(self.byte()?).map(|(low, high)| unit([low, high])),
            _ => None,
        };
        Ok(char::decode_utf16([lead].into_iter().chain(trail)).next().and_then(Result::ok))
    }

    #[inline]
    fn byte(&mut self) -> Result<Option<u8>, ParseError> {
        if let Some(byte) = self.sniffed.pop_front() {
            return Ok(Some(byte));
        }
        let failed =
            |error| ParseError::new(ParseErrorKind::Io, format!("cannot read the input: {error}"));
        self.bytes.next().transpose().map_err(failed)
    }
}

fn not_text(byte: u8) -> ParseError {
    let message = format!(
        "expected UTF-8 or UTF-16 text, found the byte {byte:#04x}; save the file as UTF-8"
    );
    ParseError::new(ParseErrorKind::Encoding, message)
}
