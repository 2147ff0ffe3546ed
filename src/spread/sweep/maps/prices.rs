//! The prices of the engine's operations. Its estimate and its count of work both use them.

use crate::spread::sweep::work::{FRESH_BYTE, ITEM, WORD};

/// The work of reading two words of bit sets, and writing one.
pub(super) const SET_WORD: f64 = 2.0 * WORD;
/// The work of reading two blocks of 64 keys, and writing one.
pub(super) const KEY_BLOCK: f64 = 40.0 * WORD;
/// The work of finding the dominance regions of two sites, and the words in which they matter.
pub(super) const LOOK_UP_PAIR: f64 = 3.0 * ITEM;
/// The work of handling one seed of a list, or one set of equidistant cells.
pub(super) const SMALL_ITEM: f64 = ITEM / 3.0;

/// The work of forming groups and making their summaries.
#[inline]
pub(super) fn of_lists(groups: f64, lists: f64) -> f64 {
    ITEM * (6.0 * groups + 1.5 * lists)
}

/// The work of filling a new map, besides its run.
pub(super) fn of_new_map(bytes: f64) -> f64 {
    2.0 * FRESH_BYTE * bytes
}

pub(super) fn of_new_pair(blocks: f64) -> f64 {
    100.0 * ITEM + 4.0 * KEY_BLOCK * blocks
}

/// The work of simulating so many equidistant `cells`.
#[inline]
pub(super) fn of_simulation(cells: f64, degree: f64, colors: f64) -> f64 {
    ITEM * (40.0 * colors + cells * (1.5 * degree + colors / 2.0))
}
