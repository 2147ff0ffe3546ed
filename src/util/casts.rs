//! Estimates are floats, as they span hundreds of orders of magnitude and need no precision. They use
//! only operations that IEEE 754 fixes, so that every machine makes the same choices from them.
#![expect(
    clippy::cast_precision_loss,
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "these conversions are meant to round and to saturate"
)]

pub(crate) fn to_f64(count: usize) -> f64 {
    count as f64
}

pub(crate) fn u64_to_f64(count: u64) -> f64 {
    count as f64
}

pub(crate) fn saturating_u128(estimate: f64) -> u128 {
    estimate as u128
}

pub(crate) fn saturating_u64(estimate: f64) -> u64 {
    estimate as u64
}

/// Unlike `powi`, it is the same on every machine.
pub(crate) fn power(mut base: f64, mut exponent: usize) -> f64 {
    let mut power = 1.0;
    while exponent > 0 {
        power *= if exponent % 2 == 1 { base } else { 1.0 };
        base = base * base;
        exponent /= 2;
    }
    power
}

/// Scatters the bits of a counter (the finaliser of `SplitMix64`).
#[inline]
pub(crate) fn splitmix64(counter: u64) -> u64 {
    let mut bits = counter.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}
