//! Conversions that may round or saturate.
//!
//! Estimates are floats, since they span hundreds of orders of magnitude. They use only operations
//! whose results IEEE 754 fixes, so that every machine makes the same choices from them.
#![expect(
    clippy::cast_precision_loss,
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "these conversions are meant to round and to saturate"
)]

/// For an index or a count of cells. Every space is checked to have fewer than 2^31.
#[inline]
pub(crate) fn to_u32(index: usize) -> u32 {
    debug_assert!(u32::try_from(index).is_ok(), "{index} is past the size of any space");
    index as u32
}

#[inline]
pub(crate) fn to_f64(count: usize) -> f64 {
    count as f64
}

#[inline]
pub(crate) fn u64_to_f64(count: u64) -> f64 {
    count as f64
}

pub(crate) fn saturating_u128(estimate: f64) -> u128 {
    estimate as u128
}

#[inline]
pub(crate) fn saturating_u64(estimate: f64) -> u64 {
    estimate as u64
}

pub(crate) fn saturating_usize(estimate: f64) -> usize {
    estimate as usize
}

/// Unlike `powi`, this gives the same result on every machine.
pub(crate) fn power(mut base: f64, mut exponent: usize) -> f64 {
    let mut power = 1.0;
    while exponent > 0 {
        power *= if exponent % 2 == 1 { base } else { 1.0 };
        base *= base;
        exponent /= 2;
    }
    power
}
