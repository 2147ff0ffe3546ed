//! The work of the engine's operations, for its estimate and its count alike.

use crate::spread::sweep::work::{FRESH_BYTE, ITEM, WORD};

/// Reading two words of bit sets, and writing one.
pub(super) const SET_WORD: f64 = 2.0 * WORD;
/// The same for a block of 64 keys.
pub(super) const KEY_BLOCK: f64 = 40.0 * WORD;
/// Finding the dominance regions of two sites, and the words in which they matter.
pub(super) const LOOK_UP_PAIR: f64 = 3.0 * ITEM;
/// Handling one seed of a list, or one set of equidistant cells.
pub(super) const SMALL_ITEM: f64 = ITEM / 3.0;

/// Forming a group and making its summaries.
#[inline]
pub(super) fn of_lists(groups: f64, lists: f64) -> f64 {
    ITEM * (6.0 * groups + 1.5 * lists)
}

/// Filling a new map, besides its run.
pub(super) fn of_new_map(bytes: f64) -> f64 {
    2.0 * FRESH_BYTE * bytes
}

pub(super) fn of_new_pair(blocks: f64) -> f64 {
    100.0 * ITEM + 4.0 * KEY_BLOCK * blocks
}

/// Simulating so many equidistant `cells`.
#[inline]
pub(super) fn of_simulation(cells: f64, degree: f64, colors: f64) -> f64 {
    ITEM * (40.0 * colors + cells * (1.5 * degree + colors / 2.0))
}
