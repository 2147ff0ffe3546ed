//! Exact binomials and multinomials. `None` means more than `u128::MAX`.

pub(super) fn binomial(n: usize, k: usize) -> Option<u128> {
    if k > n {
        return Some(0);
    }
    let (n, k) = (n as u128, k.min(n - k) as u128);
    // The partial results C(n, 1), C(n, 2), ... only grow, so an early overflow is a true one.
    (1..=k).try_fold(1, |partial, i| scale_exactly(partial, n - i + 1, i))
}

/// The ways to hand out labels, `counts[g]` of them being `g`.
pub(super) fn multinomial(counts: &[usize]) -> Option<u128> {
    let mut positions = 0;
    counts.iter().try_fold(1_u128, |ways, &count| {
        positions += count;
        ways.checked_mul(binomial(positions, count)?)
    })
}

/// `value * times / over`, known to be whole. Dividing first keeps the product from overflowing
/// when the result does not; both `times` and `over` are below 2^64.
fn scale_exactly(value: u128, times: u128, over: u128) -> Option<u128> {
    (value / over).checked_mul(times)?.checked_add(value % over * times / over)
}
