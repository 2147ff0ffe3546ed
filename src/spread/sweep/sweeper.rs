//! Turns the lists in a batch into summaries, by whichever method the planner picks.
#![expect(clippy::inline_always, reason = "a summary is then made in its place, and not copied")]

use std::ops::Range;
use std::sync::Arc;

use super::backend::Backend;
use super::batch::{Batch, MOST_LISTS};
use super::batch_stats::BatchStats;
use super::lanes::{DenseSpace, LanePasses, RunnerUp};
use super::maps::{AnyDistanceCache, Colorings, MOST_COLORINGS, SiteMaps};
use super::planner::{Method, Planner, Work};
use super::prices::{FEW_LISTS, SINGLE_BATCH, memory_shares, price_f64};
use super::shared::{Scratch, Shared};
use crate::spread::seed::Seed;
use crate::spread::single::{SearchState, Settings, summarize};
use crate::spread::summary::Summary;

#[derive(Clone, Debug)]
pub(crate) struct Sweeper {
    pub batch: Batch,
    /// The lists that the source promises beyond the batch; `None` if it has none to add.
    pub promised: Option<usize>,
    settings: Settings,
    shared: Arc<Shared>,
    scratch: Scratch,
    lanes: Option<Box<LanePasses>>,
    /// The answers that are to be given out, and who has them.
    ready: Range<usize>,
    ready_by: Method,
    epochs: usize,
}

impl Sweeper {
    pub fn new(
        settings: &Settings,
        shared: &Arc<Shared>,
        search: impl FnOnce() -> SearchState,
    ) -> Self {
        let fresh = || Scratch { search: search(), planner: Planner::new(), maps: None };
        let mut scratch = shared.lend().unwrap_or_else(fresh);
        if scratch.planner.method == Method::Lanes {
            scratch.planner.end_epoch();
        }
        Self {
            batch: Batch::new(memory_shares(settings.memory_limit)[0] / size_of::<Seed<u32>>()),
            promised: Some(0),
            settings: settings.clone(),
            shared: Arc::clone(shared),
            scratch,
            lanes: None,
            ready: 0..0,
            ready_by: Method::Single,
            epochs: 0,
        }
    }

    /// Whether there is a summary to [`take`](Self::take). If not, the batch must be filled first.
    #[inline]
    pub fn is_ready(&mut self) -> bool {
        !self.ready.is_empty() || self.prepare()
    }

    #[inline(always)]
    pub fn take(&mut self) -> Summary {
        let lane = self.ready.start;
        self.ready.start += 1;
        match (self.ready_by, &self.lanes, &self.scratch.maps) {
            (Method::Lanes, Some(lanes), _) => lanes.summary(lane, &self.settings),
            (Method::Maps, _, Some(maps)) => maps.totals.summary(lane),
            _ => self.run_first(),
        }
    }

    /// The lists that the batch should be filled to.
    pub fn batch_target(&self) -> usize {
        if self.epoch() == Some(Method::Single) { SINGLE_BATCH } else { MOST_LISTS }
    }

    /// The method in force, unless a new plan is due.
    #[inline]
    pub fn epoch(&self) -> Option<Method> {
        Some(self.scratch.planner.method).filter(|_| !self.scratch.planner.is_due())
    }

    /// Whether the next list may go [past the batch](Self::run).
    #[inline]
    pub fn runs_singly(&self) -> bool {
        self.epoch() == Some(Method::Single) && self.batch.len() == 0 && self.ready.is_empty()
    }

    #[inline(always)]
    pub fn run(&mut self, seeds: impl Iterator<Item = Seed<u32>>) -> Summary {
        self.ready_by = Method::Single;
        self.scratch.run(&self.settings, seeds);
        summarize(&self.scratch.search, &self.settings.scope)
    }

    /// The summaries that will come without more lists.
    pub fn in_hand(&self) -> usize {
        self.batch.len() + if self.ready_by == Method::Single { 0 } else { self.ready.len() }
    }

    /// Room for lists whose sites have the `colors` in any order, if maps can take them.
    pub fn colorings_for(&self, colors: &[usize]) -> Option<Colorings> {
        self.scratch.maps.as_ref()?.colorings_for(colors)
    }

    /// Solves the `colorings` of `slots` by maps, past the batch, if they are fit for it.
    pub fn take_colorings(
        &mut self,
        slots: impl Iterator<Item = u32>,
        colorings: &Colorings,
    ) -> bool {
        let Scratch { search, planner, maps: Some(maps) } = &mut self.scratch else { return false };
        let (solved, work) = maps.solve_colorings(slots, colorings, search, planner.alternative());
        let lists = if solved { colorings.len() } else { 0 };
        planner.record(work, lists);
        self.ready = 0..lists;
        self.ready_by = Method::Maps;
        solved
    }

    #[cfg(feature = "_switches")]
    pub fn current(&self) -> (Method, Option<Backend>, usize) {
        let lanes = self.lanes.as_ref().filter(|_| self.ready_by == Method::Lanes);
        (self.ready_by, lanes.map(|lanes| lanes.backend), self.ready.end)
    }

    #[inline(never)]
    fn prepare(&mut self) -> bool {
        loop {
            let epoch = self.epoch().or_else(|| self.needs_sample().then_some(Method::Single));
            let wanted = match epoch {
                Some(Method::Single) => 1,
                Some(Method::Maps) => MOST_COLORINGS,
                Some(Method::Lanes) | None => MOST_LISTS,
            };
            let lists = self.batch.len();
            if lists == 0 || (lists < wanted && self.promised.is_some() && !self.batch.is_crowded())
            {
                return false;
            }
            (self.ready_by, self.ready) = match epoch {
                Some(Method::Single) => (Method::Single, 0..1),
                Some(Method::Maps) => self.by_maps(),
                Some(Method::Lanes) => self.by_lanes(),
                None => {
                    self.plan();
                    continue;
                }
            };
            if !self.ready.is_empty() {
                return true;
            }
        }
    }

    fn needs_sample(&self) -> bool {
        !self.scratch.planner.is_sampled && self.shared.forced == (None, Vec::new())
    }

    fn run_first(&mut self) -> Summary {
        self.scratch.run(&self.settings, self.batch.first().iter().copied());
        self.batch.advance(1);
        summarize(&self.scratch.search, &self.settings.scope)
    }

    #[inline]
    fn by_maps(&mut self) -> (Method, Range<usize>) {
        let Scratch { search, planner, maps: Some(maps) } = &mut self.scratch else {
            return (Method::Single, 0..1);
        };
        let (lists, solved, work) = maps.solve_first(&self.batch, search, planner.alternative());
        if solved {
            self.batch.advance(lists);
        }
        planner.record(work, if solved { lists } else { 0 });
        (if solved { Method::Maps } else { Method::Single }, 0..lists)
    }

    fn by_lanes(&mut self) -> (Method, Range<usize>) {
        let settings = &self.settings;
        let room = self.room_for_lanes();
        let dense =
            self.shared.dense.get_or_init(|| DenseSpace::new(settings, &self.scratch.search));
        let lanes = self.lanes.get_or_insert_with(|| Box::new(LanePasses::new(room)));
        let planner = &mut self.scratch.planner;
        let runner_up = RunnerUp { each_list: planner.runner_up, settled: planner.sample.settled };
        match lanes.solve(&self.batch, settings, dense, self.shared.forced.0, runner_up) {
            Ok((lists, work)) => {
                self.batch.advance(lists);
                planner.record(Work { running: work, setup: 0.0 }, lists);
                (Method::Lanes, 0..lists)
            }
            Err(failure) => {
                planner.record_failure(failure.work, failure.each_list);
                (Method::Single, 0..1)
            }
        }
    }

    fn room_for_lanes(&self) -> usize {
        let maps = self.shared.cache.get().map_or(0, AnyDistanceCache::bytes);
        let seeds = self.batch.seeds.capacity() * size_of::<Seed<u32>>();
        self.settings.memory_limit.saturating_sub(maps + seeds)
    }

    fn plan(&mut self) {
        let lists = self.batch.len();
        let room = self.room_for_lanes();
        let settings = &self.settings;
        let shared = &*self.shared;
        let planner = &mut self.scratch.planner;
        let cache = shared.cache.get();
        self.epochs += 1;
        match &shared.forced {
            (_, turns) if !turns.is_empty() => {
                // Stints of all lengths, so that they end in all places.
                let work = price_f64(self.epochs.pow(3) % 97 + 1) * 300.0;
                planner.force(turns[(self.epochs - 1) % turns.len()], work);
            }
            (Some(_), _) => planner.force(Method::Lanes, 1.0),
            _ if lists <= FEW_LISTS && cache.is_none() => planner.force(Method::Single, 1.0),
            _ => {
                let has_map = |slot, start| cache.is_some_and(|cache| cache.has_map(slot, start));
                let stats = BatchStats::new(
                    &self.batch,
                    &settings.common,
                    planner.survey_size(lists),
                    has_map,
                );
                let horizon = planner.horizon(lists, self.promised.unwrap_or(0));
                let is_set_up = self.lanes.is_some();
                let lanes =
                    LanePasses::estimate(settings, &stats, planner.sample, lists, room, is_set_up);
                let maps = SiteMaps::estimate(settings, &stats, planner.sample, horizon, cache);
                planner.plan(
                    [(Method::Lanes, lanes), (Method::Maps, maps)],
                    lists,
                    horizon,
                    stats.read,
                );
            }
        }
        // Each engine may count on all the memory that the atlas leaves.
        if planner.method != Method::Lanes {
            self.lanes = None;
        }
        if planner.method != Method::Maps {
            self.scratch.maps = None;
        } else if self.scratch.maps.is_none() {
            let cache = shared.cache.get_or_init(|| AnyDistanceCache::new(settings));
            self.scratch.maps = Some(Box::new(SiteMaps::new(cache, shared.forced.0)));
        }
    }
}

impl Drop for Sweeper {
    fn drop(&mut self) {
        let empty = Scratch { search: SearchState::default(), planner: Planner::new(), maps: None };
        self.shared.take_back(std::mem::replace(&mut self.scratch, empty));
    }
}
