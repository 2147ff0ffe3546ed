//! Works out the totals of one group: first the Voronoi regions, and then the equidistant cells.

use std::sync::Arc;

use super::cache::DistanceCache;
use super::colorings::Colorings;
use super::key::{Key, TIED};
use super::prices;
use super::tie_classes::TieClasses;
use super::tie_simulation::TieSimulation;
use super::totals::{Area, GroupTotals};
use super::voronoi::VoronoiStack;
use crate::spread::fate::TieRule;
use crate::spread::single::SearchState;
use crate::spread::sweep::batch::Site;
use crate::spread::sweep::work::{MemoryShares, Work};
use crate::util::to_f64;

/// Enough bits for the colour ids of any group.
const MOST_COLOR_BITS: usize = 6;

pub(super) struct SiteGroup<'a> {
    pub sites: &'a [Site],
    pub colorings: &'a Colorings,
    /// The group is left to single runs if it would take more than this for each list.
    pub work_of_a_run: f64,
}

/// The result of trying a group.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attempt {
    pub lists: usize,
    /// If this is false, the lists need single runs.
    pub is_solved: bool,
    pub work: Work,
}

impl Attempt {
    pub fn solved_lists(&self) -> usize {
        if self.is_solved { self.lists } else { 0 }
    }
}

#[derive(Clone, Debug)]
pub(super) struct GroupSolver<K> {
    stack: VoronoiStack<K>,
    /// The area of each level's region, and the reached slots that are in none.
    regions: Vec<Area>,
    equidistant: Vec<u32>,
    classes: TieClasses,
    two_colors: Option<Box<TieSimulation<1>>>,
    many_colors: Option<Box<TieSimulation<MOST_COLOR_BITS>>>,
}

impl<K: Key> GroupSolver<K> {
    pub fn new(cache: &Arc<DistanceCache>) -> Self {
        Self {
            stack: VoronoiStack::new(cache),
            regions: Vec::new(),
            equidistant: Vec::new(),
            classes: TieClasses::default(),
            two_colors: None,
            many_colors: None,
        }
    }

    #[inline(never)]
    pub fn solve(
        &mut self,
        group: &SiteGroup<'_>,
        search: &mut SearchState,
        totals: &mut GroupTotals,
    ) -> Attempt {
        let lists = group.colorings.len();
        self.stack.work = Work { running: prices::of_lists(1.0, to_f64(lists)), setup: 0.0 };
        let is_solved = self.fill_totals(group, search, totals);
        Attempt { lists, is_solved, work: self.stack.work }
    }

    /// Returns false if the group needs more memory than there is, or single runs are cheaper.
    fn fill_totals(
        &mut self,
        group: &SiteGroup<'_>,
        search: &mut SearchState,
        totals: &mut GroupTotals,
    ) -> bool {
        let SiteGroup { sites, colorings, .. } = *group;
        let cache = &*self.stack.cache;
        let rule = cache.settings.rule;
        let has_colors = colorings.palette.len() > 1;
        let stops_ties = has_colors && rule == TieRule::Stop;
        let stack_bytes = VoronoiStack::<K>::bytes(sites.len(), cache.blocks());
        let Some(room) = MemoryShares::of(&cache.settings).maps_scratch.checked_sub(stack_bytes)
        else {
            return false;
        };
        totals.restart(colorings);
        if sites.is_empty() {
            return true;
        }
        if !self.stack.set_sites(sites, search) {
            return false;
        }
        let settings = &self.stack.cache.settings;
        self.stack.work.running +=
            prices::of_diagram(settings, to_f64(sites.len()), has_colors.into());
        if stops_ties && totals.only_ties {
            // No colour gets any cells, and only the tied ones count as settled.
            totals.palette.clear();
        } else {
            // A tie that stops can delay the equidistant cells behind it, so their keys do not
            // hold.
            totals.base = self.stack.totals(if stops_ties { TIED } else { 0 });
            if !has_colors {
                totals.add_to_site(colorings, 0, totals.base.settled);
                return true;
            }
            self.regions.clear();
            self.regions.resize(sites.len(), Area::default());
            self.stack.add_regions(&mut self.regions);
            for (&area, &position) in self.regions.iter().zip(&self.stack.positions) {
                totals.add_to_site(colorings, position, area);
            }
        }
        // Where ties are shared and no two sites are alike, every equidistant cell is tied.
        if rule == TieRule::Share && colorings.are_all_different() {
            return true;
        }
        self.stack.list_equidistant(&mut self.equidistant);
        if stops_ties {
            return self.equidistant.is_empty() || self.simulate_ties(group, room, totals);
        }
        self.stack.work.running += self.classes.classify(&self.equidistant, &self.stack);
        self.stack.work.running += self.classes.add_to(totals, rule, colorings);
        true
    }

    /// Simulates the equidistant cells, unless that takes more than the `room` or than single runs.
    fn simulate_ties(
        &mut self,
        group: &SiteGroup<'_>,
        room: usize,
        totals: &mut GroupTotals,
    ) -> bool {
        let SiteGroup { colorings, work_of_a_run, .. } = *group;
        let settings = &self.stack.cache.settings;
        let cells = self.equidistant.len();
        let (colors, degree) = (colorings.palette.len(), settings.degree);
        let work_for = |cells| prices::of_simulation(to_f64(cells), degree, to_f64(colors));
        let bytes = if colors > 2 {
            TieSimulation::<MOST_COLOR_BITS>::bytes(cells, &settings.layout)
        } else {
            TieSimulation::<1>::bytes(cells, &settings.layout)
        };
        if bytes > room || work_for(cells) > work_of_a_run * to_f64(colorings.len()) {
            return false;
        }
        let (slots, stack) = (&self.equidistant, &self.stack);
        let settlements = if colors > 2 {
            self.many_colors.get_or_insert_default().run(slots, stack, colorings, totals)
        } else {
            self.two_colors.get_or_insert_default().run(slots, stack, colorings, totals)
        };
        self.stack.work.running += work_for(settlements.max(cells));
        true
    }
}
