//! The totals of one group: territories, ticks, and then the contested cells.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use std::sync::Arc;

use super::atlas::{Atlas, Site};
use super::binder::Binder;
use super::bits::ones;
use super::classes::Classes;
use super::colorings::Colorings;
use super::contest::{Contest, Field};
use super::fan;
use super::key::Key;
use super::stack::Stack;
use super::totals::Totals;
use crate::spread::flood::Flood;
use crate::spread::sweep::backend::{Job, WIDEST};
use crate::spread::sweep::planner::Work;
use crate::spread::sweep::prices::{float, maps, memory_shares};
use crate::spread::sweep::words::Lanes;
use crate::spread::tie_rule::TieRule;

/// Bits of colour that serve any palette.
const MOST_PLANES: usize = 6;

#[derive(Clone, Debug)]
pub(super) struct Solver<K> {
    pub binder: Binder<K>,
    stack: Stack<K>,
    contested: Vec<u64>,
    classes: Classes,
    /// For two colours, and for more.
    duel: Option<Box<Contest<1>>>,
    melee: Option<Box<Contest<MOST_PLANES>>>,
}

pub(super) struct Group<'a> {
    pub sites: &'a [Site],
    /// One more site for each list, if they have one colour and weights; or else empty.
    pub tips: &'a [Site],
    pub colorings: &'a Colorings,
    /// The price of running it singly.
    pub singly: f64,
    pub flood: &'a mut Flood,
    pub totals: &'a mut Totals,
}

impl<K: Key> Job for (&mut Solver<K>, Group<'_>) {
    /// Whether the group was solved, and the work either way.
    type Output = (bool, Work);

    #[inline]
    fn run<B: Lanes<WIDEST>>(self, lanes: B) -> (bool, Work) {
        let (solver, group) = self;
        lanes.enter(
            #[inline(always)]
            || {
                let is_solved = solver.solve(group).is_some();
                let Binder { work, invested, .. } = &mut solver.binder;
                (is_solved, Work { running: std::mem::take(work), setup: std::mem::take(invested) })
            },
        )
    }
}

impl<K: Key> Solver<K> {
    pub fn new(atlas: &Arc<Atlas<K>>) -> Self {
        Self {
            binder: Binder::new(Arc::clone(atlas)),
            stack: Stack::default(),
            contested: Vec::new(),
            classes: Classes::default(),
            duel: None,
            melee: None,
        }
    }

    /// `None` if the group needs more memory than there is, or is cheaper to run singly.
    #[inline(always)]
    fn solve(&mut self, group: Group<'_>) -> Option<()> {
        let Group { sites, tips, colorings, singly, flood, totals } = group;
        let atlas = &*self.binder.atlas;
        let (rule, is_weighed) = (atlas.settings.rule, !atlas.scales.weights.is_empty());
        let needs_keys = is_weighed || (rule == TieRule::Stop && colorings.palette.len() > 1);
        let stack_bytes = Stack::<K>::bytes(sites.len(), atlas.blocks(), needs_keys);
        let room = memory_shares(atlas.settings.memory_limit)[1].checked_sub(stack_bytes)?;
        totals.restart(colorings, atlas.open_cells, is_weighed);
        if sites.is_empty() {
            return Some(());
        }
        self.stack.set(sites, &mut self.binder, flood)?;
        if !tips.is_empty() {
            return fan::solve(tips, &mut self.stack, &mut self.binder, flood, totals);
        }
        totals.base.settled = self.stack.holding().cells;
        if is_weighed {
            self.stack.merge_keys(&mut self.binder);
            totals.base.weighted_time =
                self.binder.atlas.weighted_time(self.stack.keys(), self.stack.keys());
            self.binder.work += 2.0 * maps::BLOCK * float(self.stack.keys().len());
        }

        let mut stopped = 0;
        if colorings.palette.len() == 1 {
            totals.give_by(&colorings.ranks[0], colorings.len(), self.stack.holding());
        } else {
            self.award_territories(colorings, totals);
            if rule == TieRule::Stop {
                stopped = self.find_contested();
            } else if rule == TieRule::Priority || !colorings.are_all_different() {
                self.find_contested();
                self.classes.sort_out(&self.contested, &self.stack, &mut self.binder);
                self.binder.work += self.classes.award(rule, colorings, totals);
            }
        }
        if stopped > 0 {
            self.is_worth_a_contest(stopped, colorings.palette.len(), singly, room).then_some(())?;
            self.take_back_contested(totals);
        }
        let latest = self.stack.latest(is_weighed || stopped > 0, &mut self.binder);
        totals.base.last_tick = latest.map(|key| self.binder.atlas.packing.unpack(key).tick);
        if stopped > 0 {
            self.hold_contest(sites, colorings, stopped, totals);
        }
        Some(())
    }

    #[inline(always)]
    fn award_territories(&mut self, colorings: &Colorings, totals: &mut Totals) {
        self.stack.divide(&mut self.binder);
        let (scales, mut words) = (&self.binder.atlas.scales, 0);
        for (territory, &place) in self.stack.territories().iter().zip(&self.stack.places) {
            if !territory.words.is_empty() {
                let holding = scales.weigh(territory.first, &territory.words);
                totals.give_by(&colorings.ranks[place], colorings.len(), holding);
                words += territory.words.len();
            }
        }
        self.binder.work += maps::WORD * float(words * scales.passes());
    }

    /// Returns their number, counted or not.
    #[inline(always)]
    fn find_contested(&mut self) -> usize {
        self.contested.clear();
        self.contested.extend_from_slice(self.stack.reach(&self.binder));
        for territory in self.stack.territories() {
            for (word, held) in
                self.contested.iter_mut().skip(territory.first).zip(&territory.words)
            {
                *word ^= held;
            }
        }
        self.binder.work += maps::WORD * float(4 * self.contested.len());
        let mut count = 0;
        for word in &self.contested {
            count += word.count_ones() as usize;
        }
        count
    }

    fn price_of_event(&self, colors: usize) -> f64 {
        maps::CONTESTED * (self.binder.atlas.settings.degree + float(colors) / 2.0)
    }

    fn is_worth_a_contest(&self, cells: usize, colors: usize, singly: f64, room: usize) -> bool {
        let layout = &self.binder.atlas.settings.layout;
        let each =
            if colors > 2 { Contest::<MOST_PLANES>::bytes_each } else { Contest::<1>::bytes_each };
        let bytes = cells * each(layout.arcs().div_ceil(layout.slots())) + 5 * layout.slots();
        bytes <= room && self.price_of_event(colors) * float(cells) <= singly
    }

    /// What the maps say of the contested cells gives way to what happens.
    #[inline(always)]
    fn take_back_contested(&mut self, totals: &mut Totals) {
        self.stack.merge_keys(&mut self.binder);
        let Atlas { scales, packing, .. } = &*self.binder.atlas;
        totals.base.settled -= scales.weigh(0, &self.contested).cells;
        for ((weights, keys), &word) in
            scales.weights.iter().zip(self.stack.keys()).zip(&self.contested)
        {
            for place in ones(word) {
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
        totals: &mut Totals,
    ) {
        let (contested, stack, atlas) = (&self.contested, &self.stack, &*self.binder.atlas);
        let (field, colors) =
            (Field { contested, sites, colorings, stack, atlas }, colorings.palette.len());
        let events = if colors > 2 {
            self.melee.get_or_insert_with(|| Box::new(Contest::new())).run(&field, totals)
        } else {
            self.duel.get_or_insert_with(|| Box::new(Contest::new())).run(&field, totals)
        };
        self.binder.work +=
            maps::CONTEST * float(colors) + self.price_of_event(colors) * float(events.max(cells));
    }
}
