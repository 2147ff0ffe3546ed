//! From a batch to a summary for each lane, on the widest words that fit.

use super::abort_check::{AbortCheck, RunnerUp, price_of_touch};
use super::buffers::LaneBuffers;
use super::dense::DenseSpace;
use super::dispatch::run_pass;
use super::kernel::{LaneInput, LaneTotals};
use super::seeds::{LaneSeed, LaneSeeds, MAX_COLORS, Palette};
use crate::spread::fate::TieRule;
use crate::spread::single::Settings;
use crate::spread::summary::{Summary, WeightsByColor, cells_by_color};
use crate::spread::sweep::backend::Backend;
use crate::spread::sweep::batch::{Batch, MOST_LISTS};
use crate::spread::sweep::batch_stats::BatchStats;
use crate::spread::sweep::planner::{CostEstimate, RunSample};
use crate::spread::sweep::prices::lanes;
use crate::spread::sweep::prices::{FRESH_BYTE, price_f64};

const PAGE_BYTES: f64 = 4096.0;

#[derive(Clone, Debug)]
pub(crate) struct LanePasses {
    /// The one that was used last.
    pub backend: Backend,
    room: usize,
    lane_seeds: LaneSeeds,
    buffers: LaneBuffers,
    totals: LaneTotals,
    palette: Palette,
}

/// The work that was lost, and what a list would have cost.
pub(crate) struct Failure {
    pub work: f64,
    pub each_list: f64,
}

fn can_run(settings: &Settings) -> bool {
    settings.costs.is_none() && settings.scope.weights.is_none()
}

fn widest_that_fits(cells: usize, planes: usize, lists: usize, room: usize) -> Option<Backend> {
    let mut backends = Backend::available().filter(|backend| lists > 64 || backend.limbs() == 1);
    backends.find(|backend| LaneBuffers::bytes(cells, planes, backend.limbs()) <= room)
}

/// For all but the spreading.
fn price_of_passes(
    settings: &Settings,
    passes: usize,
    lists: usize,
    seeds: f64,
    lane_seeds: f64,
) -> f64 {
    let each_pass =
        lanes::PASS + lanes::SCAN * price_f64(settings.cells) + lanes::EVENT * lane_seeds;
    each_pass * price_f64(passes) + lanes::LIST * price_f64(lists) + lanes::SEED * seeds
}

impl LanePasses {
    pub fn new(room: usize) -> Self {
        let zeros = [0; MOST_LISTS];
        Self {
            backend: Backend::Portable,
            room,
            lane_seeds: LaneSeeds::new(room),
            buffers: LaneBuffers::default(),
            totals: LaneTotals {
                colors: [zeros; MAX_COLORS],
                settled: zeros,
                walls: zeros,
                last_tick: [0; MOST_LISTS],
            },
            palette: Palette::new(),
        }
    }

    /// A hopeful estimate, since a pass that goes badly is given up early.
    pub fn estimate(
        settings: &Settings,
        stats: &BatchStats,
        run: RunSample,
        lists: usize,
        room: usize,
        is_set_up: bool,
    ) -> Option<CostEstimate> {
        if !can_run(settings) || stats.colors > MAX_COLORS {
            return None;
        }
        let cells = price_f64(settings.cells);
        let planes = stats.colors.next_power_of_two();
        let limbs = widest_that_fits(settings.cells, planes, lists, room)?.limbs();
        let passes = lists.div_ceil(64 * limbs);
        // Each site brings a cell its own ticks, but the cell is touched once a tick at most.
        let by_sites =
            run.settled * (lanes::TOUCHES * stats.sites / stats.sources.max(1.0)).max(1.0);
        let touches = by_sites
            .min(price_f64(passes) * cells * run.rounds / 2.0)
            .max(price_f64(passes) * run.settled);
        let lane_seeds = stats.sites + price_f64(settings.common.len());
        let work = touches * price_of_touch(settings, planes, limbs)
            + price_of_passes(settings, passes, lists, stats.seeds * price_f64(lists), lane_seeds);
        let bytes =
            price_f64(LaneBuffers::bytes(settings.cells, planes, limbs)).min(PAGE_BYTES * touches);
        let setup = if is_set_up { 0.0 } else { lanes::SETUP * cells + FRESH_BYTE * bytes };
        Some(CostEstimate { each_list: work / price_f64(lists), setup })
    }

    /// Runs as many lists as there is room for, and gives their number and the work.
    pub fn solve(
        &mut self,
        batch: &Batch,
        settings: &Settings,
        dense: &DenseSpace,
        forced: Option<Backend>,
        runner_up: RunnerUp,
    ) -> Result<(usize, f64), Failure> {
        let (lists, seeds) = self.gather(batch, settings);
        let lane_seeds = price_f64(self.lane_seeds.list.len());
        let filing = price_of_passes(settings, 1, lists, price_f64(seeds), lane_seeds);
        let unfit = || Failure { work: filing, each_list: f64::INFINITY };
        let palette = self.lane_seeds.finish(|slot| dense.index_by_slot[slot as usize]);
        self.palette = palette.filter(|_| can_run(settings)).ok_or_else(unfit)?;
        let room =
            self.room.saturating_sub(self.lane_seeds.list.capacity() * size_of::<LaneSeed>());
        let fitting = || widest_that_fits(settings.cells, self.planes(), lists, room);
        self.backend = forced.or_else(fitting).ok_or_else(unfit)?;

        let planes = self.planes();
        let limbs = self.backend.limbs();
        let mut abort_check =
            AbortCheck::new(price_of_touch(settings, planes, limbs), runner_up, lists);
        self.buffers.prepare(settings.cells, planes, limbs);
        for first in (0..lists).step_by(64 * limbs) {
            let input = LaneInput {
                settings,
                counted: dense.counted.as_deref(),
                lane_seeds: &self.lane_seeds.list,
                palette: &self.palette,
                planes,
                lanes: first..lists.min(first + 64 * limbs),
            };
            let buffers = &mut self.buffers;
            let totals = &mut self.totals;
            if run_pass(self.backend, &dense.adjacency, &input, buffers, totals, &mut abort_check)
                .is_none()
            {
                let bytes = price_f64(LaneBuffers::bytes(settings.cells, planes, limbs));
                self.buffers = LaneBuffers::default();
                let work = filing + abort_check.work() + FRESH_BYTE * bytes;
                return Err(Failure { work, each_list: abort_check.foreseen() / price_f64(lists) });
            }
        }
        let passes = lists.div_ceil(64 * limbs);
        Ok((
            lists,
            abort_check.work()
                + price_of_passes(settings, passes, lists, price_f64(seeds), lane_seeds),
        ))
    }

    /// Returns how many lists and seeds were filed.
    fn gather(&mut self, batch: &Batch, settings: &Settings) -> (usize, usize) {
        self.lane_seeds.start(&settings.common);
        let mut seeds = 0;
        for (lane, list) in batch.lists().enumerate() {
            for &seed in list {
                self.lane_seeds.add(seed, lane);
            }
            seeds += list.len();
            if self.lane_seeds.is_crowded() {
                return (lane + 1, seeds);
            }
        }
        (batch.len(), seeds)
    }

    #[inline]
    pub fn summary(&self, lane: usize, settings: &Settings) -> Summary {
        let totals = &self.totals;
        let planes = self.planes();
        let settled = totals.settled[lane] as usize;
        let reached = settled - totals.walls[lane] as usize;
        let marks: usize = totals.colors[..planes].iter().map(|counts| counts[lane] as usize).sum();
        // A shared tie is marked in every plane, any other tie in none.
        let shared = if settings.rule == TieRule::Share && planes > 1 {
            (marks - reached) / (planes - 1)
        } else {
            0
        };
        Summary {
            cells_by_color: cells_by_color(&self.palette, |rank| {
                totals.colors[rank][lane] as usize - shared
            }),
            weights: WeightsByColor::new(),
            weighted_time: 0,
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
