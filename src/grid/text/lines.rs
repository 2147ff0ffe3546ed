//! From bytes to numbered lines, with any line ending and room to look ahead.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, BufReader, Bytes, Chain, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::error::{ParseError, ParseErrorKind};

const LINE_ENDS: [&str; 5] = ["\n", "\r", "\u{85}", "\u{2028}", "\u{2029}"];

type Decoded<R> = Bytes<BufReader<DecodeReaderBytes<Chain<Cursor<Vec<u8>>, Fused<R>>, Vec<u8>>>>;

#[derive(Clone, Debug)]
pub(super) struct Line {
    pub number: usize,
    pub text: String,
}

/// A source that is not read again after its end, because a terminal would wait for more input.
#[derive(Debug)]
struct Fused<R> {
    source: R,
    has_ended: bool,
}

impl<R: Read> Read for Fused<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_ended || buffer.is_empty() {
            return Ok(0);
        }
        let count = self.source.read(buffer)?;
        self.has_ended = count == 0;
        Ok(count)
    }
}

#[derive(Debug)]
pub(super) struct Lines<R> {
    /// The source waits here until the first read, so that making a reader never blocks.
    unopened: Option<Fused<R>>,
    utf8: Option<Decoded<R>>,
    is_utf16: bool,
    /// By line, the first column where UTF-16 decoded to U+FFFD, as a damaged character does.
    replaced: BTreeMap<usize, usize>,
    after_carriage_return: bool,
    count: usize,
    ahead: VecDeque<Result<Line, ParseError>>,
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Self {
        Self {
            unopened: Some(Fused { source, has_ended: false }),
            utf8: None,
            is_utf16: false,
            replaced: BTreeMap::new(),
            after_carriage_return: false,
            count: 0,
            ahead: VecDeque::new(),
        }
    }

    pub fn put_back(&mut self, line: Line) {
        self.ahead.push_front(Ok(line));
    }

    /// The next line, unless it has more than `longest` bytes.
    pub fn next(&mut self, longest: usize) -> Result<Option<Line>, ParseError> {
        self.ahead.pop_front().map_or_else(|| self.read(longest), |line| line.map(Some))
    }

    /// The first line to come that is `wanted`. It and those before it are still to come.
    pub fn peek(
        &mut self,
        longest: usize,
        wanted: impl Fn(&Line) -> bool,
    ) -> Result<Option<Line>, ParseError> {
        let ends_search = |line: &Result<Line, _>| line.as_ref().map_or(true, &wanted);
        let is_empty =
            |line: &Result<Line, _>| line.as_ref().is_ok_and(|line| line.text.is_empty());
        let mut found = self.ahead.iter().find(|line| ends_search(line)).cloned();
        while found.is_none() {
            let Some(line) = self.read(longest).transpose() else { break };
            found = ends_search(&line).then(|| line.clone());
            // One empty line does all that a run of them does.
            if !(is_empty(&line) && self.ahead.back().is_some_and(is_empty)) {
                self.ahead.push_back(line);
            }
        }
        found.transpose()
    }

    /// Drops the lines that `peek` has passed.
    pub fn skip_peeked(&mut self) {
        self.ahead.clear();
    }

    /// Blames the encoding, if `error` refuses a line that was damaged before it was decoded.
    pub fn explain(&self, error: ParseError) -> ParseError {
        match error.line().and_then(|line| self.replaced.get_key_value(&line)) {
            Some((&line, &column)) => not_text("a damaged character").at(line, column),
            None => error,
        }
    }

    fn read(&mut self, longest: usize) -> Result<Option<Line>, ParseError> {
        let number = self.count + 1;
        let mut bytes = Vec::new();
        let column_after = |bytes: &[u8]| String::from_utf8_lossy(bytes).chars().count() + 1;
        let mut is_whole = false;
        // No text holds a NUL; binary files and UTF-32 do.
        while !is_whole && bytes.len() <= longest && bytes.last() != Some(&0) {
            let byte = self.byte().map_err(|error| {
                ParseError::new(ParseErrorKind::Io, format!("cannot read the input: {error}"))
                    .at(number, column_after(&bytes))
            })?;
            match (std::mem::replace(&mut self.after_carriage_return, byte == Some(b'\r')), byte) {
                (_, None) if bytes.is_empty() => return Ok(None),
                (_, None) => is_whole = true,
                (true, Some(b'\n')) => {}
                (_, Some(byte @ b' '..=b'~')) => bytes.push(byte),
                (_, Some(byte)) => {
                    bytes.push(byte);
                    if let Some(end) = LINE_ENDS.iter().find(|end| bytes.ends_with(end.as_bytes()))
                    {
                        bytes.truncate(bytes.len() - end.len());
                        is_whole = true;
                    }
                }
            }
        }
        self.count += usize::from(is_whole);
        if bytes.len() > longest {
            let message =
                format!("the line is past {longest} bytes, the most that the cell limit allows");
            return Err(ParseError::new(ParseErrorKind::TooLarge, message).on_line(number));
        }
        let bad_byte = |bytes: &[u8], at: usize| {
            not_text(&format!("the byte {:#04x}", bytes[at])).at(number, column_after(&bytes[..at]))
        };
        let text = String::from_utf8(bytes)
            .map_err(|error| bad_byte(error.as_bytes(), error.utf8_error().valid_up_to()))?;
        if !is_whole {
            return Err(bad_byte(text.as_bytes(), text.len() - 1));
        }
        if self.is_utf16
            && let Some(at) = text.find(char::REPLACEMENT_CHARACTER)
        {
            self.replaced.insert(number, column_after(&text.as_bytes()[..at]));
        }
        Ok(Some(Line { number, text }))
    }

    #[inline]
    fn byte(&mut self) -> io::Result<Option<u8>> {
        if self.utf8.is_none() {
            self.open()?;
        }
        self.utf8.as_mut().and_then(Iterator::next).transpose()
    }

    /// UTF-8 passes through untouched, so that a bad byte can be named.
    #[cold]
    fn open(&mut self) -> io::Result<()> {
        let mut head = Vec::new();
        if let Some(source) = &mut self.unopened {
            source.take(2).read_to_end(&mut head)?;
        }
        // Without a mark, UTF-16 shows by the zero half of an ASCII first character.
        let utf16 = match head[..] {
            [0xFF, 0xFE] | [1..0x80, 0] => Some(UTF_16LE),
            [0xFE, 0xFF] | [0, 1..0x80] => Some(UTF_16BE),
            _ => None,
        };
        self.is_utf16 = utf16.is_some();
        self.utf8 = self.unopened.take().map(|source| {
            let decoded = DecodeReaderBytesBuilder::new()
                .encoding(utf16)
                .utf8_passthru(true)
                .strip_bom(!self.is_utf16)
                .build(Cursor::new(head).chain(source));
            BufReader::new(decoded).bytes()
        });
        Ok(())
    }
}

fn not_text(found: &str) -> ParseError {
    let message = format!("expected UTF-8 or UTF-16 text, found {found}; save the file as UTF-8");
    ParseError::new(ParseErrorKind::Encoding, message)
}
