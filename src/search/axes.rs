//! The axes of a dense search, and the number of a state as its digits in a mixed radix.

use std::hash::Hash;

use crate::grid::{Direction, Grid, Pos};

/// The most numbers in a state, which four positions have.
const MOST_DIGITS: usize = 8;

/// What the states of a dense [`StateSearch`](crate::StateSearch) range over, as listed at
/// [`over`](crate::StateSearch::over). The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an axis of a `StateSearch`",
    label = "expected `&grid`, a `usize`, `Direction::ALL`, or a tuple of up to four of these",
    note = "an axis `n` stands for the numbers `0..n`, and a flag can be an axis of 2",
    note = "for a `Board`, give the grid that it was made from",
    note = "`StateSearch::hashed()` takes states of any type that is `Copy + Eq + Hash`"
)]
pub trait Axes {
    /// A point on the axes.
    type State: Digits;

    /// Appends the extent of each number in a state.
    #[doc(hidden)]
    fn extents(&self, radices: &mut Radices);
}

/// The extent of each digit of a state, from the most significant.
#[derive(Clone, Copy, Debug, Default)]
pub struct Radices {
    extents: [usize; MOST_DIGITS],
    /// (2⁶⁴ − 1) / extent, since a multiplication is several times as fast as a division.
    reciprocals: [u64; MOST_DIGITS],
    len: usize,
}

impl Radices {
    pub(super) fn of<A: Axes>(axes: &A) -> Self {
        const { assert!(A::State::COUNT <= MOST_DIGITS, "a state has at most eight numbers") };
        let mut radices = Self::default();
        axes.extents(&mut radices);
        radices
    }

    /// The number of states, unless that overflows.
    pub(super) fn product(&self) -> Option<usize> {
        self.extents[..self.len].iter().copied().try_fold(1, usize::checked_mul)
    }

    fn push(&mut self, extent: usize) {
        self.extents[self.len] = extent;
        self.reciprocals[self.len] = u64::MAX / extent.max(1) as u64;
        self.len += 1;
    }
}

/// A state that is a row of digits. Each method is told the place of the state's `first` digit.
pub trait Digits: Copy + Eq + Hash {
    const COUNT: usize;

    /// Appends the digits to `number`, which may wrap. `None` if one is beyond its axis.
    fn encode(self, number: usize, radices: &Radices, first: usize) -> Option<usize>;

    /// Takes the digits off the end of `number`, which must be below 2³².
    fn decode(number: &mut usize, radices: &Radices, first: usize) -> Self;
}

impl Axes for usize {
    type State = Self;

    fn extents(&self, radices: &mut Radices) {
        radices.push(*self);
    }
}

impl Digits for usize {
    const COUNT: usize = 1;

    #[inline]
    fn encode(self, number: usize, radices: &Radices, first: usize) -> Option<usize> {
        let extent = radices.extents[first];
        (self < extent).then(|| number.wrapping_mul(extent).wrapping_add(self))
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "a quotient is at most its dividend")]
    fn decode(number: &mut usize, radices: &Radices, first: usize) -> Self {
        if first == 0 {
            return *number;
        }
        // Adding 1 makes up for the rounding of the reciprocal, for any dividend of 32 bits.
        let product = u128::from(*number as u64 + 1) * u128::from(radices.reciprocals[first]);
        let quotient = (product >> 64) as usize;
        std::mem::replace(number, quotient) - quotient * radices.extents[first]
    }
}

impl Axes for [Direction; 4] {
    type State = Direction;

    fn extents(&self, radices: &mut Radices) {
        radices.push(4);
    }
}

impl Digits for Direction {
    const COUNT: usize = 1;

    #[inline]
    fn encode(self, number: usize, _: &Radices, _: usize) -> Option<usize> {
        Some(number.wrapping_mul(4) + self as usize)
    }

    #[inline]
    fn decode(number: &mut usize, _: &Radices, _: usize) -> Self {
        Self::from_index(std::mem::replace(number, *number / 4))
    }
}

impl<T> Axes for &Grid<T> {
    type State = Pos;

    fn extents(&self, radices: &mut Radices) {
        self.shape().extents(radices);
    }
}

impl Digits for Pos {
    const COUNT: usize = 2;

    #[inline]
    fn encode(self, number: usize, radices: &Radices, first: usize) -> Option<usize> {
        (self.row, self.col).encode(number, radices, first)
    }

    #[inline]
    fn decode(number: &mut usize, radices: &Radices, first: usize) -> Self {
        <(usize, usize)>::decode(number, radices, first).into()
    }
}

/// Takes the type and the name of each field in order, and then in reverse order.
macro_rules! tuple_axes {
    ($($type:ident $field:ident),*; $($last_type:ident $last_field:ident),*) => {
        #[diagnostic::do_not_recommend]
        impl<$($type: Axes),*> Axes for ($($type,)*) {
            type State = ($($type::State,)*);

            fn extents(&self, radices: &mut Radices) {
                let ($($field,)*) = self;
                $($field.extents(radices);)*
            }
        }

        impl<$($type: Digits),*> Digits for ($($type,)*) {
            const COUNT: usize = 0 $(+ $type::COUNT)*;

            #[inline]
            fn encode(self, mut number: usize, radices: &Radices, mut end: usize) -> Option<usize> {
                let ($($field,)*) = self;
                $(
                    end += $type::COUNT;
                    number = $field.encode(number, radices, end - $type::COUNT)?;
                )*
                Some(number)
            }

            #[inline]
            fn decode(number: &mut usize, radices: &Radices, mut first: usize) -> Self {
                first += Self::COUNT;
                $(
                    first -= $last_type::COUNT;
                    let $last_field = $last_type::decode(number, radices, first);
                )*
                ($($field,)*)
            }
        }
    };
}

tuple_axes!(A a; A a);
tuple_axes!(A a, B b; B b, A a);
tuple_axes!(A a, B b, C c; C c, B b, A a);
tuple_axes!(A a, B b, C c, D d; D d, C c, B b, A a);
