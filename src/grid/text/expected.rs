//! Saying in plain words what a type of token accepts.
//!
//! A type's name means nothing to the person who typed the input, and `FromStr` promises no message.
//! So the description comes from parsing a few samples, which also works for a user's own type.

use std::ops::RangeInclusive;
use std::str::FromStr;

pub(super) const WHOLE_NUMBER: &str = "a whole number";

/// What was expected in place of `found`, which `T` has refused.
pub(super) fn describe<T: FromStr>(found: &str) -> String {
    let accepts = |sample: &str| sample.parse::<T>().is_ok();
    let takes_numbers = accepts("10") && !accepts("x");
    if takes_numbers && accepts("0.5") {
        let is_number = found.parse::<f64>().is_ok();
        if is_number { "a number in the allowed range" } else { "a number" }.into()
    } else if takes_numbers {
        let digits = found.strip_prefix(['-', '+']).unwrap_or(found);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return WHOLE_NUMBER.into();
        }
        match integer_range::<T>() {
            Some(range) => format!("{WHOLE_NUMBER} from {} to {}", range.start(), range.end()),
            None => format!("{WHOLE_NUMBER} in the allowed range"),
        }
    } else if accepts("true") && accepts("false") && !accepts("x") {
        "true or false".into()
    } else if accepts("x") && accepts("7") && !accepts("xx") && found.chars().count() > 1 {
        "a single character".into()
    } else {
        "a valid value".into()
    }
}

/// The range of `T`, if it is that of a built-in integer of up to 64 bits.
fn integer_range<T: FromStr>() -> Option<RangeInclusive<i128>> {
    let accepts = |number: i128| number.to_string().parse::<T>().is_ok();
    let signed_and_unsigned = |bits: u32| {
        let half = 1_i128 << (bits - 1);
        [-half..=half - 1, 0..=2 * half - 1]
    };
    [8, 16, 32, 64].into_iter().flat_map(signed_and_unsigned).find(|range| {
        let (&least, &most) = (range.start(), range.end());
        accepts(least) && accepts(most) && !accepts(least - 1) && !accepts(most + 1)
    })
}
