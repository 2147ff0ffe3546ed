//! What sweeps and siting share: both make one run for each site, and both count its work.

use super::settings::Settings;
use super::state::SearchState;
use crate::spread::seed::{Seed, SeedKind};

/// The work of following one step between cells. A unit is about one pass through an inner loop.
pub(crate) const STEP: f64 = 1.3;
/// The work of a step that has a cost, and so goes through a queue.
const QUEUED_STEP: f64 = 4.0;

/// The work for a run to settle one cell.
#[inline]
pub(crate) fn work_to_settle(settings: &Settings) -> f64 {
    settings.degree * if settings.costs.is_some() { QUEUED_STEP } else { STEP }
}

impl SearchState {
    /// Spreads from the sources among `seeds`, as one colour. The common walls hold, but the common
    /// sources are left out.
    pub fn run_among_walls<'a>(
        &mut self,
        settings: &Settings,
        seeds: impl IntoIterator<Item = &'a Seed<u32>>,
    ) {
        self.reset();
        for wall in settings.common.iter().filter(|seed| seed.kind == SeedKind::Wall) {
            self.seed(wall.cell as usize, wall.kind);
        }
        for seed in seeds {
            if let Some(start) = seed.start() {
                self.seed(seed.cell as usize, SeedKind::Source { start, color: 0 });
            }
        }
        self.run(settings, true);
    }
}
