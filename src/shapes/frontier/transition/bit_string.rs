//! Fields of fewer than 64 bits, one after another in the words of a state.
#![expect(clippy::cast_possible_truncation, reason = "it splits numbers into words")]

pub(crate) struct BitReader<'a> {
    words: std::slice::Iter<'a, u64>,
    buffer: u128,
    buffered: u32,
}

impl<'a> BitReader<'a> {
    #[inline]
    pub fn new(words: &'a [u64]) -> Self {
        Self { words: words.iter(), buffer: 0, buffered: 0 }
    }

    /// For fewer than 64 `bits`.
    #[inline]
    pub fn take(&mut self, bits: u32) -> u64 {
        if self.buffered < bits {
            self.buffer |=
                u128::from(self.words.next().copied().unwrap_or(0)) << (self.buffered % 64);
            self.buffered += 64;
        }
        let field = self.buffer as u64 & ((1 << bits) - 1);
        self.buffer >>= bits % 64;
        self.buffered -= bits;
        field
    }
}

pub(crate) struct BitWriter<'a> {
    words: std::slice::IterMut<'a, u64>,
    buffer: u64,
    buffered: u32,
}

impl<'a> BitWriter<'a> {
    #[inline]
    pub fn new(words: &'a mut [u64]) -> Self {
        Self { words: words.iter_mut(), buffer: 0, buffered: 0 }
    }

    /// `field` fits in `bits`, which are fewer than 64.
    #[inline]
    pub fn put(&mut self, field: u64, bits: u32) {
        self.buffer |= field << self.buffered;
        self.buffered += bits;
        if self.buffered >= 64 {
            *self.words.next().expect("a state has room for its fields") = self.buffer;
            self.buffered -= 64;
            self.buffer = field >> (bits - self.buffered);
        }
    }

    /// Fills the remaining words with zeros.
    #[inline]
    pub fn finish(mut self) {
        self.words.for_each(|word| *word = std::mem::take(&mut self.buffer));
    }
}
