//! From the first lists of a batch to a group, and what groups are likely to cost.

use super::cache::{AnyDistanceCache, Site, map_bytes};
use super::colorings::{Colorings, MOST_COLORINGS, MOST_SITES};
use super::solver::{SiteGroup, Solver};
use super::totals::GroupTotals;
use super::voronoi::VoronoiStack;
use crate::spread::fate::TieRule;
use crate::spread::seed::{Seed, SeedKind};
use crate::spread::single::{SearchState, Settings};
use crate::spread::sweep::backend::{Backend, Instructions};
use crate::spread::sweep::batch::Batch;
use crate::spread::sweep::batch_stats::BatchStats;
use crate::spread::sweep::planner::{CostEstimate, RunSample, Work, price_of_cell};
use crate::spread::sweep::prices::maps;
use crate::spread::sweep::prices::{FRESH_BYTE, memory_shares, price_f64};

#[derive(Clone, Debug)]
enum AnySolver {
    Short(Solver<u32>),
    Long(Solver<u64>),
}

#[derive(Clone, Debug)]
pub(crate) struct SiteMaps {
    solver: AnySolver,
    instructions: Instructions,
    common_colors: Vec<usize>,
    /// The group's sites, by place.
    sites: Vec<Site>,
    /// The last site of each list, where that is all that they differ in. `sites` then lacks it.
    last_sites: Vec<Site>,
    is_weighed: bool,
    /// The last place that a site on each slot had. It is never cleared, so `sites` has the last word.
    place_by_slot: Vec<u8>,
    colorings: Colorings,
    pub totals: GroupTotals,
}

impl SiteMaps {
    pub fn new(cache: &AnyDistanceCache, forced: Option<Backend>) -> Self {
        let (solver, settings, common_colors) = match cache {
            AnyDistanceCache::Short(cache) => {
                (AnySolver::Short(Solver::new(cache)), &cache.settings, &cache.common_colors)
            }
            AnyDistanceCache::Long(cache) => {
                (AnySolver::Long(Solver::new(cache)), &cache.settings, &cache.common_colors)
            }
        };
        let mut backends = forced.into_iter().chain(Backend::available());
        Self {
            solver,
            instructions: backends
                .find_map(Backend::instructions)
                .unwrap_or(Instructions::Portable),
            common_colors: common_colors.clone(),
            sites: (0..).map(Site::common).take(common_colors.len()).collect(),
            last_sites: Vec::new(),
            is_weighed: settings.scope.weights.is_some(),
            place_by_slot: vec![0; settings.layout.slots()],
            colorings: Colorings::default(),
            totals: GroupTotals::default(),
        }
    }

    /// A hopeful estimate for the coming `horizon` lists, since a stint that goes badly ends early.
    pub fn estimate(
        settings: &Settings,
        stats: &BatchStats,
        run: RunSample,
        horizon: f64,
        cache: Option<&AnyDistanceCache>,
    ) -> Option<CostEstimate> {
        let blocks = settings.layout.slots().div_ceil(64);
        let is_weighed = settings.scope.weights.is_some();
        let [_, working_room, room] = memory_shares(settings.memory_limit);
        let words = price_f64(blocks);
        let sites = stats.sites_each;
        let cells = price_f64(settings.cells);
        let new_maps = stats.all_sites * stats.unmapped;
        let each_map = price_f64(map_bytes::<u32>(blocks));
        let kept = cache.map_or(0, AnyDistanceCache::bytes);
        let needs_keys = is_weighed || (settings.rule == TieRule::Stop && stats.has_colors > 0.0);
        let most_sites = (0..=MOST_SITES).rfind(|&sites| {
            VoronoiStack::<u32>::bytes(sites, blocks, needs_keys) <= working_room
        })?;
        if sites > price_f64(most_sites)
            || new_maps * each_map > price_f64(room.saturating_sub(kept).min(usize::MAX / 2))
        {
            return None;
        }

        let colors = stats.has_colors;
        let weighing = f64::from(is_weighed) * maps::BLOCK * words;
        let contested =
            f64::from(settings.rule == TieRule::Stop) * (run.settled * sites).sqrt() / 2.0;
        let contest = maps::CONTEST * 2.0 + maps::CONTESTED * settings.degree * contested;
        let each_group = maps::GROUP
            + maps::WORD * words * (1.0 + colors * 2.0)
            + 2.0 * weighing
            + colors * if contested > 0.0 { contest } else { 0.0 };
        let each_site =
            maps::WORD * words * (1.0 + colors * sites) + colors * sites * maps::BAND + weighing;
        let by_maps = maps::LIST
            + maps::SEED * stats.seeds
            + each_group * stats.has_new_sites.max(1.0 / price_f64(MOST_COLORINGS))
            + each_site * stats.new_sites;

        let reach = cells.min(run.settled * sites.max(1.0));
        let drawing =
            price_of_cell(settings) * reach + maps::COPY * 64.0 * words + FRESH_BYTE * each_map;
        let unpaired = stats.all_sites * stats.all_sites / 2.0
            - price_f64(cache.map_or(0, AnyDistanceCache::pair_count));
        let pairs = unpaired
            .max(new_maps * stats.all_sites / 2.0)
            .min(horizon * stats.new_sites * sites / 2.0 + sites * sites);
        Some(CostEstimate {
            each_list: by_maps + stats.has_walls * run.price,
            setup: maps::SETUP
                + drawing * new_maps
                + colors * pairs * (maps::PAIR + maps::PAIR_BLOCK * words),
        })
    }

    /// Takes the first lists of the batch that have the same sites. Returns their number, whether they
    /// were solved, and the work. `each_run` is the price of a single run.
    #[inline]
    pub fn solve_first(
        &mut self,
        batch: &Batch,
        search: &mut SearchState,
        each_run: f64,
    ) -> (usize, bool, Work) {
        if self.open(batch.first()).is_none() {
            return (1, false, Work::default());
        }
        let following = batch.lists().skip(1).take(MOST_COLORINGS - 1);
        if !self.fan_out(batch.first(), following.clone()) {
            for list in following {
                if self.join(list).is_none() {
                    break;
                }
            }
        }
        let Self { solver, instructions, sites, last_sites, colorings, totals, .. } = self;
        let lists = colorings.len();
        let seeds = colorings.len() * sites.len();
        let group = SiteGroup {
            sites,
            last_sites,
            colorings,
            singly: each_run * price_f64(lists),
            search,
            totals,
        };
        let (is_solved, work) = solver.solve(*instructions, group);
        (lists, is_solved, Work { running: work.running + maps::SEED * price_f64(seeds), ..work })
    }

    /// Room for lists whose sites have the `colors` in any order, unless there are too many sites.
    pub fn colorings_for(&self, colors: &[usize]) -> Option<Colorings> {
        Colorings::for_colors(&self.common_colors, colors)
    }

    /// Like [`solve_first`](Self::solve_first), for sources that start at once.
    pub fn solve_colorings(
        &mut self,
        slots: impl Iterator<Item = u32>,
        colorings: &Colorings,
        search: &mut SearchState,
        each_run: f64,
    ) -> (bool, Work) {
        self.sites.truncate(self.common_colors.len());
        self.sites.extend(slots.map(|slot| Site { slot, start: 0 }));
        let sites = &self.sites;
        let singly = each_run * price_f64(colorings.len());
        let group = SiteGroup {
            sites,
            last_sites: &[],
            colorings,
            singly,
            search,
            totals: &mut self.totals,
        };
        self.solver.solve(self.instructions, group)
    }

    /// Starts a group with `list`, unless it has a wall or too many sources.
    #[inline]
    fn open(&mut self, list: &[Seed<u32>]) -> Option<()> {
        self.colorings
            .restart(&self.common_colors, list.iter().map(|seed| seed.color().unwrap_or(0)))?;
        self.sites.truncate(self.common_colors.len());
        for seed in list {
            let SeedKind::Source { start, color } = seed.kind else { return None };
            self.place_by_slot[seed.cell as usize] = u8::try_from(self.sites.len()).ok()?;
            self.colorings.paint(self.sites.len(), color)?;
            self.sites.push(Site { slot: seed.cell, start });
        }
        self.colorings.end_list();
        Some(())
    }

    /// Adds the lists that differ from the `first` in their last source alone, as combinations do, and
    /// tells whether there are any. With one colour and weights, each then takes a single pass.
    #[inline]
    fn fan_out<'a>(
        &mut self,
        first: &[Seed<u32>],
        following: impl Iterator<Item = &'a [Seed<u32>]>,
    ) -> bool {
        self.last_sites.clear();
        let Some((last, prefix)) = first.split_last() else { return false };
        if !self.is_weighed || self.colorings.palette.len() > 1 || self.sites.len() < 2 {
            return false;
        }
        let tip_of = |list: &[Seed<u32>]| {
            let (last_site, own_stem) =
                list.split_last().filter(|(last_site, _)| last_site.color() == last.color())?;
            Some(Site { slot: last_site.cell, start: last_site.start()? })
                .filter(|_| own_stem == prefix)
        };
        self.last_sites.extend(following.map_while(tip_of));
        if self.last_sites.is_empty() {
            return false;
        }
        self.last_sites.iter().for_each(|_| self.colorings.end_list());
        self.last_sites.splice(..0, self.sites.pop());
        true
    }

    /// Adds `list` to the group, if it has the same sites and no other colours.
    #[inline]
    fn join(&mut self, list: &[Seed<u32>]) -> Option<()> {
        let mut painted = 0_u64;
        let own = self.sites.len() - self.common_colors.len();
        if list.len() != own {
            return None;
        }
        // Neighbouring lists differ most often in their last seeds.
        for seed in list.iter().rev() {
            let SeedKind::Source { start, color } = seed.kind else { return None };
            let place = usize::from(self.place_by_slot[seed.cell as usize]);
            if self.sites.get(place) != Some(&Site { slot: seed.cell, start })
                || painted >> place & 1 == 1
            {
                return None;
            }
            painted |= 1 << place;
            self.colorings.paint(place, color)?;
        }
        self.colorings.end_list();
        Some(())
    }
}

impl AnySolver {
    #[inline]
    fn solve(&mut self, instructions: Instructions, group: SiteGroup<'_>) -> (bool, Work) {
        let overhead = maps::GROUP + maps::LIST * price_f64(group.colorings.len());
        let (is_solved, work) = match self {
            Self::Short(solver) => instructions.run((solver, group)),
            Self::Long(solver) => instructions.run((solver, group)),
        };
        (is_solved, Work { running: work.running + overhead, ..work })
    }
}
