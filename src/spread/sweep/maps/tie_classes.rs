//! Settles the equidistant cells where ties spread or the lowest colour wins.
//!
//! No tie then delays anything, so a cell's fate follows from the colours of its nearest sites
//! alone. Cells that have the same nearest sites form a *class*, and are counted together.

use rustc_hash::FxHashMap;

use super::colorings::Colorings;
use super::key::Key;
use super::prices;
use super::totals::{Area, GroupTotals};
use super::voronoi::VoronoiStack;
use crate::spread::fate::TieRule;
use crate::util::{set_bits, to_f64};

#[derive(Clone, Debug, Default)]
pub(super) struct TieClasses {
    /// The key is the set of the positions of the nearest sites.
    areas: FxHashMap<u64, Area>,
}

impl TieClasses {
    /// Returns the work.
    pub fn classify<K: Key>(&mut self, equidistant: &[u32], stack: &VoronoiStack<K>) -> f64 {
        self.areas.clear();
        let scope = &stack.cache.settings.scope;
        for slot in scope.counted_among(equidistant) {
            let area = self.areas.entry(stack.nearest_to(slot)).or_default();
            area.cells += 1;
            area.weight += scope.weights.as_ref().map_or(0, |weights| u64::from(weights[slot]));
        }
        prices::SMALL_ITEM * to_f64(equidistant.len() * stack.positions.len())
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
