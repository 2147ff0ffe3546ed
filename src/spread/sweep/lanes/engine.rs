//! Runs a batch if its words fit in memory, and counts the work.

use super::buffers::{LIMBS, LaneBuffers};
use super::pass::{LanePass, LaneTotals};
use super::seeds::{LaneSeeds, MAX_COLORS, Palette};
use crate::spread::fate::TieRule;
use crate::spread::seed::Seed;
use crate::spread::single::{STEP, SearchState, Settings};
use crate::spread::summary::{Summary, Weighing, cells_by_color};
use crate::spread::sweep::backend::{Backend, Instructions};
use crate::spread::sweep::batch::{Batch, BatchStats};
use crate::spread::sweep::planner::SweepPlanner;
use crate::spread::sweep::work::{FRESH_BYTE, ITEM, RunSample, WORD, Work, cache_penalty};
use crate::util::to_f64;

#[derive(Clone, Debug)]
pub(crate) struct LaneEngine {
    instructions: Instructions,
    room: usize,
    seeds: LaneSeeds,
    buffers: LaneBuffers,
    totals: LaneTotals,
    palette: Palette,
}

impl LaneEngine {
    pub fn new(
        settings: &Settings,
        search: &SearchState,
        room: usize,
        instructions: Instructions,
    ) -> Self {
        Self {
            instructions,
            room,
            seeds: LaneSeeds::new(room),
            buffers: LaneBuffers::new(settings.layout.slots(), search.open_slots()),
            totals: LaneTotals::ZERO,
            palette: Palette::new(),
        }
    }

    /// An optimistic estimate, since the planner stops an engine that does worse.
    pub fn estimate(
        settings: &Settings,
        stats: &BatchStats,
        run: RunSample,
        lists: usize,
        room: usize,
        is_set_up: bool,
    ) -> Option<Work> {
        let planes = stats.colors.next_power_of_two();
        if !can_run(settings, planes, room) {
            return None;
        }
        let prices = Prices::new(settings, planes);
        // Each site reaches a cell at a tick of its own, but a cell is visited at most once in a
        // tick.
        let sources =
            stats.mean.sources + to_f64(settings.common.iter().filter_map(Seed::color).count());
        let visits_by_sites = 2.0 * run.settled * stats.sites / sources.max(1.0);
        let visits =
            visits_by_sites.min(to_f64(settings.cells) * run.rounds / 2.0).max(run.settled);
        let distinct_seeds = stats.sites + stats.walls + to_f64(settings.common.len());
        let work = prices.visit * visits
            + prices.pass
            + work_of_seeds(to_f64(lists), stats.mean.seeds * to_f64(lists), distinct_seeds);
        Some(Work {
            running: work / to_f64(lists),
            setup: if is_set_up { 0.0 } else { prices.setup },
        })
    }

    /// Runs as many lists as there is room for, and returns their number, unless they cannot run in
    /// lanes. Either way it tells the `planner` of its work.
    pub fn solve(
        &mut self,
        batch: &Batch,
        settings: &Settings,
        planner: &mut SweepPlanner,
    ) -> Option<usize> {
        let lists = self.seeds.gather(batch, &settings.common);
        let seeds = to_f64(batch.lists().take(lists.max(1)).map(<[_]>::len).sum());
        let palette = self.seeds.finish();
        let room = self.room.saturating_sub(self.seeds.bytes());
        let fits = |palette: &Palette| can_run(settings, palette.len().next_power_of_two(), room);
        let Some(palette) = palette.filter(fits).filter(|_| lists > 0) else {
            planner.record_refusal(ITEM * seeds);
            return None;
        };
        self.palette = palette;
        let prices = Prices::new(settings, self.planes());
        let setup = if self.buffers.prepare(self.planes()) { prices.setup } else { 0.0 };
        self.totals = LaneTotals::ZERO;
        let instructions = self.instructions;
        let pass =
            LanePass { settings, instructions, seeds: &self.seeds, palette: &self.palette, lists };
        let visits = to_f64(pass.run(&mut self.buffers, &mut self.totals));
        let of_seeds = work_of_seeds(to_f64(lists), seeds, to_f64(self.seeds.all().len()));
        planner
            .record(Work { running: prices.visit * visits + prices.pass + of_seeds, setup }, lists);
        Some(lists)
    }

    #[expect(clippy::inline_always, reason = "a summary is then made in its place, and not copied")]
    #[inline(always)]
    pub fn summary(&self, lane: usize, settings: &Settings) -> Summary {
        let totals = &self.totals;
        let planes = self.planes();
        let settled = totals.settled[lane] as usize;
        let reached = settled - totals.walls[lane] as usize;
        let marks: usize = totals.colors[..planes].iter().map(|counts| counts[lane] as usize).sum();
        // A shared tie is marked in every plane, and any other tie in none.
        let shared = if settings.rule == TieRule::Share && planes > 1 {
            (marks - reached) / (planes - 1)
        } else {
            0
        };
        Summary {
            cells_by_color: cells_by_color(&self.palette, |plane| {
                totals.colors[plane][lane] as usize - shared
            }),
            weighing: Weighing::Unsummed,
            ties: reached + shared * planes - marks,
            unreached: settings.scope.cells - settled,
            last_tick: (reached > 0).then_some(totals.last_tick[lane]),
        }
    }

    #[inline]
    fn planes(&self) -> usize {
        self.palette.len().next_power_of_two()
    }
}

fn can_run(settings: &Settings, planes: usize, room: usize) -> bool {
    let fits = planes <= MAX_COLORS && LaneBuffers::bytes(settings.layout.slots(), planes) <= room;
    fits && settings.is_plain() && settings.scope.weights.is_none()
}

/// The work of each operation, for the estimate and the count alike.
struct Prices {
    /// The work of visiting a cell in one tick.
    visit: f64,
    /// The work of counting and clearing all slots, after a pass.
    pass: f64,
    setup: f64,
}

impl Prices {
    fn new(settings: &Settings, planes: usize) -> Self {
        let slots = settings.layout.slots();
        let bytes = LaneBuffers::bytes(slots, planes);
        let cell_words = WORD * to_f64((planes + 1) * LIMBS);
        // AVX-512 does twice the words at a time, as long as they come from the cache.
        let is_wide =
            Backend::available().next() == Some(Backend::Avx512) && cache_penalty(bytes) <= 1.0;
        let visited_words = if is_wide { cell_words / 2.0 } else { cell_words };
        Self {
            visit: (settings.degree + 2.0) * (STEP + visited_words) * cache_penalty(bytes),
            pass: to_f64(slots) * 2.0 * cell_words * cache_penalty(bytes),
            setup: ITEM * to_f64(settings.cells) + FRESH_BYTE * to_f64(bytes),
        }
    }
}

/// The work that does not depend on how far the runs spread. Each list is read ahead and gets a
/// summary, and each distinct seed is stored and sorted.
fn work_of_seeds(lists: f64, seeds: f64, distinct_seeds: f64) -> f64 {
    ITEM * (4.0 * lists + seeds / 2.0 + 10.0 * distinct_seeds)
}
