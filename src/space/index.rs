//! Indices of cells in 32 bits.

/// The most cells in a space. Engines hold indices in `u32`, with room left for their markers.
pub(crate) const MAX_CELLS: usize = (1 << 31) - 1;

/// An index or a count that [`MAX_CELLS`] bounds.
#[inline]
#[expect(clippy::cast_possible_truncation, reason = "spaces are checked against MAX_CELLS")]
pub(crate) fn to_u32(index: usize) -> u32 {
    debug_assert!(u32::try_from(index).is_ok(), "{index} is past the size of any space");
    index as u32
}
