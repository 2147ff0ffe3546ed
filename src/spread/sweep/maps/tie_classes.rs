//! Settles the equidistant cells where ties spread or the lowest colour wins.
//!
//! No tie then delays anything, so a cell's fate follows from the colours of its nearest sites
//! alone. Cells that have the same nearest sites form a *class*, and are counted together.

use rustc_hash::FxHashMap;

use super::colorings::Colorings;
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
    /// For each level of the stack in turn, the cells to which some other site is nearer.
    beaten: Vec<u64>,
}

impl TieClasses {
    pub fn classify<K: Key>(&mut self, equidistant: &[u64], stack: &mut VoronoiStack<K>) {
        self.areas.clear();
        stack.find_beaten(&mut self.beaten);
        let tables = &stack.cache.tables;
        for (block, (&cells, &counted)) in equidistant.iter().zip(&tables.counted).enumerate() {
            let mut unclassified = cells & counted;
            while unclassified != 0 {
                let cell = unclassified.trailing_zeros();
                let mut class = unclassified;
                let mut nearest = 0;
                for (level, &position) in stack.positions.iter().enumerate() {
                    let beaten = self.beaten[level * equidistant.len() + block];
                    let is_nearest = beaten >> cell & 1 == 0;
                    class &= if is_nearest { !beaten } else { beaten };
                    nearest |= u64::from(is_nearest) << position;
                }
                let (sum, area) =
                    (self.areas.entry(nearest).or_default(), tables.area(block, &[class]));
                sum.cells += area.cells;
                sum.weight += area.weight;
                unclassified ^= class;
                stack.work.running += prices::SMALL_ITEM * to_f64(stack.positions.len());
            }
        }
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
