//! Increasing lists of indices below `n` in lexicographic order, and the binomials that count them.
//! A count or a rank of `None` is past `u128::MAX`.

/// Steps to the next subset, and returns the first position that changed.
#[inline]
pub(super) fn advance(indices: &mut [usize], n: usize) -> usize {
    let slack = n - indices.len();
    let position = (0..indices.len()).rfind(|&i| indices[i] < slack + i).unwrap_or(0);
    let first = indices[position] + 1;
    for (offset, index) in indices[position..].iter_mut().enumerate() {
        *index = first + offset;
    }
    position
}

/// Overwrites `indices` with the subset of the given rank, which must exist.
pub(super) fn unrank(indices: &mut [usize], n: usize, mut rank: u128) {
    let k = indices.len();
    let mut lowest = 0;
    for (position, index) in indices.iter_mut().enumerate() {
        let wanted = k - position;
        let mut low = lowest;
        let mut high = n - wanted;
        let mut skipped = 0;
        while low < high {
            let middle = high - (high - low) / 2;
            match starting_in(lowest..middle, n, wanted) {
                Some(count) if count <= rank => (low, skipped) = (middle, count),
                _ => high = middle - 1,
            }
        }
        rank -= skipped;
        *index = low;
        lowest = low + 1;
    }
}

/// The cost of `unrank`, in the time that it takes to move one index: a binary search for each
/// position, whose probes work out binomials in 128 bits.
pub(super) fn unrank_cost(n: usize, k: usize) -> usize {
    let slack = n - k;
    let probes = k.saturating_mul((slack + 1).ilog2() as usize + 1);
    probes.saturating_mul(3 * (k.min(slack) + 1))
}

/// How many indices `advance` moves, on average.
pub(super) fn advance_cost(n: usize, k: usize) -> usize {
    (n + 1) / (n - k + 1)
}

pub(super) fn rank(indices: &[usize], n: usize) -> Option<u128> {
    let mut lowest = 0;
    indices.iter().enumerate().try_fold(0_u128, |rank, (position, &index)| {
        let skipped = starting_in(lowest..index, n, indices.len() - position)?;
        lowest = index + 1;
        rank.checked_add(skipped)
    })
}

pub(super) fn set_to_last(indices: &mut [usize], n: usize) {
    let slack = n - indices.len();
    for (position, index) in indices.iter_mut().enumerate() {
        *index = slack + position;
    }
}

/// How many `k`-subsets have their least index in `firsts`.
fn starting_in(mut firsts: std::ops::Range<usize>, n: usize, k: usize) -> Option<u128> {
    match binomial(n - firsts.start, k) {
        Some(from_start) => Some(from_start - binomial(n - firsts.end, k)?),
        // The difference may fit although its terms do not.
        None => {
            firsts.try_fold(0_u128, |sum, first| sum.checked_add(binomial(n - first - 1, k - 1)?))
        }
    }
}

/// Finds `item` in `pool` at an index that is not yet `taken`, at or after `from` if possible, so
/// that equal elements of a pool are matched in order.
pub(super) fn locate<T: PartialEq>(
    pool: &[T],
    item: &T,
    from: usize,
    taken: impl Fn(usize) -> bool,
) -> Option<usize> {
    (from..pool.len()).chain(0..from).find(|&index| pool[index] == *item && !taken(index))
}

pub(super) fn binomial(n: usize, k: usize) -> Option<u128> {
    if k > n {
        return Some(0);
    }
    let (n, k) = (n as u128, k.min(n - k) as u128);
    // The partial results C(n, 1), C(n, 2), ... only grow, so an early overflow is a true one.
    (1..=k).try_fold(1, |partial, i| scale_exactly(partial, n - i + 1, i))
}

/// The ways to hand out labels, where `counts[g]` of them are `g`.
pub(super) fn multinomial(counts: &[usize]) -> Option<u128> {
    let mut positions = 0;
    counts.iter().try_fold(1_u128, |ways, &count| {
        positions += count;
        ways.checked_mul(binomial(positions, count)?)
    })
}

/// Works out `value * times / over`, which must be whole. Dividing first keeps the product from
/// overflowing when the result does not; both `times` and `over` are below 2^64.
fn scale_exactly(value: u128, times: u128, over: u128) -> Option<u128> {
    (value / over).checked_mul(times)?.checked_add(value % over * times / over)
}
