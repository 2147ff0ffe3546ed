//! The engine as the sweeper sees it. It collects consecutive lists that have the same sites into a
//! group for the solver, and estimates the work of doing so for the planner.

use std::sync::Arc;

use super::cache::{DistanceCache, map_bytes};
use super::colorings::{Colorings, MOST_COLORINGS, MOST_SITES};
use super::prices;
use super::solver::{Attempt, GroupSolver, SiteGroup};
use super::totals::GroupTotals;
use super::voronoi::VoronoiStack;
use crate::spread::fate::TieRule;
use crate::spread::seed::{Seed, SeedKind};
use crate::spread::single::{SearchState, Settings, work_to_settle};
use crate::spread::sweep::batch::{Batch, BatchStats, Site};
use crate::spread::sweep::work::{ITEM, MemoryShares, RunSample, Work};
use crate::util::to_f64;

#[derive(Clone, Debug)]
enum AnySolver {
    Short(GroupSolver<u32>),
    Long(GroupSolver<u64>),
}

impl AnySolver {
    #[inline]
    fn solve(
        &mut self,
        group: &SiteGroup<'_>,
        search: &mut SearchState,
        totals: &mut GroupTotals,
    ) -> Attempt {
        match self {
            Self::Short(solver) => solver.solve(group, search, totals),
            Self::Long(solver) => solver.solve(group, search, totals),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SiteMaps {
    /// The totals of the group that was solved last.
    pub totals: GroupTotals,
    solver: AnySolver,
    common_colors: Vec<usize>,
    /// The group's sites, by position.
    sites: Vec<Site>,
    /// The position that a site on each slot had last. It is never cleared, so it must be checked
    /// against `sites`.
    position_by_slot: Vec<u8>,
    colorings: Colorings,
}

impl SiteMaps {
    pub fn new(cache: &Arc<DistanceCache>) -> Self {
        Self {
            totals: GroupTotals::new(cache),
            solver: if cache.packing.is_short {
                AnySolver::Short(GroupSolver::new(cache))
            } else {
                AnySolver::Long(GroupSolver::new(cache))
            },
            common_colors: cache.common_colors.clone(),
            sites: (0..).map(Site::common).take(cache.common_colors.len()).collect(),
            position_by_slot: vec![0; cache.settings.layout.slots()],
            colorings: Colorings::default(),
        }
    }

    /// The work of one list, and the set-up. It is optimistic, since the planner stops an engine
    /// that does worse. `None` if the maps would not fit in memory.
    pub fn estimate(
        settings: &Settings,
        stats: &BatchStats,
        run: RunSample,
        cache: Option<&DistanceCache>,
    ) -> Option<Work> {
        let mean = &stats.mean;
        let blocks = settings.layout.slots().div_ceil(64);
        let stops_ties = settings.rule == TieRule::Stop && mean.has_colors > 0.0;
        let shares = MemoryShares::of(settings);
        let kept_bytes = cache.map_or(0, DistanceCache::bytes);
        let common_sites = to_f64(stats.common_colors);
        let sites = mean.sources + common_sites;
        let new_maps = stats.unmapped_sites + if cache.is_none() { common_sites } else { 0.0 };
        let map_bytes = to_f64(map_bytes::<u32>(blocks));
        let most_sites =
            MOST_SITES.min(shares.maps_scratch / VoronoiStack::<u32>::bytes(1, blocks));
        if sites > to_f64(most_sites)
            || new_maps * map_bytes > to_f64(shares.maps_cache.saturating_sub(kept_bytes))
        {
            return None;
        }

        // Equidistant cells lie on the borders of the regions.
        let equidistant = (run.settled * sites).sqrt() / 2.0;
        let simulation =
            f64::from(stops_ties) * prices::of_simulation(equidistant, settings.degree, 2.0);
        let each_group =
            prices::of_diagram(settings, sites, mean.has_colors) + mean.has_colors * simulation;
        let groups = mean.has_new_sites.max(1.0 / to_f64(MOST_COLORINGS));
        let running = prices::of_lists(groups, 1.0)
            + prices::SMALL_ITEM * mean.seeds
            + each_group * groups
            + prices::KEY_BLOCK * to_f64(blocks) * mean.new_sites
            + run.work * mean.has_walls;

        let reach = to_f64(settings.cells).min(run.settled * sites.max(1.0));
        let each_map = work_to_settle(settings) * reach + prices::of_new_map(map_bytes);
        let tables = if cache.is_none() { 200.0 * ITEM } else { 0.0 };
        Some(Work { running, setup: tables + each_map * new_maps })
    }

    /// Tries the first lists of the batch, as far as they form a group.
    #[inline]
    pub fn solve_first(
        &mut self,
        batch: &Batch,
        search: &mut SearchState,
        work_of_a_run: f64,
    ) -> Attempt {
        if !self.start_group(batch.first()) {
            return Attempt { lists: 1, is_solved: false, work: Work::default() };
        }
        for list in batch.lists().skip(1).take(MOST_COLORINGS - 1) {
            if !self.add_coloring(list) {
                break;
            }
        }
        let Self { sites, colorings, .. } = self;
        let group = SiteGroup { sites, colorings, work_of_a_run };
        let mut attempt = self.solver.solve(&group, search, &mut self.totals);
        attempt.work.running += prices::SMALL_ITEM * to_f64(colorings.len() * sites.len());
        attempt
    }

    /// Empty colourings for lists whose sites have the `colors` in any order, unless there are too
    /// many sites.
    pub fn colorings_for(&self, colors: &[usize]) -> Option<Colorings> {
        let mut colorings = Colorings::default();
        colorings.restart(&self.common_colors, colors.iter().copied()).then_some(colorings)
    }

    /// Tries a group that the caller has formed, whose sources all start at tick 0.
    pub fn solve_colorings(
        &mut self,
        slots: impl Iterator<Item = u32>,
        colorings: &Colorings,
        search: &mut SearchState,
        work_of_a_run: f64,
    ) -> Attempt {
        self.sites.truncate(self.common_colors.len());
        self.sites.extend(slots.map(|slot| Site { slot, start: 0 }));
        let group = SiteGroup { sites: &self.sites, colorings, work_of_a_run };
        self.solver.solve(&group, search, &mut self.totals)
    }

    /// Returns false if `list` has a wall or too many sources.
    #[inline]
    fn start_group(&mut self, list: &[Seed<u32>]) -> bool {
        let colors = list.iter().map(|seed| seed.color().unwrap_or(0));
        if !self.colorings.restart(&self.common_colors, colors) {
            return false;
        }
        self.sites.truncate(self.common_colors.len());
        for seed in list {
            let SeedKind::Source { start, color } = seed.kind else { return false };
            let position = self.sites.len();
            self.position_by_slot[seed.cell as usize] = position.to_le_bytes()[0];
            self.colorings.set_color(position, color);
            self.sites.push(Site { slot: seed.cell, start });
        }
        self.colorings.end_list();
        true
    }

    /// Adds `list` if it has the group's sites and no colour outside its palette, and tells whether
    /// it has.
    #[inline]
    fn add_coloring(&mut self, list: &[Seed<u32>]) -> bool {
        if list.len() != self.sites.len() - self.common_colors.len() {
            return false;
        }
        let mut seen = 0_u64;
        // Neighbouring lists differ most often in their last seeds.
        for seed in list.iter().rev() {
            let SeedKind::Source { start, color } = seed.kind else { return false };
            let position = usize::from(self.position_by_slot[seed.cell as usize]);
            if self.sites.get(position) != Some(&Site { slot: seed.cell, start })
                || seen >> position & 1 == 1
                || !self.colorings.set_color(position, color)
            {
                return false;
            }
            seen |= 1 << position;
        }
        self.colorings.end_list();
        true
    }
}
