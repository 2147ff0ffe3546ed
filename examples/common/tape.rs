use std::io::{self, Read};

/// Keeps what is read from `source`, so that standard input too can be read a second time.
pub struct Tape<R> {
    pub source: R,
    pub recorded: Vec<u8>,
}

impl<R: Read> Read for Tape<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.source.read(buffer)?;
        self.recorded.extend_from_slice(&buffer[..len]);
        Ok(len)
    }
}
