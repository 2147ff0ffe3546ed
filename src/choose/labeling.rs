//! Arrangements of a multiset of labels, in lexicographic order.

use super::subset::multinomial;

/// Steps to the next arrangement, and returns the first position that changed. After the last one,
/// it goes back to the first and gives `None`.
#[inline]
pub(super) fn advance(labels: &mut [usize]) -> Option<usize> {
    let Some(pivot) = labels.windows(2).rposition(|pair| pair[0] < pair[1]) else {
        labels.reverse();
        return None;
    };
    let next_larger = labels.iter().rposition(|&label| label > labels[pivot]).unwrap_or(pivot);
    labels.swap(pivot, next_larger);
    labels[pivot + 1..].reverse();
    Some(pivot)
}

/// Overwrites `labels` with the arrangement of the given rank, which must exist.
pub(super) fn unrank(labels: &mut [usize], sizes: &[usize], mut rank: u128) {
    let mut left = sizes.to_vec();
    for position in labels {
        for label in 0..left.len() {
            match starting_with(label, &mut left) {
                Some(count) if count <= rank => rank -= count,
                _ => {
                    *position = label;
                    left[label] -= 1;
                    break;
                }
            }
        }
    }
}

/// The cost of `advance`, with that of regrouping the sites, in the unit of `subset::unrank_cost`.
pub(super) const ADVANCE_COST: usize = 8;

/// The cost of `unrank` in that unit: at each position, a multinomial for about half of the labels.
pub(super) fn unrank_cost(positions: usize, labels: usize) -> usize {
    positions.saturating_mul(labels).saturating_mul(positions + labels)
}

pub(super) fn rank(labels: &[usize], sizes: &[usize]) -> Option<u128> {
    let mut left = sizes.to_vec();
    let mut rank = 0_u128;
    for &label in labels {
        for lower in 0..label {
            rank = rank.checked_add(starting_with(lower, &mut left)?)?;
        }
        left[label] -= 1;
    }
    Some(rank)
}

/// How many arrangements of the labels that are `left` start with `label`.
fn starting_with(label: usize, left: &mut [usize]) -> Option<u128> {
    if left[label] == 0 {
        return Some(0);
    }
    left[label] -= 1;
    let count = multinomial(left);
    left[label] += 1;
    count
}
