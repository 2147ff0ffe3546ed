//! One bit for each of many runs. A run's bit position is its *lane*.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::util::{first_bits, set_bits};

/// A set of lanes, in `L` limbs of 64. Each operator compiles to a few vector instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LaneBits<const L: usize>(pub [u64; L]);

impl<const L: usize> LaneBits<L> {
    pub const NONE: Self = Self([0; L]);

    pub fn first(lanes: usize) -> Self {
        Self(first_bits(lanes))
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        let mut all = 0;
        for limb in self.0 {
            all |= limb;
        }
        all != 0
    }

    #[inline]
    pub fn for_each_lane(self, mut visit: impl FnMut(usize)) {
        for (limb, bits) in self.0.into_iter().enumerate() {
            set_bits(bits).for_each(|bit| visit(64 * limb + bit));
        }
    }
}

macro_rules! limb_by_limb {
    ($($operator:ident $method:ident),*) => {$(
        impl<const L: usize> $operator for LaneBits<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for limb in 0..L {
                    self.0[limb] = self.0[limb].$method(other.0[limb]);
                }
                self
            }
        }
    )*};
}

limb_by_limb!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const L: usize> Not for LaneBits<L> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; L])
    }
}
