//! Contested cells where ties spread or the lowest colour wins. A cell's fate then follows from the colours
//! of its nearest sites, so cells with the same nearest sites are counted together.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use crate::spread::sweep::prices::maps;
use rustc_hash::FxHashMap;

use super::bits::Area;
use super::colorings::{Colorings, MOST_SITES};
use super::key::Key;
use super::local_cache::{LocalCache, Nearer};
use super::totals::GroupTotals;
use super::voronoi::VoronoiStack;
use crate::spread::fate::TieRule;
use crate::spread::sweep::prices::price_f64;
use crate::util::set_bits;

#[derive(Clone, Debug, Default)]
pub(crate) struct TieClasses {
    /// By the set of the places of the nearest sites.
    cells_by_color: FxHashMap<u64, Area>,
    /// For each level and each lower one, the cells that are nearer to the first.
    pairs: Vec<Nearer>,
}

impl TieClasses {
    #[inline(always)]
    pub fn sort_out<K: Key>(
        &mut self,
        contested: &[u64],
        stack: &VoronoiStack<K>,
        local: &mut LocalCache<K>,
    ) {
        self.cells_by_color.clear();
        self.pairs.clear();
        for (level, &number) in stack.numbers.iter().enumerate() {
            for &lower in &stack.numbers[..level] {
                self.pairs.push(local.nearer(number, lower));
            }
        }
        let planes = &local.cache.planes;
        let mut blocks = 0;
        let mut beaten = [0_u64; MOST_SITES];
        let beaten = &mut beaten[..stack.numbers.len()];
        for (block, (&cells, &counted)) in contested.iter().zip(&planes.counted).enumerate() {
            let mut left = cells & counted;
            if left == 0 {
                continue;
            }
            blocks += 1;
            let mut pairs = self.pairs.iter();
            for level in 0..beaten.len() {
                beaten[level] = 0;
                for (lower, &nearer) in (0..level).zip(&mut pairs) {
                    beaten[lower] |= local.band(nearer).word(block);
                    beaten[level] |= local.band(nearer.reversed()).word(block);
                }
            }
            while left != 0 {
                let cell = left.trailing_zeros();
                let mut alike = left;
                let mut nearest = 0;
                for (&beaten, &place) in beaten.iter().zip(&stack.places) {
                    let is_nearest = beaten >> cell & 1 == 0;
                    alike &= if is_nearest { !beaten } else { beaten };
                    nearest |= u64::from(is_nearest) << place;
                }
                *self.cells_by_color.entry(nearest).or_default() += planes.weigh(block, &[alike]);
                left ^= alike;
            }
        }
        local.drop_loose_pairs();
        local.work += maps::CLASS * price_f64(blocks * (self.pairs.len() + 8));
    }

    /// Returns the work.
    #[inline(always)]
    pub fn award(&self, rule: TieRule, colorings: &Colorings, totals: &mut GroupTotals) -> f64 {
        for (&nearest, &area) in &self.cells_by_color {
            for list in 0..colorings.len() {
                let mut lowest = u8::MAX;
                let mut highest = 0;
                for place in set_bits(nearest) {
                    let rank = colorings.ranks[place][list];
                    lowest = lowest.min(rank);
                    highest = highest.max(rank);
                }
                if lowest == highest || rule == TieRule::Priority {
                    totals.give(list, lowest, area);
                }
            }
        }
        maps::CLASS * price_f64(self.cells_by_color.len() * colorings.len())
    }
}
