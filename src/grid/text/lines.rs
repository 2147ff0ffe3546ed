//! Turning bytes into numbered lines, with any line ending and room to look ahead.

use std::collections::VecDeque;
use std::io::{self, BufReader, Bytes, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::error::{ParseError, ParseErrorKind};

const LINE_ENDS: [&str; 5] = ["\n", "\r", "\u{85}", "\u{2028}", "\u{2029}"];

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
    utf8: Bytes<BufReader<DecodeReaderBytes<Fused<R>, Vec<u8>>>>,
    after_carriage_return: bool,
    count: usize,
    ahead: VecDeque<Result<Line, ParseError>>,
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Self {
        // UTF-8 passes through untouched, so that a bad byte can be named.
        let decoded = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(Fused { source, has_ended: false });
        Self {
            utf8: BufReader::new(decoded).bytes(),
            after_carriage_return: false,
            count: 0,
            ahead: VecDeque::new(),
        }
    }

    pub fn put_back(&mut self, line: Line) {
        self.ahead.push_front(Ok(line));
    }

    /// Takes the next line. One of more than `longest` bytes is an error.
    pub fn next(&mut self, longest: usize) -> Result<Option<Line>, ParseError> {
        self.ahead.pop_front().map_or_else(|| self.read(longest), |line| line.map(Some))
    }

    /// Finds the next line that is `wanted`, without taking it or any line before it.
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
            // A run of empty lines means the same as one, so only one is stored.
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

    fn read(&mut self, longest: usize) -> Result<Option<Line>, ParseError> {
        let number = self.count + 1;
        let mut bytes = Vec::new();
        let column_after = |bytes: &[u8]| String::from_utf8_lossy(bytes).chars().count() + 1;
        let mut is_whole = false;
        // A NUL ends the line at once, because no text holds one.
        while !is_whole && bytes.len() <= longest && bytes.last() != Some(&0) {
            let byte = self.utf8.next().transpose().map_err(|error| {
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
            let byte = bytes[at];
            let cause = if byte == 0 { ", as in UTF-16 without a byte-order mark" } else { "" };
            let message =
                format!("expected UTF-8 or UTF-16 text, found the byte {byte:#04x}{cause}");
            ParseError::new(ParseErrorKind::Encoding, message)
                .with_advice("save the file as UTF-8")
                .at(number, column_after(&bytes[..at]))
        };
        let text = String::from_utf8(bytes)
            .map_err(|error| bad_byte(error.as_bytes(), error.utf8_error().valid_up_to()))?;
        if !is_whole {
            return Err(bad_byte(text.as_bytes(), text.len() - 1));
        }
        Ok(Some(Line { number, text }))
    }
}
