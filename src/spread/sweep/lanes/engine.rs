//! Runs a batch on the widest words that fit in memory, and counts the work.

use super::buffers::{LaneBuffers, LaneLayout};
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
    /// The back end that was used last.
    pub backend: Backend,
    forced: Option<Backend>,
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
        forced: Option<Backend>,
    ) -> Self {
        Self {
            backend: Backend::Portable,
            forced,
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
        if !can_run(settings) || stats.colors > MAX_COLORS {
            return None;
        }
        let planes = stats.colors.next_power_of_two();
        let backend = widest_that_fits(settings.layout.slots(), planes, lists, room)?;
        let limbs = backend.limbs();
        let prices = Prices::new(settings, LaneLayout { planes, limbs }, backend);
        let cells = to_f64(settings.cells);
        let passes = to_f64(lists.div_ceil(64 * limbs));
        // Each site reaches a cell at a tick of its own, but a cell is visited at most once in a
        // tick.
        let sources =
            stats.mean.sources + to_f64(settings.common.iter().filter_map(Seed::color).count());
        let visits_by_sites = 2.0 * run.settled * stats.sites / sources.max(1.0);
        let visits =
            visits_by_sites.min(passes * cells * run.rounds / 2.0).max(passes * run.settled);
        let distinct_seeds = stats.sites + stats.walls + to_f64(settings.common.len());
        let work = prices.visit * visits
            + prices.pass * passes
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
        if !can_run(settings) {
            planner.record_refusal(0.0);
            return None;
        }
        let lists = self.seeds.gather(batch, &settings.common);
        let seeds = to_f64(batch.lists().take(lists).map(<[_]>::len).sum());
        let Some(layout) = self.choose_words(settings, lists) else {
            planner.record_refusal(ITEM * seeds);
            return None;
        };
        let prices = Prices::new(settings, layout, self.backend);
        let mut work = Work {
            running: work_of_seeds(to_f64(lists), seeds, to_f64(self.seeds.all().len())),
            setup: if self.buffers.prepare(layout) { prices.setup } else { 0.0 },
        };
        self.totals = LaneTotals::ZERO;
        let instructions = Instructions::choose(Some(self.backend));
        self.seeds.count_walls(instructions, settings, &mut self.totals.walls[..lists]);
        for first in (0..lists).step_by(64 * layout.limbs) {
            let pass = LanePass {
                settings,
                instructions,
                seeds: &self.seeds,
                palette: &self.palette,
                layout,
                lanes: first..lists.min(first + 64 * layout.limbs),
            };
            let visits = pass.run(&mut self.buffers, &mut self.totals);
            work.running += prices.visit * to_f64(visits) + prices.pass;
        }
        planner.record(work, lists);
        Some(lists)
    }

    /// Sets the palette and the back end for the seeds that were gathered, unless they cannot run
    /// in lanes.
    fn choose_words(&mut self, settings: &Settings, lists: usize) -> Option<LaneLayout> {
        self.palette = self.seeds.finish()?;
        let planes = self.planes();
        let room = self.room.saturating_sub(self.seeds.bytes());
        self.backend = self
            .forced
            .or_else(|| widest_that_fits(settings.layout.slots(), planes, lists, room))?;
        Some(LaneLayout { planes, limbs: self.backend.limbs() })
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

fn can_run(settings: &Settings) -> bool {
    settings.is_plain() && settings.scope.weights.is_none()
}

fn widest_that_fits(slots: usize, planes: usize, lists: usize, room: usize) -> Option<Backend> {
    let mut backends = Backend::available().filter(|backend| lists > 64 || backend.limbs() == 1);
    backends.find(|backend| {
        LaneBuffers::bytes(slots, LaneLayout { planes, limbs: backend.limbs() }) <= room
    })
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
    fn new(settings: &Settings, layout: LaneLayout, backend: Backend) -> Self {
        let slots = settings.layout.slots();
        let bytes = LaneBuffers::bytes(slots, layout);
        let cell_words = WORD * to_f64((layout.planes + 1) * layout.limbs);
        // AVX-512 does twice the words at a time, as long as they come from the cache.
        let is_wide = backend == Backend::Avx512 && cache_penalty(bytes) <= 1.0;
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
