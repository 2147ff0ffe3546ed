//! From a batch to a summary for each lane, on the widest words that fit.

use super::arena::Arena;
use super::dispatch::run_pass;
use super::events::{Event, Events, MAX_COLORS, Palette};
use super::kernel::{Pass, Totals};
use super::links::Dense;
use super::odds::{Odds, Rival, price_of_touch};
use crate::spread::settings::Settings;
use crate::spread::summary::{Summary, Weights, holdings};
use crate::spread::sweep::backend::Backend;
use crate::spread::sweep::batch::{Batch, MOST_LISTS};
use crate::spread::sweep::planner::{Quote, Sample};
use crate::spread::sweep::prices::{FRESH_BYTE, float, lanes};
use crate::spread::sweep::survey::Survey;
use crate::spread::tie_rule::TieRule;

const PAGE_BYTES: f64 = 4096.0;

#[derive(Clone, Debug)]
pub(in crate::spread::sweep) struct LanePasses {
    /// The one that was used last.
    pub backend: Backend,
    room: usize,
    events: Events,
    arena: Arena,
    totals: Totals,
    palette: Palette,
}

/// The work that was lost, and what a list would have cost.
pub(in crate::spread::sweep) struct Failure {
    pub work: f64,
    pub each_list: f64,
}

fn can_run(settings: &Settings) -> bool {
    settings.costs.is_none() && settings.scope.weights.is_none()
}

fn widest_that_fits(cells: usize, planes: usize, lists: usize, room: usize) -> Option<Backend> {
    let mut backends = Backend::available().filter(|backend| lists > 64 || backend.limbs() == 1);
    backends.find(|backend| Arena::bytes(cells, planes, backend.limbs()) <= room)
}

/// For all but the spreading.
fn price_of_passes(
    settings: &Settings,
    passes: usize,
    lists: usize,
    seeds: f64,
    events: f64,
) -> f64 {
    let each_pass = lanes::PASS + lanes::SCAN * float(settings.cells) + lanes::EVENT * events;
    each_pass * float(passes) + lanes::LIST * float(lists) + lanes::SEED * seeds
}

impl LanePasses {
    pub fn new(room: usize) -> Self {
        let zeros = [0; MOST_LISTS];
        Self {
            backend: Backend::Portable,
            room,
            events: Events::new(room),
            arena: Arena::default(),
            totals: Totals {
                colors: [zeros; MAX_COLORS],
                settled: zeros,
                walls: zeros,
                last_tick: [0; MOST_LISTS],
            },
            palette: Palette::new(),
        }
    }

    /// A hopeful estimate, since a pass that goes badly is given up early.
    pub fn quote(
        settings: &Settings,
        survey: &Survey,
        run: Sample,
        lists: usize,
        room: usize,
        is_set_up: bool,
    ) -> Option<Quote> {
        if !can_run(settings) || survey.colors > MAX_COLORS {
            return None;
        }
        let (cells, planes) = (float(settings.cells), survey.colors.next_power_of_two());
        let limbs = widest_that_fits(settings.cells, planes, lists, room)?.limbs();
        let passes = lists.div_ceil(64 * limbs);
        // Each site brings a cell its own ticks, but the cell is touched once a tick at most.
        let by_sites =
            run.settled * (lanes::TOUCHES * survey.sites / survey.sources.max(1.0)).max(1.0);
        let touches =
            by_sites.min(float(passes) * cells * run.rounds / 2.0).max(float(passes) * run.settled);
        let events = survey.sites + float(settings.common.len());
        let work = touches * price_of_touch(settings, planes, limbs)
            + price_of_passes(settings, passes, lists, survey.seeds * float(lists), events);
        let bytes = float(Arena::bytes(settings.cells, planes, limbs)).min(PAGE_BYTES * touches);
        let setup = if is_set_up { 0.0 } else { lanes::SETUP * cells + FRESH_BYTE * bytes };
        Some(Quote { each_list: work / float(lists), setup })
    }

    /// Runs as many lists as there is room for, and gives their number and the work.
    pub fn solve(
        &mut self,
        batch: &Batch,
        settings: &Settings,
        dense: &Dense,
        forced: Option<Backend>,
        rival: Rival,
    ) -> Result<(usize, f64), Failure> {
        let (lists, seeds) = self.gather(batch, settings);
        let events = float(self.events.list.len());
        let filing = price_of_passes(settings, 1, lists, float(seeds), events);
        let unfit = || Failure { work: filing, each_list: f64::INFINITY };
        let palette = self.events.finish(|slot| dense.index_by_slot[slot as usize]);
        self.palette = palette.filter(|_| can_run(settings)).ok_or_else(unfit)?;
        let room = self.room.saturating_sub(self.events.list.capacity() * size_of::<Event>());
        let fitting = || widest_that_fits(settings.cells, self.planes(), lists, room);
        self.backend = forced.or_else(fitting).ok_or_else(unfit)?;

        let (planes, limbs) = (self.planes(), self.backend.limbs());
        let mut odds = Odds::new(price_of_touch(settings, planes, limbs), rival, lists);
        self.arena.prepare(settings.cells, planes, limbs);
        for first in (0..lists).step_by(64 * limbs) {
            let pass = Pass {
                settings,
                counted: dense.counted.as_deref(),
                events: &self.events.list,
                palette: &self.palette,
                planes,
                lanes: first..lists.min(first + 64 * limbs),
            };
            let (arena, totals) = (&mut self.arena, &mut self.totals);
            if run_pass(self.backend, &dense.links, &pass, arena, totals, &mut odds).is_none() {
                let bytes = float(Arena::bytes(settings.cells, planes, limbs));
                self.arena = Arena::default();
                let work = filing + odds.work() + FRESH_BYTE * bytes;
                return Err(Failure { work, each_list: odds.foreseen() / float(lists) });
            }
        }
        let passes = lists.div_ceil(64 * limbs);
        Ok((lists, odds.work() + price_of_passes(settings, passes, lists, float(seeds), events)))
    }

    /// Returns how many lists and seeds were filed.
    fn gather(&mut self, batch: &Batch, settings: &Settings) -> (usize, usize) {
        self.events.start(&settings.common);
        let mut seeds = 0;
        for (lane, list) in batch.lists().enumerate() {
            for &seed in list {
                self.events.add(seed, lane);
            }
            seeds += list.len();
            if self.events.is_crowded() {
                return (lane + 1, seeds);
            }
        }
        (batch.len(), seeds)
    }

    #[inline]
    pub fn summary(&self, lane: usize, settings: &Settings) -> Summary {
        let (totals, planes) = (&self.totals, self.planes());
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
            holdings: holdings(&self.palette, |rank| totals.colors[rank][lane] as usize - shared),
            weights: Weights::new(),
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
