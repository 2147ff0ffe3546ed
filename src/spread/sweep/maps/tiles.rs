//! Groups the slots into compact tiles of 64, to find a run's last tick without looking at every cell.
//!
//! Distances differ little within a tile, so a bound for the tile is nearly tight for each of its cells. A bound for
//! 64 slots in one row would not be.
//!
//! ```text
//!   a a a a b b b b c c     A strip is some consecutive slots (4 here), and a tile is some strips
//!   a a a a b b b b c c     above each other (2 here).
//!   d d d d e e e e f f
//! ```
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::key::{self, Key, KeyBlock};
use crate::spread::single::Layout;
use crate::util::to_u32;

/// The slots in a strip, which is one byte of a bit set. Also the strips in a tile.
const SIDE: usize = 8;

/// As many tiles as there are blocks, with every strip in one of them.
#[derive(Debug)]
pub(crate) struct Tiling {
    /// The numbers of each tile's strips.
    tiles: Vec<[u32; SIDE]>,
    /// The counted cells of each tile.
    counted: Vec<u64>,
}

impl Tiling {
    pub fn new(layout: &Layout, counted: &[u64]) -> Self {
        let mut is_free = vec![true; SIDE * counted.len()];
        let mut first_free = 0;
        let mut tiles = vec![[0; SIDE]; counted.len()];
        for tile in &mut tiles {
            let mut below = None;
            for member in tile {
                while !is_free[first_free] {
                    first_free += 1;
                }
                let strip =
                    below.filter(|&strip| is_free.get(strip) == Some(&true)).unwrap_or(first_free);
                is_free[strip] = false;
                *member = to_u32(strip);
                below = strip_below(layout, strip);
            }
        }
        let mut tiling = Self { tiles, counted: Vec::new() };
        tiling.counted = tiling.rearrange(counted);
        tiling
    }

    /// The same set, with a word for each tile.
    pub fn rearrange(&self, words: &[u64]) -> Vec<u64> {
        let byte = |strip: u32| words[strip as usize / SIDE].to_le_bytes()[strip as usize % SIDE];
        self.tiles.iter().map(|tile| u64::from_le_bytes(tile.map(byte))).collect()
    }

    /// The [`max_plus_one`](key::max_plus_one) of the counted cells of a `tile`, each at its least key in the `maps`.
    #[inline(always)]
    pub fn end<'a, K: Key + 'a>(
        &self,
        tile: usize,
        maps: impl IntoIterator<Item = &'a [KeyBlock<K>]>,
    ) -> K {
        let mut least = [K::UNREACHED; 64];
        for map in maps {
            let strips = map.as_flattened().as_chunks::<SIDE>().0;
            for (least, strip) in least.as_chunks_mut::<SIDE>().0.iter_mut().zip(self.tiles[tile]) {
                let keys = &strips[strip as usize];
                for slot in 0..SIDE {
                    least[slot] = least[slot].min(keys[slot]);
                }
            }
        }
        key::max_plus_one(&least, self.counted[tile])
    }
}

/// The strip that holds the cell below the middle of this one.
fn strip_below(layout: &Layout, strip: usize) -> Option<usize> {
    let mut slots = SIDE * strip + SIDE / 2..layout.slots().min(SIDE * (strip + 1));
    slots.find_map(|slot| layout.below(slot, SIDE)).map(|slot| slot / SIDE)
}
