//! Settles the equidistant cells where ties spread or the lowest colour wins.
//!
//! No tie then delays anything, so a cell's fate follows from the colours of its nearest sites
//! alone. Cells that have the same nearest sites form a *class*, and are counted together.

use rustc_hash::FxHashMap;

use super::cache::{DominanceId, LocalCache};
use super::colorings::{Colorings, MOST_SITES};
use super::key::Key;
use super::prices;
use super::tables::Area;
use super::totals::GroupTotals;
use super::voronoi::VoronoiStack;
use crate::spread::fate::TieRule;
use crate::util::{set_bits, to_f64};

#[derive(Clone, Debug, Default)]
pub(super) struct TieClasses {
    /// The key is the set of the positions of the nearest sites.
    areas: FxHashMap<u64, Area>,
    /// For each level of the stack and each level below it, the cells that are nearer to the upper
    /// one.
    pairs: Vec<DominanceId>,
}

impl TieClasses {
    pub fn classify<K: Key>(
        &mut self,
        equidistant: &[u64],
        stack: &VoronoiStack<K>,
        local: &mut LocalCache<K>,
    ) {
        self.areas.clear();
        self.pairs.clear();
        for (level, &map) in stack.maps.iter().enumerate() {
            for &lower in &stack.maps[..level] {
                self.pairs.push(local.nearer(map, lower));
            }
        }
        let planes = &local.tables().planes;
        let mut blocks = 0;
        // For each level, the cells of one block to which some other site is nearer.
        let mut beaten = [0_u64; MOST_SITES];
        let beaten = &mut beaten[..stack.maps.len()];
        for (block, (&cells, &counted)) in equidistant.iter().zip(&planes.counted).enumerate() {
            let mut unclassified = cells & counted;
            if unclassified == 0 {
                continue;
            }
            blocks += 1;
            let mut pairs = self.pairs.iter();
            for level in 0..beaten.len() {
                beaten[level] = 0;
                for (lower, &nearer) in (0..level).zip(&mut pairs) {
                    beaten[lower] |= local.cells(nearer).word(block);
                    beaten[level] |= local.cells(nearer.reversed()).word(block);
                }
            }
            while unclassified != 0 {
                let cell = unclassified.trailing_zeros();
                let mut class = unclassified;
                let mut nearest = 0;
                for (&beaten, &position) in beaten.iter().zip(&stack.positions) {
                    let is_nearest = beaten >> cell & 1 == 0;
                    class &= if is_nearest { !beaten } else { beaten };
                    nearest |= u64::from(is_nearest) << position;
                }
                *self.areas.entry(nearest).or_default() += planes.area(block, &[class]);
                unclassified ^= class;
            }
        }
        local.drop_temporary_pairs();
        local.work.running += prices::SMALL_ITEM * to_f64(blocks * (self.pairs.len() + 8));
    }

    /// Gives each class to its colour in each list, unless it is tied there. Returns the work.
    pub fn add_to(&self, totals: &mut GroupTotals, rule: TieRule, colorings: &Colorings) -> f64 {
        for (&nearest, &area) in &self.areas {
            for list in 0..colorings.len() {
                let mut lowest = u8::MAX;
                let mut highest = 0;
                for position in set_bits(nearest) {
                    let id = colorings.color_ids[position][list];
                    lowest = lowest.min(id);
                    highest = highest.max(id);
                }
                if lowest == highest || rule == TieRule::Priority {
                    totals.add(list, lowest, area);
                }
            }
        }
        prices::SMALL_ITEM * to_f64(self.areas.len() * colorings.len())
    }
}
