//! The totals of one group: territories, ticks, and then the contested cells.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use crate::spread::sweep::prices::maps;
use std::sync::Arc;

use super::cache::{DistanceCache, Site};
use super::colorings::Colorings;
use super::key::Key;
use super::local_cache::LocalCache;
use super::shared_prefix;
use super::tie_classes::TieClasses;
use super::tie_simulation::{TieInput, TieSimulation};
use super::totals::GroupTotals;
use super::voronoi::VoronoiStack;
use crate::spread::fate::TieRule;
use crate::spread::single::SearchState;
use crate::spread::sweep::backend::{Job, WIDEST};
use crate::spread::sweep::planner::Work;
use crate::spread::sweep::prices::{memory_shares, price_f64};
use crate::spread::sweep::words::Lanes;
use crate::util::set_bits;

/// Bits of colour that serve any palette.
const MOST_PLANES: usize = 6;

#[derive(Clone, Debug)]
pub(crate) struct Solver<K> {
    pub local: LocalCache<K>,
    stack: VoronoiStack<K>,
    contested: Vec<u64>,
    classes: TieClasses,
    /// For two colours, and for more.
    two_colors: Option<Box<TieSimulation<1>>>,
    many_colors: Option<Box<TieSimulation<MOST_PLANES>>>,
}

pub(crate) struct SiteGroup<'a> {
    pub sites: &'a [Site],
    /// One more site for each list, if they have one colour and weights; or else empty.
    pub last_sites: &'a [Site],
    pub colorings: &'a Colorings,
    /// The price of running it singly.
    pub singly: f64,
    pub search: &'a mut SearchState,
    pub totals: &'a mut GroupTotals,
}

impl<K: Key> Job for (&mut Solver<K>, SiteGroup<'_>) {
    /// Whether the group was solved, and the work either way.
    type Output = (bool, Work);

    #[inline]
    fn run<B: Lanes<WIDEST>>(self, lanes: B) -> (bool, Work) {
        let (solver, group) = self;
        lanes.enter(
            #[inline(always)]
            || {
                let is_solved = solver.solve(group).is_some();
                let LocalCache { work, invested, .. } = &mut solver.local;
                (is_solved, Work { running: std::mem::take(work), setup: std::mem::take(invested) })
            },
        )
    }
}

impl<K: Key> Solver<K> {
    pub fn new(cache: &Arc<DistanceCache<K>>) -> Self {
        Self {
            local: LocalCache::new(Arc::clone(cache)),
            stack: VoronoiStack::default(),
            contested: Vec::new(),
            classes: TieClasses::default(),
            two_colors: None,
            many_colors: None,
        }
    }

    /// `None` if the group needs more memory than there is, or is cheaper to run singly.
    #[inline(always)]
    fn solve(&mut self, group: SiteGroup<'_>) -> Option<()> {
        let SiteGroup { sites, last_sites, colorings, singly, search, totals } = group;
        let cache = &*self.local.cache;
        let rule = cache.settings.rule;
        let is_weighed = !cache.planes.weights.is_empty();
        let needs_keys = is_weighed || (rule == TieRule::Stop && colorings.palette.len() > 1);
        let stack_bytes = VoronoiStack::<K>::bytes(sites.len(), cache.blocks(), needs_keys);
        let room = memory_shares(cache.settings.memory_limit)[1].checked_sub(stack_bytes)?;
        totals.restart(colorings, cache.open_cells, is_weighed);
        if sites.is_empty() {
            return Some(());
        }
        self.stack.set(sites, &mut self.local, search)?;
        if !last_sites.is_empty() {
            return shared_prefix::solve(
                last_sites,
                &mut self.stack,
                &mut self.local,
                search,
                totals,
            );
        }
        totals.base.settled = self.stack.area().cells;
        if is_weighed {
            self.stack.merge_keys(&mut self.local);
            totals.base.weighted_time =
                self.local.cache.weighted_time(self.stack.keys(), self.stack.keys());
            self.local.work += 2.0 * maps::BLOCK * price_f64(self.stack.keys().len());
        }

        let mut stopped = 0;
        if colorings.palette.len() == 1 {
            totals.give_by(&colorings.ranks[0], colorings.len(), self.stack.area());
        } else {
            self.award_territories(colorings, totals);
            if rule == TieRule::Stop {
                stopped = self.find_contested();
            } else if rule == TieRule::Priority || !colorings.are_all_different() {
                self.find_contested();
                self.classes.sort_out(&self.contested, &self.stack, &mut self.local);
                self.local.work += self.classes.award(rule, colorings, totals);
            }
        }
        if stopped > 0 {
            self.is_worth_a_contest(stopped, colorings.palette.len(), singly, room).then_some(())?;
            self.take_back_contested(totals);
        }
        let latest = self.stack.latest(is_weighed || stopped > 0, &mut self.local);
        totals.base.last_tick = latest.map(|key| self.local.cache.packing.unpack(key).tick);
        if stopped > 0 {
            self.hold_contest(sites, colorings, stopped, totals);
        }
        Some(())
    }

    #[inline(always)]
    fn award_territories(&mut self, colorings: &Colorings, totals: &mut GroupTotals) {
        self.stack.divide(&mut self.local);
        let planes = &self.local.cache.planes;
        let mut words = 0;
        for (territory, &place) in self.stack.territories().iter().zip(&self.stack.places) {
            if !territory.words.is_empty() {
                let area = planes.weigh(territory.first, &territory.words);
                totals.give_by(&colorings.ranks[place], colorings.len(), area);
                words += territory.words.len();
            }
        }
        self.local.work += maps::WORD * price_f64(words * planes.passes());
    }

    /// Returns their number, counted or not.
    #[inline(always)]
    fn find_contested(&mut self) -> usize {
        self.contested.clear();
        self.contested.extend_from_slice(self.stack.reach(&self.local));
        for territory in self.stack.territories() {
            for (word, held) in
                self.contested.iter_mut().skip(territory.first).zip(&territory.words)
            {
                *word ^= held;
            }
        }
        self.local.work += maps::WORD * price_f64(4 * self.contested.len());
        let mut count = 0;
        for word in &self.contested {
            count += word.count_ones() as usize;
        }
        count
    }

    fn price_of_event(&self, colors: usize) -> f64 {
        maps::CONTESTED * (self.local.cache.settings.degree + price_f64(colors) / 2.0)
    }

    fn is_worth_a_contest(&self, cells: usize, colors: usize, singly: f64, room: usize) -> bool {
        let layout = &self.local.cache.settings.layout;
        let each = if colors > 2 {
            TieSimulation::<MOST_PLANES>::bytes_each
        } else {
            TieSimulation::<1>::bytes_each
        };
        let bytes = cells * each(layout.arcs().div_ceil(layout.slots())) + 5 * layout.slots();
        bytes <= room && self.price_of_event(colors) * price_f64(cells) <= singly
    }

    /// What the maps say of the contested cells gives way to what happens.
    #[inline(always)]
    fn take_back_contested(&mut self, totals: &mut GroupTotals) {
        self.stack.merge_keys(&mut self.local);
        let DistanceCache { planes, packing, .. } = &*self.local.cache;
        totals.base.settled -= planes.weigh(0, &self.contested).cells;
        for ((weights, keys), &word) in
            planes.weights.iter().zip(self.stack.keys()).zip(&self.contested)
        {
            for place in set_bits(word) {
                let tick = packing.unpack(keys[place].into()).tick;
                totals.base.weighted_time -= u128::from(weights[place]) * u128::from(tick);
            }
        }
        self.stack.leave_out(&self.contested);
    }

    #[inline(always)]
    fn hold_contest(
        &mut self,
        sites: &[Site],
        colorings: &Colorings,
        cells: usize,
        totals: &mut GroupTotals,
    ) {
        let contested = &self.contested;
        let stack = &self.stack;
        let cache = &*self.local.cache;
        let field = TieInput { contested, sites, colorings, stack, cache };
        let colors = colorings.palette.len();
        let settlements = if colors > 2 {
            self.many_colors
                .get_or_insert_with(|| Box::new(TieSimulation::new()))
                .run(&field, totals)
        } else {
            self.two_colors
                .get_or_insert_with(|| Box::new(TieSimulation::new()))
                .run(&field, totals)
        };
        self.local.work += maps::CONTEST * price_f64(colors)
            + self.price_of_event(colors) * price_f64(settlements.max(cells));
    }
}
