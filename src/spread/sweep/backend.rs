//! Choosing instructions at run time.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::words::{Lanes, Portable};

/// The 64-bit limbs in the widest word.
pub(super) const WIDEST: usize = 8;

/// The instructions that a sweep runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// 512 lanes in one register.
    Avx512,
    /// 512 lanes in two registers.
    Avx2,
    /// 512 lanes in four registers.
    Neon,
    /// 512 lanes in plain Rust.
    Portable,
    /// 64 lanes, for short batches and where memory is tight.
    Narrow,
}

impl Backend {
    /// Those that this processor and build can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let all = [Self::Avx512, Self::Avx2, Self::Neon, Self::Portable, Self::Narrow];
        all.into_iter().filter(|backend| backend.instructions().is_some())
    }

    pub(crate) fn limbs(self) -> usize {
        if self == Self::Narrow { 1 } else { WIDEST }
    }

    pub(crate) fn instructions(self) -> Option<Instructions> {
        match self {
            Self::Portable | Self::Narrow => Some(Instructions::Portable),
            #[cfg(all(feature = "simd", any(target_arch = "x86", target_arch = "x86_64")))]
            Self::Avx512 => fearless_simd::Level::new().as_avx512().map(Instructions::Avx512),
            #[cfg(all(feature = "simd", any(target_arch = "x86", target_arch = "x86_64")))]
            Self::Avx2 => fearless_simd::Level::new().as_avx2().map(Instructions::Avx2),
            #[cfg(all(feature = "simd", target_arch = "aarch64"))]
            Self::Neon => fearless_simd::Level::new().as_neon().map(Instructions::Neon),
            _ => None,
        }
    }
}

/// Proof that the processor has an instruction set.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Instructions {
    #[cfg(all(feature = "simd", any(target_arch = "x86", target_arch = "x86_64")))]
    Avx512(fearless_simd::x86::Avx512),
    #[cfg(all(feature = "simd", any(target_arch = "x86", target_arch = "x86_64")))]
    Avx2(fearless_simd::x86::Avx2),
    #[cfg(all(feature = "simd", target_arch = "aarch64"))]
    Neon(fearless_simd::aarch64::Neon),
    Portable,
}

/// Work that is compiled once for each instruction set.
pub(crate) trait Job {
    type Output;

    fn run<B: Lanes<WIDEST>>(self, lanes: B) -> Self::Output;
}

impl Instructions {
    #[inline(always)]
    pub fn run<J: Job>(self, job: J) -> J::Output {
        match self {
            #[cfg(all(feature = "simd", any(target_arch = "x86", target_arch = "x86_64")))]
            Self::Avx512(simd) => job.run(super::words::Vector(simd)),
            #[cfg(all(feature = "simd", any(target_arch = "x86", target_arch = "x86_64")))]
            Self::Avx2(simd) => job.run(super::words::Vector(simd)),
            #[cfg(all(feature = "simd", target_arch = "aarch64"))]
            Self::Neon(simd) => job.run(super::words::Vector(simd)),
            Self::Portable => job.run(Portable),
        }
    }
}
