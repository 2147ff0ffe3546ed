//! Which positions of a board are open, at one bit each, and the numbering of those.
//!
//! A position is *flat*: its row times the columns, plus its column. An open cell's index is the
//! number of open cells before it.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use crate::util::{pack_flags, set_bits, to_u32};

/// Larger boards look indices up by rank and select, which is slower than tables but takes half a
/// bit a position.
const MOST_POSITIONS_IN_TABLES: usize = 1 << 24;
/// In the table of indices.
const CLOSED: u32 = u32::MAX;

pub(crate) struct OpenCells {
    /// The bits after the last position are 0.
    words: Vec<u64>,
    count: usize,
    /// Made on first use, since many algorithms need only the bits.
    numbering: OnceLock<Numbering>,
}

enum Numbering {
    Tables {
        index_by_flat: Vec<u32>,
        flat_by_index: Vec<u32>,
    },
    /// For each word, the open cells before it.
    Ranks(Vec<u32>),
}

impl OpenCells {
    /// Asks `fill` for the flags of 64 positions at a time, in order. It gets the first of them,
    /// and sets a flag to 1 for an open cell.
    pub fn from_flags(positions: usize, mut fill: impl FnMut(usize, &mut [u8])) -> Self {
        let word = |first: usize| {
            let mut flags = [0; 64];
            fill(first, &mut flags[..(positions - first).min(64)]);
            pack_flags(&flags, 0)
        };
        Self::from_words((0..positions).step_by(64).map(word).collect())
    }

    #[cfg(feature = "serde")]
    pub fn all_but(positions: usize, closed: impl Iterator<Item = usize>) -> Self {
        let mut words = vec![u64::MAX; positions.div_ceil(64)];
        for flat in closed.chain(positions..64 * words.len()) {
            words[flat / 64] &= !(1 << (flat % 64));
        }
        Self::from_words(words)
    }

    fn from_words(words: Vec<u64>) -> Self {
        let count = words.iter().map(|word| word.count_ones() as usize).sum();
        Self { words, count, numbering: OnceLock::new() }
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn contains(&self, flat: usize) -> bool {
        self.words[flat / 64] >> (flat % 64) & 1 == 1
    }

    /// The bits of the 64 positions from `flat` on.
    #[inline]
    pub fn bits_from(&self, flat: usize) -> u64 {
        let next = self.words.get(flat / 64 + 1).copied().unwrap_or(0);
        self.words[flat / 64] >> (flat % 64) | next << 1 << (63 - flat % 64)
    }

    /// The closed positions in order, followed by those that fill up the last word.
    pub fn closed(&self) -> impl Iterator<Item = usize> {
        ones(self.words.iter().map(|word| !word))
    }

    #[inline]
    pub fn index_of(&self, flat: usize) -> Option<usize> {
        match self.numbering.get() {
            Some(Numbering::Tables { index_by_flat, .. }) => index_in(index_by_flat, flat),
            _ => self.index_without_table(flat),
        }
    }

    /// It is kept out of line, so that the common case is small enough to be inlined.
    #[cold]
    fn index_without_table(&self, flat: usize) -> Option<usize> {
        self.numbering().index_of(flat, &self.words)
    }

    #[inline]
    pub fn flat_of(&self, index: usize) -> usize {
        self.numbering().flat_of(index, &self.words)
    }

    /// What the numbering takes once it is made.
    pub fn numbering_bytes(&self) -> usize {
        let entries =
            if self.has_tables() { 64 * self.words.len() + self.count } else { self.words.len() };
        entries * size_of::<u32>()
    }

    fn has_tables(&self) -> bool {
        64 * self.words.len() <= MOST_POSITIONS_IN_TABLES
    }

    #[inline]
    fn numbering(&self) -> &Numbering {
        self.numbering.get_or_init(|| if self.has_tables() { self.tables() } else { self.ranks() })
    }

    fn tables(&self) -> Numbering {
        let mut index_by_flat = vec![CLOSED; 64 * self.words.len()];
        let mut flat_by_index = Vec::with_capacity(self.count);
        ones(self.words.iter().copied()).for_each(|flat| {
            index_by_flat[flat] = to_u32(flat_by_index.len());
            flat_by_index.push(to_u32(flat));
        });
        Numbering::Tables { index_by_flat, flat_by_index }
    }

    fn ranks(&self) -> Numbering {
        let mut before = 0;
        let rank = |word: &u64| {
            before += word.count_ones();
            before - word.count_ones()
        };
        Numbering::Ranks(self.words.iter().map(rank).collect())
    }
}

impl Numbering {
    fn index_of(&self, flat: usize, words: &[u64]) -> Option<usize> {
        match self {
            Self::Tables { index_by_flat, .. } => index_in(index_by_flat, flat),
            Self::Ranks(ranks) => {
                let word = words[flat / 64];
                let bit = 1 << (flat % 64);
                (word & bit != 0)
                    .then(|| (ranks[flat / 64] + (word & (bit - 1)).count_ones()) as usize)
            }
        }
    }

    #[inline]
    fn flat_of(&self, index: usize, words: &[u64]) -> usize {
        match self {
            Self::Tables { flat_by_index, .. } => flat_by_index[index] as usize,
            Self::Ranks(ranks) => select(ranks, words, index),
        }
    }
}

#[inline]
fn index_in(index_by_flat: &[u32], flat: usize) -> Option<usize> {
    let index = *index_by_flat.get(flat)?;
    (index != CLOSED).then_some(index as usize)
}

fn select(ranks: &[u32], words: &[u64], index: usize) -> usize {
    let word = ranks.partition_point(|&before| before as usize <= index) - 1;
    let bit = set_bits(words[word]).nth(index - ranks[word] as usize);
    64 * word + bit.expect("an index is below the count")
}

fn ones(words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.enumerate().flat_map(|(word, bits)| set_bits(bits).map(move |bit| 64 * word + bit))
}

impl PartialEq for OpenCells {
    fn eq(&self, other: &Self) -> bool {
        self.words == other.words
    }
}

impl Eq for OpenCells {}

impl Hash for OpenCells {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.words.hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::splitmix64;

    #[test]
    fn both_numberings_count_the_open_cells_before_each() {
        for (positions, one_in) in [(1, 1), (64, 2), (65, 1), (1000, 2), (5000, 150)] {
            let is_open = |&flat: &usize| splitmix64(flat as u64).is_multiple_of(one_in);
            let open = OpenCells::from_flags(positions, |first, flags| {
                (first..).zip(flags).for_each(|(flat, flag)| *flag = is_open(&flat).into());
            });
            assert_eq!(open.count(), (0..positions).filter(is_open).count());
            for numbering in [open.tables(), open.ranks()] {
                for (index, flat) in (0..positions).filter(is_open).enumerate() {
                    assert_eq!(numbering.index_of(flat, &open.words), Some(index));
                    assert_eq!(numbering.flat_of(index, &open.words), flat);
                }
                let mut closed = (0..positions).filter(|flat| !is_open(flat));
                assert!(closed.all(|flat| numbering.index_of(flat, &open.words).is_none()));
            }
        }
    }
}
