//! Chooses an instruction set at run time.
//!
//! Only leaf loops are compiled for each instruction set, through [`Instructions::vectorize`]. They
//! are plain Rust that the compiler can vectorise. All control flow is compiled once, which keeps
//! the build short.

/// The instructions that a sweep runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// 512 lanes in one register.
    Avx512,
    /// 512 lanes in two registers.
    Avx2,
    /// 512 lanes with the instructions that the build targets, which include NEON on 64-bit Arm.
    Portable,
}

impl Backend {
    /// The back ends that this processor and build can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let all = [Self::Avx512, Self::Avx2, Self::Portable];
        all.into_iter().filter(|backend| backend.instructions().is_some())
    }

    fn instructions(self) -> Option<Instructions> {
        match self {
            Self::Portable => Some(Instructions::Portable),
            #[cfg(all(feature = "simd", any(target_arch = "x86", target_arch = "x86_64")))]
            Self::Avx512 => fearless_simd::Level::new().as_avx512().map(Instructions::Avx512),
            #[cfg(all(feature = "simd", any(target_arch = "x86", target_arch = "x86_64")))]
            Self::Avx2 => fearless_simd::Level::new().as_avx2().map(Instructions::Avx2),
            #[cfg(not(all(feature = "simd", any(target_arch = "x86", target_arch = "x86_64"))))]
            Self::Avx512 | Self::Avx2 => None,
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
    Portable,
}

impl Instructions {
    /// The instructions of the `forced` back end, or else the best that there are.
    pub fn choose(forced: Option<Backend>) -> Self {
        let mut backends = forced.into_iter().chain(Backend::available());
        backends.find_map(Backend::instructions).unwrap_or(Self::Portable)
    }

    /// Runs `work` with these instructions. Only code that is inlined into `work` gets them, so the
    /// closure and what it calls are marked `#[inline(always)]`. Each call site is compiled once
    /// for each instruction set.
    ///
    /// A number that the loop needs should be captured by `move`. Behind a reference, it may be
    /// read anew for each lane.
    #[inline]
    pub fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        match self {
            #[cfg(all(feature = "simd", any(target_arch = "x86", target_arch = "x86_64")))]
            Self::Avx512(simd) => fearless_simd::Simd::vectorize(simd, work),
            #[cfg(all(feature = "simd", any(target_arch = "x86", target_arch = "x86_64")))]
            Self::Avx2(simd) => fearless_simd::Simd::vectorize(simd, work),
            Self::Portable => work(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_back_end_runs_unless_another_is_forced() {
        let kind = |forced| std::mem::discriminant(&Instructions::choose(forced));
        let is_default: Vec<_> =
            Backend::available().map(|own| kind(Some(own)) == kind(None)).collect();
        assert!(is_default[0] && !is_default[1..].contains(&true), "{is_default:?}");
    }
}
