//! Turns the lists in a batch into summaries, by whichever method the planner picks.
#![expect(clippy::inline_always, reason = "a summary is then built in place, and not copied")]

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::backend::Instructions;
use super::batch::{Batch, BatchStats, MOST_LISTS};
use super::lanes::LaneEngine;
use super::maps::{Colorings, DistanceCache, MOST_COLORINGS, SiteMaps};
use super::planner::{Method, SweepPlanner};
use super::work::{MemoryShares, RunSample};
use crate::spread::seed::Seed;
use crate::spread::single::{SearchState, Settings, summarize};
use crate::spread::summary::Summary;

/// Single runs need no batch, but filling it in small portions spreads the overhead of doing so.
const SINGLE_BATCH: usize = 32;

#[derive(Clone, Debug)]
pub(crate) struct Sweeper {
    pub batch: Batch,
    /// The lists that the iterator promises beyond the batch. `None` if it will add no more to this
    /// batch.
    pub promised: Option<usize>,
    /// Whether the other totals may be left out.
    pub only_ties: bool,
    settings: Settings,
    shared: Arc<Shared>,
    scratch: Scratch,
    /// The summaries that can be taken, as indices into the results of `ready_by`. Single runs are
    /// made only when they are taken, so their lists are still in the batch.
    ready: Range<usize>,
    ready_by: Method,
    #[cfg(feature = "_switches")]
    forced_turn: usize,
}

impl Sweeper {
    pub fn new(
        settings: &Settings,
        shared: &Arc<Shared>,
        search: impl FnOnce() -> SearchState,
    ) -> Self {
        let fresh = || Scratch { search: search(), ..Scratch::default() };
        Self {
            batch: Batch::within(MemoryShares::of(settings).batch),
            promised: Some(0),
            only_ties: false,
            settings: settings.clone(),
            shared: Arc::clone(shared),
            scratch: shared.take_scratch().unwrap_or_else(fresh),
            ready: 0..0,
            ready_by: Method::Single,
            #[cfg(feature = "_switches")]
            forced_turn: 0,
        }
    }

    /// Whether there is a summary to [`take`](Self::take). If not, the batch must be filled first.
    #[inline]
    pub fn is_ready(&mut self) -> bool {
        !self.ready.is_empty() || self.prepare()
    }

    #[inline(always)]
    pub fn take(&mut self) -> Summary {
        let list = self.ready.start;
        self.ready.start += 1;
        match (self.ready_by, &self.scratch.lanes, &self.scratch.maps) {
            (Method::Lanes, Some(lanes), _) => lanes.summary(list, &self.settings),
            (Method::Maps, _, Some(maps)) => maps.totals.summary(list),
            _ => self.run_first(),
        }
    }

    /// As [`take`](Self::take), for a caller that has set `only_ties`.
    #[inline]
    pub fn take_ties(&mut self) -> usize {
        let (Method::Maps, Some(maps)) = (self.ready_by, &self.scratch.maps) else {
            return self.take().ties();
        };
        self.ready.start += 1;
        maps.totals.ties(self.ready.start - 1)
    }

    /// The lists that the batch should be filled to.
    pub fn batch_target(&self) -> usize {
        if self.method() == Some(Method::Single) { SINGLE_BATCH } else { MOST_LISTS }
    }

    /// The method for the next list, or `None` if a new plan is due.
    #[inline]
    pub fn method(&self) -> Option<Method> {
        let planner = &self.scratch.planner;
        #[cfg(feature = "_switches")]
        if !self.shared.forced.methods.is_empty() {
            return planner.method_in_force();
        }
        planner.method()
    }

    /// Whether the next list may skip the batch, and go to [`run`](Self::run).
    #[inline]
    pub fn runs_singly(&self) -> bool {
        self.batch.len() == 0 && self.ready.is_empty() && self.method() == Some(Method::Single)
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

    /// Empty colourings for lists whose sites have the `colors` in any order, if the maps can take
    /// such lists.
    pub fn colorings_for(&self, colors: &[usize]) -> Option<Colorings> {
        self.scratch.maps.as_ref()?.colorings_for(colors)
    }

    /// Tries to solve the `colorings` of `slots` by maps, without the batch, and tells whether that
    /// worked.
    pub fn solve_colorings(
        &mut self,
        slots: impl Iterator<Item = u32>,
        colorings: &Colorings,
    ) -> bool {
        let Scratch { search, planner, maps: Some(maps), .. } = &mut self.scratch else {
            return false;
        };
        maps.totals.only_ties = self.only_ties;
        let attempt = maps.solve_colorings(slots, colorings, search, planner.work_of_a_run());
        planner.record(attempt.work, attempt.solved_lists());
        self.ready = 0..attempt.solved_lists();
        self.ready_by = Method::Maps;
        attempt.is_solved
    }

    /// How the last summary was made, and among how many.
    #[cfg(feature = "_switches")]
    pub fn current(&self) -> (Method, usize) {
        (self.ready_by, self.ready.end)
    }

    #[inline(never)]
    fn prepare(&mut self) -> bool {
        while self.ready.is_empty() {
            let method = self.method();
            let wanted = match method {
                Some(Method::Single) => 1,
                Some(Method::Maps) => MOST_COLORINGS,
                Some(Method::Lanes) | None => MOST_LISTS,
            };
            let lists = self.batch.len();
            if lists == 0 || (lists < wanted && self.promised.is_some() && !self.batch.is_full()) {
                return false;
            }
            match method {
                Some(Method::Single) => self.set_ready(Method::Single, 1),
                Some(Method::Maps) => self.solve_by_maps(),
                Some(Method::Lanes) => self.solve_by_lanes(),
                None => self.plan(),
            }
        }
        true
    }

    fn set_ready(&mut self, method: Method, lists: usize) {
        if method != Method::Single {
            self.batch.advance(lists);
        }
        self.ready = 0..lists;
        self.ready_by = method;
    }

    fn run_first(&mut self) -> Summary {
        self.scratch.run(&self.settings, self.batch.first().iter().copied());
        self.batch.advance(1);
        summarize(&self.scratch.search, &self.settings.scope)
    }

    fn solve_by_maps(&mut self) {
        let Scratch { search, planner, maps, .. } = &mut self.scratch;
        let maps = maps.get_or_insert_with(|| {
            let instructions = self.shared.instructions();
            let new_cache = || Arc::new(DistanceCache::new(&self.settings, instructions));
            Box::new(SiteMaps::new(self.shared.cache.get_or_init(new_cache)))
        });
        maps.totals.only_ties = self.only_ties;
        let attempt = maps.solve_first(&self.batch, search, planner.work_of_a_run());
        planner.record(attempt.work, attempt.solved_lists());
        let method = if attempt.is_solved { Method::Maps } else { Method::Single };
        self.set_ready(method, attempt.lists);
    }

    fn solve_by_lanes(&mut self) {
        let room = self.room_for_lanes();
        let Scratch { search, planner, lanes, .. } = &mut self.scratch;
        let new_lanes =
            || Box::new(LaneEngine::new(&self.settings, search, room, self.shared.instructions()));
        match lanes.get_or_insert_with(new_lanes).solve(&self.batch, &self.settings, planner) {
            Some(lists) => self.set_ready(Method::Lanes, lists),
            None => self.set_ready(Method::Single, 1),
        }
    }

    fn room_for_lanes(&self) -> usize {
        let maps = self.shared.cache.get().map_or(0, |cache| cache.bytes());
        let seeds = self.batch.seeds.capacity() * size_of::<Seed<u32>>();
        self.settings.memory_limit.saturating_sub(maps + seeds)
    }

    fn plan(&mut self) {
        self.choose_method();
        // Only one engine holds scratch memory at a time, so each may count on all of it.
        if self.scratch.planner.chosen != Method::Lanes {
            self.scratch.lanes = None;
        }
        if self.scratch.planner.chosen != Method::Maps {
            self.scratch.maps = None;
        }
    }

    fn choose_method(&mut self) {
        #[cfg(feature = "_switches")]
        if !self.shared.forced.methods.is_empty() {
            return self.shared.forced.start_turn(&mut self.scratch.planner, &mut self.forced_turn);
        }
        let lists = self.batch.len();
        let room = self.room_for_lanes();
        let settings = &self.settings;
        let cache = self.shared.cache.get().map(Arc::as_ref);
        let has_map = |site| cache.is_some_and(|cache| cache.has_map(site));
        let stats = BatchStats::new(&self.batch, &settings.common, has_map);
        let planner = &mut self.scratch.planner;
        planner.update_typical_run();
        let horizon = planner.horizon(lists, self.promised.unwrap_or(0));
        let is_set_up = self.scratch.lanes.is_some();
        let lanes = LaneEngine::estimate(settings, &stats, planner.run, lists, room, is_set_up);
        let maps = SiteMaps::estimate(settings, &stats, planner.run, cache);
        planner.plan([(Method::Lanes, lanes), (Method::Maps, maps)], lists, horizon);
    }
}

impl Drop for Sweeper {
    fn drop(&mut self) {
        self.shared.return_scratch(std::mem::take(&mut self.scratch));
    }
}

/// What the sweeps of one spread share, on any thread.
#[derive(Debug, Default)]
pub(crate) struct Shared {
    pub cache: OnceLock<Arc<DistanceCache>>,
    /// Sweeps that have ended leave their scratch here. The next ones carry on with it, so that
    /// many short sweeps cost no more than one long one.
    idle: Mutex<Vec<Scratch>>,
    #[cfg(feature = "_switches")]
    pub forced: Forced,
}

/// What one sweep needs for itself, and can hand on to the next.
#[derive(Clone, Debug, Default)]
struct Scratch {
    pub search: SearchState,
    pub planner: SweepPlanner,
    pub maps: Option<Box<SiteMaps>>,
    pub lanes: Option<Box<LaneEngine>>,
}

impl Scratch {
    #[inline]
    pub fn run(&mut self, settings: &Settings, seeds: impl Iterator<Item = Seed<u32>>) {
        let search = &mut self.search;
        search.reset();
        seeds.for_each(|seed| search.seed(seed.cell as usize, seed.kind));
        search.run_with_common(settings);
        self.planner.record_run(RunSample::of_run(search, settings));
    }
}

#[cfg_attr(not(feature = "_switches"), expect(clippy::unused_self, reason = "nothing is forced"))]
impl Shared {
    /// Starts afresh, for a spread whose settings have changed.
    pub fn renewed(&self) -> Self {
        Self {
            #[cfg(feature = "_switches")]
            forced: self.forced.clone(),
            ..Self::default()
        }
    }

    fn instructions(&self) -> Instructions {
        #[cfg(feature = "_switches")]
        return Instructions::choose(self.forced.backend);
        #[cfg(not(feature = "_switches"))]
        Instructions::choose(None)
    }

    fn take_scratch(&self) -> Option<Scratch> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }

    fn return_scratch(&self, scratch: Scratch) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(scratch);
    }
}

/// Lets tests and benchmarks overrule the choices of a sweep.
#[cfg(feature = "_switches")]
#[derive(Clone, Debug, Default)]
pub(crate) struct Forced {
    pub backend: Option<super::Backend>,
    /// These are taken in turn. If there are none, the planner chooses.
    pub methods: Vec<Method>,
}

#[cfg(feature = "_switches")]
impl Forced {
    /// Starts the `turn` of a forced method, and counts it. Turns vary in length, so that tests see
    /// a change of method at every point of a batch.
    fn start_turn(&self, planner: &mut SweepPlanner, turn: &mut usize) {
        use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

        let length = Xoshiro256PlusPlus::seed_from_u64(*turn as u64).random_range(1..=30_000_u32);
        planner.force(self.methods[*turn % self.methods.len()], length.into());
        *turn += 1;
    }
}
