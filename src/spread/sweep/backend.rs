//! Choosing instructions at run time, and the kernel's instance for a pass.

use super::BATCH_LIMBS;
use super::arena::Arena;
use super::kernel::{Kernel, Pass, Totals};
use super::lanes::{Lanes, Portable};
use super::links::{Around, Links};

/// A way to run a sweep's lanes.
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
        all.into_iter().filter(|backend| backend.is_available())
    }

    fn is_available(self) -> bool {
        match self {
            Self::Portable | Self::Narrow => true,
            #[cfg(all(feature = "simd", any(target_arch = "x86", target_arch = "x86_64")))]
            Self::Avx512 => fearless_simd::Level::new().as_avx512().is_some(),
            #[cfg(all(feature = "simd", any(target_arch = "x86", target_arch = "x86_64")))]
            Self::Avx2 => fearless_simd::Level::new().as_avx2().is_some(),
            #[cfg(all(feature = "simd", target_arch = "aarch64"))]
            Self::Neon => fearless_simd::Level::new().as_neon().is_some(),
            _ => false,
        }
    }

    pub(super) fn limbs(self) -> usize {
        if self == Self::Narrow { 1 } else { BATCH_LIMBS }
    }

    pub(super) fn run(
        self,
        links: &Links,
        pass: &Pass<'_>,
        arena: &mut Arena,
        totals: &mut Totals,
    ) {
        let job = Job { pass, arena, totals };
        match self {
            Self::Narrow => job.run::<_, 1>(Portable, links),
            #[cfg(all(feature = "simd", any(target_arch = "x86", target_arch = "x86_64")))]
            Self::Avx512 => job.run_vectorized(fearless_simd::Level::new().as_avx512(), links),
            #[cfg(all(feature = "simd", any(target_arch = "x86", target_arch = "x86_64")))]
            Self::Avx2 => job.run_vectorized(fearless_simd::Level::new().as_avx2(), links),
            #[cfg(all(feature = "simd", target_arch = "aarch64"))]
            Self::Neon => job.run_vectorized(fearless_simd::Level::new().as_neon(), links),
            _ => job.run::<_, BATCH_LIMBS>(Portable, links),
        }
    }
}

struct Job<'a> {
    pass: &'a Pass<'a>,
    arena: &'a mut Arena,
    totals: &'a mut Totals,
}

impl Job<'_> {
    #[cfg(all(
        feature = "simd",
        any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")
    ))]
    fn run_vectorized(self, simd: Option<impl fearless_simd::Simd>, links: &Links) {
        self.run(super::lanes::Vector(simd.expect("the back end is available")), links);
    }

    fn run<B: Lanes<L>, const L: usize>(self, lanes: B, links: &Links) {
        match links {
            Links::Quads(quads) => self.run_with(lanes, quads.as_slice()),
            Links::Table(table) => self.run_with(lanes, &**table),
        }
    }

    fn run_with<B: Lanes<L>, const L: usize>(self, lanes: B, links: impl Around) {
        match self.pass.planes {
            1 => self.run_planes::<B, L, 1>(lanes, links),
            2 => self.run_planes::<B, L, 2>(lanes, links),
            4 => self.run_planes::<B, L, 4>(lanes, links),
            _ => self.run_planes::<B, L, 8>(lanes, links),
        }
    }

    #[inline(never)]
    fn run_planes<B: Lanes<L>, const L: usize, const C: usize>(self, lanes: B, links: impl Around) {
        lanes.enter(
            #[inline(always)]
            || Kernel::<B, _, L, C>::new(lanes, links, self.pass, self.arena).run(self.totals),
        );
    }
}
