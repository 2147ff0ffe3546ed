//! The inner loops of one run. They work on slices, so that their state stays in registers.
//!
//! A settled cell's *fate* is the index of its colour in the run's palette, or [`TIED`]. `COLORED`
//! is false if the run has only one colour, and no fates are then stored.
#![expect(clippy::inline_always, reason = "each loop must be compiled as one piece")]

use std::hint::select_unpredictable;

use super::costs::Costs;
use super::layout::{Arcs, Layout, with_arcs};
use super::settings::Settings;
use crate::spread::fate::TieRule;
use crate::util::to_u32;

pub(super) const TIED: u32 = u32::MAX;

pub(super) struct Kernel<'a, const COLORED: bool> {
    /// By slot. See the [`state`](super::state) for what they mean.
    pub marks: &'a mut [u32],
    /// It is read only if `COLORED`.
    pub fates: &'a mut [u32],
    /// The settled slots. Those from `head` to `tail` have not yet passed their fates on.
    pub queue: &'a mut [u32],
    pub head: usize,
    pub tail: usize,
    /// The highest mark of a cell that this run has not met.
    pub unmet: u32,
    pub rule: TieRule,
    is_rough: bool,
}

impl<'a, const COLORED: bool> Kernel<'a, COLORED> {
    pub fn new(
        marks: &'a mut [u32],
        fates: &'a mut [u32],
        queue: &'a mut [u32],
        unmet: u32,
        settings: &Settings,
    ) -> Self {
        // Costs that differ make a front as hard to predict as walls do.
        let differ = |costs: &Costs| costs.has_free_steps || costs.most > costs.unit;
        let is_rough = settings.is_rough || settings.costs.as_deref().is_some_and(differ);
        Self { marks, fates, queue, head: 0, tail: 0, unmet, rule: settings.rule, is_rough }
    }

    /// Breadth-first search: settles all cells that are reached by the round with the mark `last`,
    /// where every step takes one tick. Returns the sum of the marks that the head has passed.
    pub fn advance(&mut self, last: u32, layout: &Layout) -> u64 {
        fn by_offsets<const N: usize>(offsets: [usize; N]) -> impl Fn(usize) -> [usize; N] {
            move |slot| std::array::from_fn(|way| slot.wrapping_add(offsets[way]))
        }
        match layout {
            _ if COLORED => {}
            &Layout::Padded(padded) => {
                return self.advance_unrolled(last, move |slot| padded.around(slot));
            }
            Layout::Offsets(table) => match (table.uniform::<6>(), table.uniform::<8>()) {
                (Some(six), _) => return self.advance_unrolled(last, by_offsets(six)),
                (_, Some(eight)) => return self.advance_unrolled(last, by_offsets(eight)),
                _ if self.is_rough => {
                    return self.advance_by(last, |own, slot, mark| {
                        own.spread_from::<true>(slot, mark, &**table);
                    });
                }
                _ => {}
            },
            Layout::Table(_) => {}
        }
        with_arcs!(layout, |arcs| self
            .advance_by(last, |own, slot, mark| own.spread_from::<false>(slot, mark, arcs)))
    }

    /// For one colour and `N` neighbours.
    fn advance_unrolled<const N: usize>(
        &mut self,
        last: u32,
        around: impl Fn(usize) -> [usize; N],
    ) -> u64 {
        if N > 6 || !self.is_rough {
            return self.advance_by(last, move |own, slot, mark| {
                for to in around(slot) {
                    own.arrive(to, own.unmet, mark, 0);
                }
            });
        }
        self.advance_by(last, move |own, slot, mark| {
            // All the marks are read before any is written, so that no read waits for a write.
            let neighbors = around(slot);
            let before: [u32; N] = std::array::from_fn(|way| own.marks[neighbors[way]]);
            for way in 0..N {
                own.queue[own.tail] = to_u32(neighbors[way]);
                own.tail += usize::from(before[way] <= own.unmet);
            }
            for way in 0..N {
                own.marks[neighbors[way]] =
                    select_unpredictable(before[way] <= own.unmet, mark, before[way]);
            }
        })
    }

    /// `spread` gives a mark to the neighbours of a slot.
    #[inline(never)]
    fn advance_by(
        &mut self,
        last: u32,
        spread: impl Fn(&mut Kernel<'_, COLORED>, usize, u32),
    ) -> u64 {
        let mut own = self.reborrow();
        let mut sum = 0;
        while own.head < own.tail {
            let slot = own.queue[own.head] as usize;
            let mark = own.marks[slot];
            if mark >= last {
                break;
            }
            own.head += 1;
            sum += u64::from(mark);
            spread(&mut own, slot, mark + 1);
        }
        (self.head, self.tail) = (own.head, own.tail);
        sum
    }

    /// Gives the `mark` to the unmet neighbours of the cells from the head on. It lists them after
    /// the tail, which it leaves where it is, and returns their end.
    #[inline(always)]
    pub fn meet_neighbors(&mut self, mark: u32, arcs: &impl Arcs) -> usize {
        let mut own = self.reborrow();
        for index in own.head..own.tail {
            let slot = own.queue[index] as usize;
            if COLORED || !own.is_rough {
                own.spread_from::<false>(slot, mark, arcs);
            } else {
                own.spread_from::<true>(slot, mark, arcs);
            }
        }
        own.tail
    }

    /// A copy that no other code can see, which the compiler can therefore keep in registers.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Kernel<'_, COLORED> {
        let fates = if COLORED { &mut self.fates[..self.marks.len()] } else { &mut [] };
        Kernel { marks: self.marks, fates, queue: self.queue, ..*self }
    }

    #[inline(always)]
    fn spread_from<const BRANCHLESS: bool>(&mut self, slot: usize, mark: u32, arcs: &impl Arcs) {
        let Some(fate) = self.passed_on(slot) else { return };
        arcs.for_each_arc(
            slot,
            #[inline(always)]
            |_, to| {
                if BRANCHLESS {
                    self.arrive_branchless(to, self.unmet, mark);
                } else {
                    self.arrive(to, self.unmet, mark, fate);
                }
            },
        );
    }

    /// Brings a `fate` to `slot`, which takes it if its mark is at most `unsettled`.
    #[inline(always)]
    pub fn arrive(&mut self, slot: usize, unsettled: u32, mark: u32, fate: u32) {
        let before = self.marks[slot];
        if before <= unsettled {
            self.marks[slot] = mark;
            self.queue[self.tail] = to_u32(slot);
            self.tail += 1;
            if COLORED {
                self.fates[slot] = fate;
            }
        } else if COLORED && before == mark && self.fates[slot] != fate {
            let held = &mut self.fates[slot];
            *held = if self.rule == TieRule::Priority { fate.min(*held) } else { TIED };
        }
    }

    /// The same for one colour. It always writes the slot, and advances the tail only for a new
    /// one.
    #[inline(always)]
    pub fn arrive_branchless(&mut self, slot: usize, unsettled: u32, mark: u32) {
        let before = self.marks[slot];
        self.marks[slot] = select_unpredictable(before <= unsettled, mark, before);
        self.queue[self.tail] = to_u32(slot);
        self.tail += usize::from(before <= unsettled);
    }

    /// The fate that a settled cell passes to its neighbours, unless it is a tie that stops.
    #[inline(always)]
    pub fn passed_on(&self, slot: usize) -> Option<u32> {
        let fate = if COLORED { self.fates[slot] } else { 0 };
        (fate != TIED || self.rule != TieRule::Stop).then_some(fate)
    }

    /// The mark of the latest round.
    pub fn last_mark(&self) -> Option<u32> {
        self.queue[..self.tail].last().map(|&slot| self.marks[slot as usize])
    }

    /// The cells that have not yet passed their fates on.
    #[inline]
    pub fn newest(&self) -> &[u32] {
        &self.queue[self.head..self.tail]
    }
}
