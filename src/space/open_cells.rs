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
/// In the table of indices, this marks a closed position.
const CLOSED: u32 = u32::MAX;

pub(crate) struct OpenCells {
    /// The bits after the last position are 0.
    words: Vec<u64>,
    count: usize,
    /// These or the ranks are made on first use, since many algorithms need only the bits.
    tables: OnceLock<Tables>,
    /// For each word, the open cells before it.
    ranks: OnceLock<Vec<u32>>,
}

struct Tables {
    index_by_flat: Vec<u32>,
    flat_by_index: Vec<u32>,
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
        Self { words, count, tables: OnceLock::new(), ranks: OnceLock::new() }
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
        let Some(tables) = self.tables() else { return self.rank(flat) };
        let index = *tables.index_by_flat.get(flat)?;
        (index != CLOSED).then_some(index as usize)
    }

    #[inline]
    pub fn flat_of(&self, index: usize) -> usize {
        self.tables()
            .map_or_else(|| self.select(index), |tables| tables.flat_by_index[index] as usize)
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
    fn tables(&self) -> Option<&Tables> {
        self.tables.get().or_else(|| self.new_tables())
    }

    /// This and the ranks are kept out of line, so that the common case is small enough to be
    /// inlined.
    #[cold]
    fn new_tables(&self) -> Option<&Tables> {
        let tables = || {
            let mut index_by_flat = vec![CLOSED; 64 * self.words.len()];
            let mut flat_by_index = Vec::with_capacity(self.count);
            ones(self.words.iter().copied()).for_each(|flat| {
                index_by_flat[flat] = to_u32(flat_by_index.len());
                flat_by_index.push(to_u32(flat));
            });
            Tables { index_by_flat, flat_by_index }
        };
        self.has_tables().then(|| self.tables.get_or_init(tables))
    }

    fn ranks(&self) -> &[u32] {
        let mut before = 0;
        let rank = |word: &u64| {
            before += word.count_ones();
            before - word.count_ones()
        };
        self.ranks.get_or_init(|| self.words.iter().map(rank).collect())
    }

    #[cold]
    fn rank(&self, flat: usize) -> Option<usize> {
        let before = self.words[flat / 64] & ((1 << (flat % 64)) - 1);
        self.contains(flat).then(|| (self.ranks()[flat / 64] + before.count_ones()) as usize)
    }

    fn select(&self, index: usize) -> usize {
        let ranks = self.ranks();
        let word = ranks.partition_point(|&before| before as usize <= index) - 1;
        let bit = set_bits(self.words[word]).nth(index - ranks[word] as usize);
        64 * word + bit.expect("an index is below the count")
    }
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
            for (index, flat) in (0..positions).filter(is_open).enumerate() {
                assert_eq!([open.index_of(flat), open.rank(flat)], [Some(index); 2]);
                assert_eq!([open.flat_of(index), open.select(index)], [flat; 2]);
            }
            let mut closed = (0..positions).filter(|flat| !is_open(flat));
            assert!(closed.all(|flat| open.index_of(flat).or(open.rank(flat)).is_none()));
        }
    }
}
