//! Sets of small numbers as the bits of a word.

pub(crate) fn mask_of(bits: impl Iterator<Item = usize>) -> u64 {
    bits.fold(0, |mask, bit| mask | 1 << bit)
}

/// Clears the lowest set bit of a mask that is not zero, and returns its index.
#[inline]
pub(crate) fn pop_lowest(mask: &mut u64) -> usize {
    let bit = mask.trailing_zeros() as usize;
    *mask &= *mask - 1;
    bit
}

/// The indices of the set bits, from the lowest.
#[inline]
pub(crate) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || (mask != 0).then(|| pop_lowest(&mut mask)))
}

/// A bit set of `N` words in which the first `count` bits are set.
#[inline]
pub(crate) fn first_bits<const N: usize>(count: usize) -> [u64; N] {
    std::array::from_fn(|word| match count.saturating_sub(64 * word) {
        bits @ 0..64 => (1 << bits) - 1,
        _ => u64::MAX,
    })
}

/// Gathers the given `bit` of each byte into one word.
#[expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]
#[inline(always)]
pub(crate) fn pack_flags(bytes: &[u8; 64], bit: usize) -> u64 {
    let mut packed = [0; 8];
    for (packed, &eight) in packed.iter_mut().zip(bytes.as_chunks().0) {
        // The product moves the lowest bit of each byte into the top byte, and no two carries meet.
        let flags = u64::from_le_bytes(eight) >> bit & 0x0101_0101_0101_0101;
        *packed = flags.wrapping_mul(0x0102_0408_1020_4080).to_le_bytes()[7];
    }
    u64::from_le_bytes(packed)
}

/// Mixes the bits of a counter into a pseudorandom word: one output of Steele, Lea and Flood's
/// `SplitMix64`.
#[inline]
pub(crate) fn splitmix64(counter: u64) -> u64 {
    let mut bits = counter.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

/// The high half of a word, and then the low one.
#[expect(clippy::cast_possible_truncation, reason = "it takes both halves")]
#[inline]
pub(crate) fn halves(word: u64) -> [u32; 2] {
    [(word >> 32) as u32, word as u32]
}
