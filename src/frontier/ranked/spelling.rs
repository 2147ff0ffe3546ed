//! The valid strings of one line, in lexicographic order. Any prefix thus has a block of ranks, within
//! which only the suffix counts.

use super::letters::{ALPHABET, EARLIER, HELD, LATER, Letter, Letters};
use super::lineup::Line;

/// All that the rest of a string needs to know of its start: the open pieces, and what the last letter says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Context(usize);

impl Context {
    const ENDINGS: usize = 3;

    pub fn depth(self) -> usize {
        self.0 / Self::ENDINGS
    }

    pub fn index(self) -> usize {
        self.0
    }

    fn then(self, letter: Letter, is_glued: bool) -> Option<Self> {
        let (is_held, has_earlier, has_later) =
            (letter & HELD != 0, letter & EARLIER != 0, letter & LATER != 0);
        let (was_held, went_on) =
            (!self.0.is_multiple_of(Self::ENDINGS), self.0 % Self::ENDINGS == 2);
        if is_glued && was_held && is_held && !(went_on && has_earlier) {
            return None;
        }
        let depth = self.depth().checked_sub(has_earlier.into())? + usize::from(has_later);
        Some(Self(Self::ENDINGS * depth + usize::from(is_held) + usize::from(has_later)))
    }
}

#[derive(Debug)]
pub(in crate::frontier) struct Spelling {
    line: Line,
    contexts: usize,
    /// For each place and context, the ways to finish.
    tails: Vec<u64>,
}

/// Part of a string, with what it adds to the rank and the context that it ends in.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stretch {
    pub letters: Letters,
    pub rank: u64,
    pub context: Context,
}

impl Spelling {
    pub(super) fn new(line: Line) -> Self {
        let contexts = Context::ENDINGS * (line.len / 2 + 1);
        let mut spelling = Self { line, contexts, tails: vec![0; contexts * (line.len + 1)] };
        spelling.tails[contexts * line.len..][..2].fill(1);
        for place in (0..line.len).rev() {
            for context in (0..contexts).map(Context) {
                let ways = spelling.choices(place, context).map(|(.., ways)| ways).sum();
                spelling.tails[contexts * place + context.0] = ways;
            }
        }
        spelling
    }

    /// The states of `line`, with the one of the sets that are complete.
    pub fn count(line: Line) -> f64 {
        crate::limits::float64(Self::new(line).strings() + 1)
    }

    /// About how many prefixes and suffixes so many `states` have.
    pub fn halves(states: f64) -> f64 {
        4.0 * states.sqrt() + 4.0
    }

    pub(super) fn strings(&self) -> u64 {
        self.tails[0]
    }

    pub(super) fn contexts(&self) -> usize {
        self.contexts
    }

    /// Each letter that can come at `place`, with the context after it and the ways to finish from there.
    #[inline]
    fn choices(
        &self,
        place: usize,
        context: Context,
    ) -> impl Iterator<Item = (Letter, Context, u64)> {
        let tails = &self.tails[self.contexts * (place + 1)..][..self.contexts];
        ALPHABET.into_iter().filter_map(move |letter| {
            let next = context.then(letter, self.line.glued >> place & 1 == 1)?;
            Some((letter, next, *tails.get(next.0).filter(|&&ways| ways > 0)?))
        })
    }

    /// `letters` from `start` on, if some string has them there in that `context`.
    pub(super) fn read(
        &self,
        letters: Letters,
        start: usize,
        mut context: Context,
    ) -> Option<Stretch> {
        let mut rank = 0;
        for (place, letter) in (start..).zip(letters.iter()) {
            context = self.choices(place, context).find_map(|(choice, next, ways)| {
                rank += if choice == letter { 0 } else { ways };
                (choice == letter).then_some(next)
            })?;
        }
        Some(Stretch { letters, rank, context })
    }

    /// All that can stand in `places` in that `context`, in order.
    pub(super) fn stretches(
        &self,
        places: std::ops::Range<usize>,
        context: Context,
    ) -> Vec<Stretch> {
        let mut stretches = vec![Stretch { context, ..Stretch::default() }];
        for place in places {
            let mut longer = Vec::with_capacity(3 * stretches.len());
            for Stretch { letters, mut rank, context } in stretches {
                for (letter, context, ways) in self.choices(place, context) {
                    longer.push(Stretch { letters: letters.then(letter), rank, context });
                    rank += ways;
                }
            }
            stretches = longer;
        }
        stretches
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(len: usize, glued: u32) -> Spelling {
        Spelling::new(Line { len, glued })
    }

    /// OEIS A001006 from its second term, and A007317 likewise.
    #[test]
    fn lines_have_their_published_counts() {
        assert!((0..9).map(|len| line(len, !1).strings()).eq([1, 2, 4, 9, 21, 51, 127, 323, 835]));
        assert!((0..7).map(|len| line(len, 0).strings()).eq([1, 2, 5, 15, 51, 188, 731]));
    }

    #[test]
    fn ranks_are_dense_and_the_sum_of_their_halves() {
        for glued in (0..1 << 7).step_by(2) {
            let spelling = line(7, glued);
            let strings = spelling.stretches(0..7, Context::default());
            assert!(strings.iter().map(|string| string.rank).eq(0..spelling.strings()));
            for string in strings {
                assert_eq!(Letters::of_labels(&string.letters.labels()), string.letters);
                let (prefix, suffix) = string.letters.split_at(3);
                let prefix = spelling.read(prefix, 0, Context::default()).unwrap();
                assert_eq!(
                    prefix.rank + spelling.read(suffix, 3, prefix.context).unwrap().rank,
                    string.rank
                );
            }
        }
    }

    #[test]
    fn neighbors_in_different_pieces_have_no_rank() {
        let apart = Letters::of_labels(&[1, 2]);
        assert!(line(2, 0b10).read(apart, 0, Context::default()).is_none());
        assert!(line(2, 0).read(apart, 0, Context::default()).is_some());
    }
}
