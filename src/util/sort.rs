//! Each sort with a type or a closure of its own adds about half a second to the build, so set-up code shares this one.

/// Sorts `cells` by keys of up to 96 bits, and then by their own numbers.
pub(crate) fn sort_cells_by(cells: &mut [u32], mut key: impl FnMut(u32) -> u128) {
    let mut keyed: Vec<u128> =
        cells.iter().map(|&cell| key(cell) << 32 | u128::from(cell)).collect();
    keyed.sort_unstable();
    for (cell, keyed) in cells.iter_mut().zip(keyed) {
        *cell = u32::try_from(keyed & u128::from(u32::MAX)).unwrap_or_default();
    }
}
