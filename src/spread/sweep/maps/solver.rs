//! Works out the totals of one group: first the Voronoi regions, and then the equidistant cells.

use std::sync::Arc;

use super::cache::DistanceCache;
use super::colorings::Colorings;
use super::key::Key;
use super::prices;
use super::tables::Area;
use super::tie_classes::TieClasses;
use super::tie_simulation::TieSimulation;
use super::totals::GroupTotals;
use super::voronoi::VoronoiStack;
use crate::spread::fate::TieRule;
use crate::spread::single::SearchState;
use crate::spread::sweep::batch::Site;
use crate::spread::sweep::work::{MemoryShares, Work};
use crate::util::{set_bits, to_f64, to_u32};

/// Enough bits for the colour ids of any group.
const MOST_COLOR_BITS: usize = 6;

pub(super) struct SiteGroup<'a> {
    pub sites: &'a [Site],
    /// One more site for each list, if they have one colour and weights. Otherwise it is empty.
    pub last_sites: &'a [Site],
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
    /// The reached cells that are in no region, as a bit set and as a list.
    equidistant: Vec<u64>,
    equidistant_slots: Vec<u32>,
    classes: TieClasses,
    two_colors: Option<Box<TieSimulation<1>>>,
    many_colors: Option<Box<TieSimulation<MOST_COLOR_BITS>>>,
}

impl<K: Key> GroupSolver<K> {
    pub fn new(cache: &Arc<DistanceCache>) -> Self {
        Self {
            stack: VoronoiStack::new(cache),
            equidistant: Vec::new(),
            equidistant_slots: Vec::new(),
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
        let tables = &self.stack.cache.tables;
        let (rule, blocks, has_weights) =
            (tables.settings.rule, tables.blocks(), tables.has_weights());
        let stops_ties = rule == TieRule::Stop && colorings.palette.len() > 1;
        let stack_bytes = VoronoiStack::<K>::bytes(sites.len(), blocks, has_weights || stops_ties);
        let Some(room) = MemoryShares::of(&tables.settings).maps_scratch.checked_sub(stack_bytes)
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
        if stops_ties && totals.only_ties {
            // No colour gets any cells, and only the tied ones count as settled.
            totals.palette.clear();
            self.stack.find_regions();
            self.find_equidistant();
            return !self.list_equidistant() || self.simulate_ties(group, room, totals);
        }
        let area = self.stack.cache.tables.area(0, self.stack.reach());
        if !group.last_sites.is_empty() {
            return self.add_last_sites(group.last_sites, area, search, totals);
        }
        totals.base.settled = area.cells;
        if colorings.palette.len() == 1 {
            totals.add_to_site(colorings, 0, area);
        } else {
            let in_regions = self.add_regions(colorings, totals);
            // Where ties are shared and no two sites are alike, every equidistant cell is tied.
            if rule != TieRule::Share || !colorings.are_all_different() {
                self.find_equidistant();
                if !stops_ties {
                    self.classes.classify(&self.equidistant, &mut self.stack);
                    self.stack.work.running += self.classes.add_to(totals, rule, colorings);
                } else if self.list_equidistant() {
                    totals.base.settled = in_regions;
                    return self.simulate_ties(group, room, totals);
                }
            }
        }
        if has_weights {
            self.stack.merge_keys();
            self.add_times(totals);
        } else {
            totals.base.last_tick = self.stack.last_tick();
        }
        true
    }

    /// Solves lists of one colour, with weights, that each add one site to those of the stack,
    /// which reach the `shared` area. Returns false if one of them can have no map.
    fn add_last_sites(
        &mut self,
        last_sites: &[Site],
        shared: Area,
        search: &mut SearchState,
        totals: &mut GroupTotals,
    ) -> bool {
        self.stack.merge_keys();
        for (list, &site) in last_sites.iter().enumerate() {
            let Some(index) = self.stack.map_index(site, search) else { return false };
            let (map, tables) = (&self.stack.maps[index], &self.stack.cache.tables);
            let either =
                self.stack.reach().iter().zip(&map.reach).map(|(shared, own)| shared | own);
            let adds_cells = either.clone().ne(self.stack.reach().iter().copied());
            let area =
                if adds_cells { tables.area(0, &either.collect::<Vec<_>>()) } else { shared };
            let (last_tick, weighted_time) = tables.times(self.stack.keys(), &map.keys);
            totals.add(list, 0, area);
            totals.settled.push(to_u32(area.cells));
            totals.weighted_times.push(weighted_time);
            totals.last_ticks.push(last_tick);
        }
        self.stack.work.running +=
            2.0 * prices::KEY_BLOCK * to_f64(last_sites.len() * self.stack.keys().len());
        true
    }

    /// Takes the last tick and the weighted time from the merged keys.
    fn add_times(&mut self, totals: &mut GroupTotals) {
        let (tables, keys) = (&self.stack.cache.tables, self.stack.keys());
        (totals.base.last_tick, totals.base.weighted_time) = tables.times(keys, keys);
        self.stack.work.running += 2.0 * prices::KEY_BLOCK * to_f64(tables.weights.len());
    }

    /// Returns the counted cells of all the regions.
    fn add_regions(&mut self, colorings: &Colorings, totals: &mut GroupTotals) -> usize {
        self.stack.find_regions();
        let tables = &self.stack.cache.tables;
        let mut cells = 0;
        for (region, &position) in self.stack.regions().zip(&self.stack.positions) {
            let area = tables.area(0, region);
            totals.add_to_site(colorings, position, area);
            cells += area.cells;
        }
        self.stack.work.running += prices::SET_WORD * to_f64(colorings.sites * tables.blocks())
            + prices::KEY_BLOCK * to_f64(tables.weights.len());
        cells
    }

    /// Finds the equidistant cells, whether or not a summary counts them.
    fn find_equidistant(&mut self) {
        let cells = &mut self.equidistant;
        cells.clear();
        cells.extend_from_slice(self.stack.reach());
        for region in self.stack.regions() {
            cells.iter_mut().zip(region).for_each(|(word, taken)| *word ^= taken);
        }
        self.stack.work.running += 4.0 * prices::SET_WORD * to_f64(cells.len());
    }

    /// Lists the equidistant cells, and tells whether there are any.
    fn list_equidistant(&mut self) -> bool {
        self.equidistant_slots.clear();
        for (&word, first) in self.equidistant.iter().zip((0..).step_by(64)) {
            set_bits(word).for_each(|bit| self.equidistant_slots.push(to_u32(first + bit)));
        }
        !self.equidistant_slots.is_empty()
    }

    /// Simulates the equidistant cells, unless that takes more than the `room` or than single runs.
    fn simulate_ties(
        &mut self,
        group: &SiteGroup<'_>,
        room: usize,
        totals: &mut GroupTotals,
    ) -> bool {
        let SiteGroup { colorings, work_of_a_run, .. } = *group;
        let settings = &self.stack.cache.tables.settings;
        let cells = self.equidistant_slots.len();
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
        // A tie that stops can delay the equidistant cells behind it, so their keys do not hold.
        self.stack.merge_keys();
        self.stack.erase_keys(&self.equidistant_slots);
        if !totals.only_ties {
            self.add_times(totals);
        }
        let (slots, stack) = (&self.equidistant_slots, &self.stack);
        let settlements = if colors > 2 {
            self.many_colors.get_or_insert_default().run(slots, stack, colorings, totals)
        } else {
            self.two_colors.get_or_insert_default().run(slots, stack, colorings, totals)
        };
        self.stack.work.running += work_for(settlements.max(cells));
        true
    }
}
