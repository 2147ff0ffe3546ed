//! Ranks the valid words of one frontier in lexicographic order, by counting the ways through an
//! automaton. All words with the same prefix have consecutive ranks, and the offset among them
//! depends only on the suffix.

use smallvec::SmallVec;

use super::planar::FrontierLine;
use crate::limits::MAX_WIDTH;
use crate::util::u64_to_f64;

/// All that the rest of a word needs to know of a prefix: the number of open pieces, and whether
/// the last letter is not held, held, or held by a piece that goes on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct AutomatonState(usize);

impl AutomatonState {
    const ENDINGS: usize = 3;

    pub fn depth(self) -> usize {
        self.0 / Self::ENDINGS
    }

    pub fn index(self) -> usize {
        self.0
    }

    fn then(self, letter: Letter, is_glued: bool) -> Option<Self> {
        let is_held = letter & IN_SET != 0;
        let has_earlier = letter & EARLIER != 0;
        let has_later = letter & LATER != 0;
        let was_held = !self.0.is_multiple_of(Self::ENDINGS);
        let went_on = self.0 % Self::ENDINGS == 2;
        if is_glued && was_held && is_held && !(went_on && has_earlier) {
            return None;
        }
        let depth = self.depth().checked_sub(has_earlier.into())? + usize::from(has_later);
        Some(Self(Self::ENDINGS * depth + usize::from(is_held) + usize::from(has_later)))
    }
}

#[derive(Debug)]
pub(crate) struct MotzkinRanker {
    line: FrontierLine,
    automaton_states: usize,
    /// The ways to finish the word from each place and automaton state.
    tails: Vec<u64>,
}

/// Part of a word, with what it adds to the rank and the automaton state in which it ends.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Subword {
    pub letters: MotzkinWord,
    pub rank: u64,
    pub state: AutomatonState,
}

impl MotzkinRanker {
    pub fn new(line: FrontierLine) -> Self {
        let automaton_states = AutomatonState::ENDINGS * (line.len / 2 + 1);
        let mut ranker =
            Self { line, automaton_states, tails: vec![0; automaton_states * (line.len + 1)] };
        ranker.tails[automaton_states * line.len..][..2].fill(1);
        for place in (0..line.len).rev() {
            for state in (0..automaton_states).map(AutomatonState) {
                let ways = ranker.choices(place, state).map(|(.., ways)| ways).sum();
                ranker.tails[automaton_states * place + state.0] = ways;
            }
        }
        ranker
    }

    /// The rows for `line`: one for each word, and one for the accepting state.
    pub fn count(line: FrontierLine) -> f64 {
        u64_to_f64(Self::new(line).word_count() + 1)
    }

    /// About how many prefixes and suffixes there are among this many `states`.
    pub fn halves(states: f64) -> f64 {
        4.0 * states.sqrt() + 4.0
    }

    pub fn word_count(&self) -> u64 {
        self.tails[0]
    }

    pub fn automaton_states(&self) -> usize {
        self.automaton_states
    }

    /// Each letter that can come at `place`, with the automaton state after it and the ways to
    /// finish from there.
    #[inline]
    fn choices(
        &self,
        place: usize,
        state: AutomatonState,
    ) -> impl Iterator<Item = (Letter, AutomatonState, u64)> {
        let tails = &self.tails[self.automaton_states * (place + 1)..][..self.automaton_states];
        ALPHABET.into_iter().filter_map(move |letter| {
            let next = state.then(letter, self.line.adjacent_to_previous >> place & 1 == 1)?;
            Some((letter, next, *tails.get(next.0).filter(|&&ways| ways > 0)?))
        })
    }

    /// Reads `letters` from the place `start` and from `state`. Returns `None` if no valid word has
    /// them there.
    pub fn read(
        &self,
        letters: MotzkinWord,
        start: usize,
        mut state: AutomatonState,
    ) -> Option<Subword> {
        let mut rank = 0;
        for (place, letter) in (start..).zip(letters.iter()) {
            state = self.choices(place, state).find_map(|(choice, next, ways)| {
                rank += if choice == letter { 0 } else { ways };
                (choice == letter).then_some(next)
            })?;
        }
        Some(Subword { letters, rank, state })
    }

    /// All subwords that can fill `places` from `state`, in order.
    pub fn subwords(&self, places: std::ops::Range<usize>, state: AutomatonState) -> Vec<Subword> {
        let mut subwords = vec![Subword { state, ..Subword::default() }];
        for place in places {
            let mut longer = Vec::with_capacity(3 * subwords.len());
            for Subword { letters, mut rank, state } in subwords {
                for (letter, state, ways) in self.choices(place, state) {
                    longer.push(Subword { letters: letters.then(letter), rank, state });
                    rank += ways;
                }
            }
            subwords = longer;
        }
        subwords
    }
}

type Letter = u8;

pub(super) const IN_SET: Letter = 1;
pub(super) const EARLIER: Letter = 2;
pub(super) const LATER: Letter = 4;
/// The letters are in order of rank, so that the empty frontier is row 0.
const ALPHABET: [Letter; 5] =
    [0, IN_SET, IN_SET | EARLIER, IN_SET | LATER, IN_SET | EARLIER | LATER];

const BITS: usize = 3;

/// A state as a word, with one letter for each place. A letter says whether the place is held, and
/// whether its piece has an earlier and a later place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct MotzkinWord {
    /// The first letter is in the lowest bits.
    bits: u128,
    pub len: usize,
}

/// Each place has 0 if it is not held, or else a number for its piece.
pub(crate) type PieceLabels = SmallVec<[u8; MAX_WIDTH + 1]>;

impl MotzkinWord {
    pub fn repeat(letter: Letter, len: usize) -> Self {
        (0..len).fold(Self::default(), |letters, _| letters.then(letter))
    }

    #[inline]
    pub fn then(self, letter: Letter) -> Self {
        self.join(Self { bits: letter.into(), len: 1 })
    }

    #[inline]
    pub fn join(self, rest: Self) -> Self {
        Self { bits: self.bits | rest.bits << (BITS * self.len), len: self.len + rest.len }
    }

    #[inline]
    pub fn split_at(self, len: usize) -> (Self, Self) {
        let rest = Self { bits: self.bits >> (BITS * len), len: self.len - len };
        (Self { bits: self.bits ^ rest.bits << (BITS * len), len }, rest)
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Letter> {
        (0..self.len).scan(self.bits, |bits, _| {
            let letter = bits.to_le_bytes()[0] % (1 << BITS);
            *bits >>= BITS;
            Some(letter)
        })
    }

    /// Gives the letter at `place` the `flag` as `model` has it.
    #[inline]
    pub fn copy_flag(&mut self, place: usize, flag: Letter, model: Letter) {
        self.bits = self.bits & !(u128::from(flag) << (BITS * place))
            | u128::from(flag & model) << (BITS * place);
    }

    /// The pieces of a word whose brackets match.
    pub fn labels(self) -> PieceLabels {
        let mut labels = PieceLabels::new();
        let mut open = PieceLabels::new();
        let mut pieces = 0;
        for letter in self.iter() {
            pieces += u8::from(letter & (IN_SET | EARLIER) == IN_SET);
            let label = if letter & EARLIER == 0 {
                pieces * (letter & IN_SET)
            } else {
                open.pop().unwrap_or(0)
            };
            open.extend((letter & LATER != 0).then_some(label));
            labels.push(label);
        }
        labels
    }

    /// The word for these `labels`, whose pieces must not cross.
    pub fn of_labels(labels: &[u8]) -> Self {
        let mut letters = Self::default();
        let mut last = [None; 32];
        for (place, &label) in labels.iter().enumerate() {
            let before = last[usize::from(label)].replace(place).filter(|_| label != 0);
            letters =
                letters.then(u8::from(label != 0) | if before.is_some() { EARLIER } else { 0 });
            if let Some(before) = before {
                letters.copy_flag(before, LATER, LATER);
            }
        }
        letters
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(len: usize, adjacent_to_previous: u32) -> MotzkinRanker {
        MotzkinRanker::new(FrontierLine { len, adjacent_to_previous })
    }

    /// OEIS A001006 from its second term, and A007317 likewise.
    #[test]
    fn lines_have_their_published_counts() {
        assert!(
            (0..9).map(|len| line(len, !1).word_count()).eq([1, 2, 4, 9, 21, 51, 127, 323, 835])
        );
        assert!((0..7).map(|len| line(len, 0).word_count()).eq([1, 2, 5, 15, 51, 188, 731]));
    }

    #[test]
    fn ranks_are_dense_and_the_sum_of_their_halves() {
        for adjacent_to_previous in (0..1 << 7).step_by(2) {
            let ranker = line(7, adjacent_to_previous);
            let words = ranker.subwords(0..7, AutomatonState::default());
            assert!(words.iter().map(|word| word.rank).eq(0..ranker.word_count()));
            for word in words {
                assert_eq!(MotzkinWord::of_labels(&word.letters.labels()), word.letters);
                let (prefix, suffix) = word.letters.split_at(3);
                let prefix = ranker.read(prefix, 0, AutomatonState::default()).unwrap();
                assert_eq!(
                    prefix.rank + ranker.read(suffix, 3, prefix.state).unwrap().rank,
                    word.rank
                );
            }
        }
    }

    #[test]
    fn neighbors_in_different_pieces_have_no_rank() {
        let apart = MotzkinWord::of_labels(&[1, 2]);
        assert!(line(2, 0b10).read(apart, 0, AutomatonState::default()).is_none());
        assert!(line(2, 0).read(apart, 0, AutomatonState::default()).is_some());
    }
}
