//! Works out the totals of one group: first the Voronoi regions, and then the equidistant cells.

use std::sync::Arc;

use super::cache::{DistanceCache, LocalCache};
use super::colorings::Colorings;
use super::key::{self, Key};
use super::prices;
use super::tie_classes::TieClasses;
use super::tie_simulation::{TieInput, TieSimulation};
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
    local: LocalCache<K>,
    stack: VoronoiStack<K>,
    /// The reached cells that are in no region, as a bit set.
    equidistant: Vec<u64>,
    classes: TieClasses,
    two_colors: Option<Box<TieSimulation<1>>>,
    many_colors: Option<Box<TieSimulation<MOST_COLOR_BITS>>>,
}

impl<K: Key> GroupSolver<K> {
    pub fn new(cache: &Arc<DistanceCache<K>>) -> Self {
        Self {
            local: LocalCache::new(Arc::clone(cache)),
            stack: VoronoiStack::default(),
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
        self.local.work = Work { running: prices::of_lists(1.0, to_f64(lists)), setup: 0.0 };
        let is_solved = self.fill_totals(group, search, totals);
        Attempt { lists, is_solved, work: self.local.work }
    }

    /// Returns false if the group needs more memory than there is, or single runs are cheaper.
    fn fill_totals(
        &mut self,
        group: &SiteGroup<'_>,
        search: &mut SearchState,
        totals: &mut GroupTotals,
    ) -> bool {
        let SiteGroup { sites, last_sites, colorings, .. } = *group;
        let tables = self.local.tables();
        let rule = tables.settings.rule;
        let has_weights = tables.planes.has_weights();
        let stops_ties = rule == TieRule::Stop && colorings.palette.len() > 1;
        let stack_bytes =
            VoronoiStack::<K>::bytes(sites.len(), tables.blocks(), has_weights || stops_ties);
        let Some(room) = MemoryShares::of(&tables.settings).maps_scratch.checked_sub(stack_bytes)
        else {
            return false;
        };
        totals.restart(colorings);
        if sites.is_empty() {
            return true;
        }
        if !self.stack.set_sites(sites, &mut self.local, search) {
            return false;
        }
        if !last_sites.is_empty() {
            return solve_with_shared_prefix(
                last_sites,
                &mut self.stack,
                &mut self.local,
                search,
                totals,
            );
        }
        totals.base.settled = self.stack.area().cells;
        if has_weights {
            self.stack.merge_keys(&mut self.local);
            let keys = self.stack.keys();
            totals.base.weighted_time = self.local.tables().weighted_time(keys, keys);
            self.local.work.running += 2.0 * prices::KEY_BLOCK * to_f64(keys.len());
        }

        if colorings.palette.len() == 1 {
            totals.add_to_site(colorings, 0, self.stack.area());
        } else {
            self.add_regions(colorings, totals);
            if stops_ties {
                let cells = self.find_equidistant();
                if cells > 0 {
                    return self.simulate_ties(group, cells, room, totals);
                }
            } else if rule == TieRule::Priority || !colorings.are_all_different() {
                // Otherwise ties are shared and no two sites are alike, so every equidistant cell
                // is tied.
                self.find_equidistant();
                self.classes.classify(&self.equidistant, &self.stack, &mut self.local);
                self.local.work.running += self.classes.add_to(totals, rule, colorings);
            }
        }
        totals.base.last_tick = self.stack.last_tick(has_weights, &mut self.local);
        true
    }

    fn add_regions(&mut self, colorings: &Colorings, totals: &mut GroupTotals) {
        self.stack.find_regions(&mut self.local);
        let planes = &self.local.tables().planes;
        let mut words = 0;
        for (region, &position) in self.stack.regions().iter().zip(&self.stack.positions) {
            if !region.words.is_empty() {
                totals.add_to_site(colorings, position, planes.area(region.first, &region.words));
                words += region.words.len();
            }
        }
        self.local.work.running += prices::SET_WORD * to_f64(words * planes.passes());
    }

    /// Finds the equidistant cells, and returns their number, whether or not a summary counts them.
    fn find_equidistant(&mut self) -> usize {
        let cells = &mut self.equidistant;
        cells.clear();
        cells.extend_from_slice(self.stack.reach(&self.local));
        self.local.work.running += 4.0 * prices::SET_WORD * to_f64(cells.len());
        let regions = self.stack.regions();
        K::vectorize(
            self.local.tables().instructions,
            #[inline(always)]
            || {
                for region in regions {
                    for (word, taken) in cells.iter_mut().skip(region.first).zip(&region.words) {
                        *word ^= taken;
                    }
                }
                let mut count = 0;
                for word in cells {
                    count += word.count_ones() as usize;
                }
                count
            },
        )
    }

    /// Simulates so many equidistant `cells`, unless that takes more than the `room` or than single
    /// runs.
    fn simulate_ties(
        &mut self,
        group: &SiteGroup<'_>,
        cells: usize,
        room: usize,
        totals: &mut GroupTotals,
    ) -> bool {
        let SiteGroup { sites, colorings, work_of_a_run, .. } = *group;
        let settings = &self.local.tables().settings;
        let colors = colorings.palette.len();
        let degree = settings.degree;
        let work_for = |cells| prices::of_simulation(to_f64(cells), degree, to_f64(colors));
        let bytes = if colors > 2 {
            TieSimulation::<MOST_COLOR_BITS>::bytes(cells, &settings.layout)
        } else {
            TieSimulation::<1>::bytes(cells, &settings.layout)
        };
        if bytes > room || work_for(cells) > work_of_a_run * to_f64(colorings.len()) {
            return false;
        }
        self.remove_equidistant(totals);
        totals.base.last_tick = self.stack.last_tick(true, &mut self.local);
        let tables = self.local.tables();
        let input = TieInput {
            equidistant: &self.equidistant,
            sites,
            colorings,
            stack: &self.stack,
            tables,
        };
        let settlements = if colors > 2 {
            self.many_colors.get_or_insert_default().run(&input, totals)
        } else {
            self.two_colors.get_or_insert_default().run(&input, totals)
        };
        self.local.work.running += work_for(settlements.max(cells));
        true
    }

    /// A tie that stops can delay the equidistant cells behind it, so their times in the maps do
    /// not hold. This takes them out of the totals and the keys.
    fn remove_equidistant(&mut self, totals: &mut GroupTotals) {
        self.stack.merge_keys(&mut self.local);
        let tables = self.local.tables();
        totals.base.settled -= tables.planes.area(0, &self.equidistant).cells;
        let blocks = tables.planes.weights.iter().zip(self.stack.keys());
        for ((weights, keys), &word) in blocks.zip(&self.equidistant) {
            for bit in set_bits(word) {
                let tick = tables.packing.unpack(keys[bit].into()).tick;
                totals.base.weighted_time -= u128::from(weights[bit]) * u128::from(tick);
            }
        }
        self.stack.erase_keys(&self.equidistant);
    }
}

/// Solves lists of one colour, with weights, that share all their sites but the last.
///
/// Weights make every cell matter, so no bound can skip any. Each list takes a pass over two maps:
/// the merged one of the shared sites, and that of its last site.
///
/// The `stack` holds the shared sites. Returns false if one of the `last_sites` can have no map.
fn solve_with_shared_prefix<K: Key>(
    last_sites: &[Site],
    stack: &mut VoronoiStack<K>,
    local: &mut LocalCache<K>,
    search: &mut SearchState,
    totals: &mut GroupTotals,
) -> bool {
    stack.merge_keys(local);
    for (list, &last_site) in last_sites.iter().enumerate() {
        let Some(id) = local.map_id(last_site, search) else { return false };
        let map = local.map(id);
        let tables = local.tables();
        let end = K::vectorize(
            tables.instructions,
            #[inline(always)]
            || {
                let mut end = K::default();
                for ((shared, own), &counted) in
                    stack.keys().iter().zip(&map.keys).zip(&tables.planes.counted)
                {
                    end = end.max(key::max_plus_one(&key::elementwise_min(shared, own), counted));
                }
                end
            },
        );
        let area = if stack.reaches_like(map, local) {
            map.area
        } else {
            let either =
                stack.reach(local).iter().zip(&map.reach).map(|(shared, own)| shared | own);
            tables.planes.area(0, &either.collect::<Vec<_>>())
        };
        totals.add(list, 0, area);
        totals.settled.push(to_u32(area.cells));
        totals.weighted_times.push(tables.weighted_time(stack.keys(), &map.keys));
        totals.last_ticks.push(tables.packing.last_tick(end));
    }
    local.work.running += 2.0 * prices::KEY_BLOCK * to_f64(last_sites.len() * stack.keys().len());
    true
}
