//! A set of slots that stores only the words between its first and its last member.
//!
//! A Voronoi region lies in a band of rows, so the rest of the space then costs nothing.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub(crate) struct RangeBitSet {
    /// The index that the first of the `words` has in the whole set.
    pub first: usize,
    pub words: Vec<u64>,
}

impl RangeBitSet {
    pub fn trimmed(words: &[u64]) -> Self {
        let range = extent(words);
        Self { first: range.start, words: words[range].to_vec() }
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.first..self.first + self.words.len()
    }

    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.words.get(index.wrapping_sub(self.first)).copied().unwrap_or(0)
    }

    /// The words in `range`, which must be empty or lie within its own.
    #[inline]
    pub fn slice(&self, range: &Range<usize>) -> &[u64] {
        if range.is_empty() {
            &[]
        } else {
            &self.words[range.start - self.first..range.end - self.first]
        }
    }

    #[inline(always)]
    pub fn set_to_intersection(&mut self, a: &Self, b: &Self) {
        let range = overlap(&a.range(), &b.range());
        self.first = range.start;
        self.words.resize(range.len(), 0);
        for ((word, a), b) in self.words.iter_mut().zip(a.slice(&range)).zip(b.slice(&range)) {
            *word = a & b;
        }
    }

    /// Drops the empty words at both ends.
    pub fn trim(&mut self) {
        let range = extent(&self.words);
        self.first += range.start;
        self.words.truncate(range.end);
        self.words.drain(..range.start);
    }
}

#[inline]
pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}

fn extent(words: &[u64]) -> Range<usize> {
    let end = words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
    words[..end].iter().position(|&word| word != 0).unwrap_or(0)..end
}
