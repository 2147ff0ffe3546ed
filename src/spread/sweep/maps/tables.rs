//! The tables that follow from the settings alone, whatever the sites are.

use super::key::Packing;
use crate::spread::seed::{Seed, SeedKind};
use crate::spread::single::{SearchState, Settings};
use crate::spread::sweep::backend::Instructions;
use crate::spread::sweep::batch::Site;

#[derive(Debug)]
pub(crate) struct SpaceTables {
    pub settings: Settings,
    pub instructions: Instructions,
    pub packing: Packing,
    /// The colours of the common sources, sorted.
    pub common_colors: Vec<usize>,
    /// The counted cells that are not common walls.
    pub open_cells: usize,
}

impl SpaceTables {
    pub fn new(settings: &Settings, instructions: Instructions) -> Self {
        let walls = settings.common.iter().filter(|seed| seed.kind == SeedKind::Wall);
        let mut walls: Vec<u32> = walls.map(|seed| seed.cell).collect();
        walls.sort_unstable();
        walls.dedup();
        let mut common_colors: Vec<usize> =
            settings.common.iter().filter_map(Seed::color).collect();
        common_colors.sort_unstable();
        common_colors.dedup();
        Self {
            settings: settings.clone(),
            instructions,
            packing: Packing::new(settings),
            common_colors,
            open_cells: settings.scope.cells - settings.scope.counted_among(&walls).count(),
        }
    }

    /// A map has a key for each slot, and is filled up to whole blocks of 64.
    #[inline]
    pub fn blocks(&self) -> usize {
        self.settings.layout.slots().div_ceil(64)
    }

    #[inline]
    pub fn has_weights(&self) -> bool {
        self.settings.scope.weights.is_some()
    }

    /// Spreads from the `site` alone, among the common walls.
    pub fn run_from(&self, site: Site, search: &mut SearchState) {
        let settings = &self.settings;
        if let Some(color) = site.common_index().map(|index| self.common_colors[index]) {
            let sources = settings.common.iter().filter(|seed| seed.color() == Some(color));
            search.run_among_walls(settings, sources);
        } else {
            search.run_among_walls(settings, &[Seed::source_at(site.slot, 0, site.start)]);
        }
    }
}
