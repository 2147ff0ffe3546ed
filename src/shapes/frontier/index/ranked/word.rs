//! A state as a word, with one letter for each place. A letter says whether the place is held, and whether its piece
//! has an earlier and a later place.

use smallvec::SmallVec;

use crate::limits::MAX_WIDTH;

pub(crate) type Letter = u8;

pub(super) const IN_SET: Letter = 1;
pub(super) const EARLIER: Letter = 2;
pub(super) const LATER: Letter = 4;
/// In order of rank, so that the empty frontier is row 0.
pub(super) const ALPHABET: [Letter; 5] =
    [0, IN_SET, IN_SET | EARLIER, IN_SET | LATER, IN_SET | EARLIER | LATER];

const BITS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct MotzkinWord {
    /// The first in the lowest bits.
    bits: u128,
    pub len: usize,
}

/// For each place, 0 if it is not held, or else a number for its piece.
pub(crate) type Labels = SmallVec<[u8; MAX_WIDTH + 1]>;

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
    pub fn labels(self) -> Labels {
        let mut labels = Labels::new();
        let mut open = Labels::new();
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

    /// The inverse, for pieces that do not cross.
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
