//! The prices of the engine's operations. Its estimate and its count of work both use them.

use crate::spread::single::Settings;
use crate::spread::sweep::work::{FRESH_BYTE, ITEM, WORD};
use crate::util::to_f64;

/// The work of reading two blocks of 64 keys, and writing one.
pub(super) const KEY_BLOCK: f64 = 64.0 * WORD;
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

/// The work of reading the totals off the merged keys of so many `sites`. `has_colors` is from 0 to
/// 1.
pub(super) fn of_diagram(settings: &Settings, sites: f64, has_colors: f64) -> f64 {
    let each_pass = KEY_BLOCK * if settings.scope.weights.is_some() { 2.5 } else { 0.5 };
    let each_block = each_pass + has_colors * (each_pass + 2.0 * WORD * sites);
    each_block * to_f64(settings.layout.slots().div_ceil(64))
}

/// The work of simulating so many equidistant `cells`.
#[inline]
pub(super) fn of_simulation(cells: f64, degree: f64, colors: f64) -> f64 {
    ITEM * (40.0 * colors + cells * (1.5 * degree + colors / 2.0))
}
