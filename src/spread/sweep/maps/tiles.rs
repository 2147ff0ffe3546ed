//! The slots in compact patches, over which distances differ little. A bound on a patch then says much
//! about each of its cells, which a bound on 64 slots in a row would not.
//!
//! ```text
//!   a a a a b b b b c c     a strip is some slots in a row (4 here), and a tile some strips above each
//!   a a a a b b b b c c     other (2 here)
//!   d d d d e e e e f f
//! ```
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::key::{Key, KeyBlock};
use crate::spread::single::Layout;
use crate::util::to_u32;

/// The slots in a strip, which is one byte of a set; and the strips in a tile.
const SIDE: usize = 8;

/// The numbers of its strips.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile([u32; SIDE]);

/// As many tiles as there are `blocks`, with every strip in one.
pub(super) fn cover(layout: &Layout, blocks: usize) -> Vec<Tile> {
    let mut is_free = vec![true; SIDE * blocks];
    let mut first_free = 0;
    let mut take = |wish: Option<usize>| {
        while !is_free[first_free] {
            first_free += 1;
        }
        let strip = wish.filter(|&strip| is_free.get(strip) == Some(&true)).unwrap_or(first_free);
        is_free[strip] = false;
        strip
    };
    let below = |strip: usize| {
        let middle =
            (SIDE * strip + SIDE / 2..SIDE * (strip + 1)).filter(|&slot| slot < layout.slots());
        middle.filter_map(|slot| layout.below(slot, SIDE)).map(|slot| slot / SIDE).next()
    };
    let tile = |_| {
        let mut wish = None;
        Tile(std::array::from_fn(|_| {
            let strip = take(wish);
            wish = below(strip);
            to_u32(strip)
        }))
    };
    (0..blocks).map(tile).collect()
}

impl Tile {
    /// Its part of a set.
    #[inline(always)]
    pub fn bits(self, words: &[u64]) -> u64 {
        let mut bytes = [0; SIDE];
        for (byte, strip) in bytes.iter_mut().zip(self.0) {
            *byte = words[strip as usize / SIDE].to_le_bytes()[strip as usize % SIDE];
        }
        u64::from_le_bytes(bytes)
    }

    /// Lowers `least` to its part of a map.
    #[inline(always)]
    pub fn keep_lower<K: Key>(self, least: &mut KeyBlock<K>, keys: &[KeyBlock<K>]) {
        let strips = keys.as_flattened().as_chunks::<SIDE>().0;
        for (least, strip) in least.as_chunks_mut::<SIDE>().0.iter_mut().zip(self.0) {
            let keys = &strips[strip as usize];
            for place in 0..SIDE {
                least[place] = least[place].min(keys[place]);
            }
        }
    }
}
