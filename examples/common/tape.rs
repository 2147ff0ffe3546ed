use std::io::{self, Read};

/// Keeps what is read from `source`, so that standard input too can be read a second time.
pub struct Tape<R> {
    pub source: R,
    pub recorded: Vec<u8>,
    /// A terminal that is read after its end waits for more input.
    pub has_ended: bool,
}

impl<R: Read> Tape<R> {
    /// All of the source again, from its start.
    pub fn replay(self) -> impl Read {
        let unread = if self.has_ended { 0 } else { u64::MAX };
        io::Cursor::new(self.recorded).chain(self.source.take(unread))
    }
}

impl<R: Read> Read for Tape<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.source.read(buffer)?;
        self.recorded.extend_from_slice(&buffer[..len]);
        self.has_ended |= len == 0 && !buffer.is_empty();
        Ok(len)
    }
}
