//! Words of `L` 64-bit limbs, in plain Rust and in vector registers.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::ops::{BitAnd, BitOr, BitXor, Not};

pub(crate) trait Lanes<const L: usize>: Copy {
    type Word: Copy
        + BitAnd<Output = Self::Word>
        + BitOr<Output = Self::Word>
        + BitXor<Output = Self::Word>
        + Not<Output = Self::Word>;

    fn load(self, limbs: &[u64; L]) -> Self::Word;
    fn limbs(word: Self::Word) -> [u64; L];
    fn any(self, word: Self::Word) -> bool;

    #[inline(always)]
    fn zero(self) -> Self::Word {
        self.load(&[0; L])
    }

    /// Runs `work` with this back end's instructions switched on.
    #[inline(always)]
    fn enter<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Portable;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limbs<const L: usize>(pub [u64; L]);

macro_rules! limb_by_limb {
    ($($operator:ident $method:ident),*) => {$(
        impl<const L: usize> $operator for Limbs<L> {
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

impl<const L: usize> Not for Limbs<L> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; L])
    }
}

impl<const L: usize> Lanes<L> for Portable {
    type Word = Limbs<L>;

    #[inline(always)]
    fn load(self, limbs: &[u64; L]) -> Limbs<L> {
        Limbs(*limbs)
    }

    #[inline(always)]
    fn limbs(word: Limbs<L>) -> [u64; L] {
        word.0
    }

    #[inline(always)]
    fn any(self, word: Limbs<L>) -> bool {
        word.0.iter().fold(0, |all, limb| all | limb) != 0
    }
}

#[cfg(all(
    feature = "simd",
    any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")
))]
pub(super) use vector::Vector;

#[cfg(all(
    feature = "simd",
    any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")
))]
mod vector {
    use fearless_simd::prelude::*;
    use fearless_simd::{u64x4, u64x8};

    /// 512 lanes in as many registers as the instruction set `S` needs for them.
    #[derive(Clone, Copy)]
    pub struct Vector<S>(pub S);

    impl<S: Simd> super::Lanes<8> for Vector<S> {
        type Word = u64x8<S>;

        #[inline(always)]
        fn load(self, limbs: &[u64; 8]) -> u64x8<S> {
            u64x8::load_array_ref(self.0, limbs)
        }

        #[inline(always)]
        fn limbs(word: u64x8<S>) -> [u64; 8] {
            word.to_array()
        }

        #[inline(always)]
        fn any(self, word: u64x8<S>) -> bool {
            let (low, high) = self.0.split_u64x8(word);
            (low | high).simd_eq(u64x4::splat(self.0, 0)).any_false()
        }

        #[inline(always)]
        fn enter<T>(self, work: impl FnOnce() -> T) -> T {
            self.0.vectorize(work)
        }
    }
}
