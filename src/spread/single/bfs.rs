//! The inner loops of one run. They work on slices, so that their state stays in registers.
//!
//! A settled cell's *fate* is the index of its colour in the run's palette, or [`TIED`]. `COLORED` is false if the
//! run has only one colour, and no fates are then stored.
#![expect(clippy::needless_bitwise_bool, reason = "a lazy operator is a branch to mispredict")]

use super::goals::Goals;
use crate::spread::fate::TieRule;
use crate::util::to_u32;

pub(super) const TIED: u32 = u32::MAX;

/// A step that brings a fate to a slot.
#[derive(Clone, Copy, Debug)]
pub(super) struct Relaxation {
    pub slot: u32,
    pub fate: u32,
}

pub(super) struct BfsKernel<'a> {
    pub rounds: &'a mut [u32],
    /// Empty unless `COLORED`.
    pub fates: &'a mut [u32],
    pub queue: &'a mut [u32],
    pub head: usize,
    pub tail: usize,
    pub rule: TieRule,
}

impl BfsKernel<'_> {
    /// Breadth-first search: settles all cells that are reached by `last_round`, where every step takes one tick.
    #[inline]
    pub fn advance<const COLORED: bool, N: IntoIterator<Item = usize>>(
        &mut self,
        last_round: u32,
        around: impl Fn(usize) -> N,
    ) {
        while self.head < self.tail {
            let slot = self.queue[self.head] as usize;
            let round = self.rounds[slot];
            if round >= last_round {
                break;
            }
            self.head += 1;
            if let Some(fate) = self.passed_on::<COLORED>(slot) {
                for neighbor in around(slot) {
                    self.arrive::<COLORED>(neighbor, round + 1, fate);
                }
            }
        }
    }

    /// Like [`advance`](Self::advance), but it stops after the first round that settles a goal, and returns that round.
    /// The cells before the head of the queue are known to be no goals.
    pub fn advance_to_goal<const COLORED: bool, N: IntoIterator<Item = usize>>(
        &mut self,
        last_round: u32,
        goals: &Goals,
        around: impl Fn(usize) -> N,
    ) -> Option<u32> {
        loop {
            // Between rounds, the queue holds the cells of one round.
            let newest = &self.queue[self.head..self.tail];
            let round = self.rounds[*newest.first()? as usize];
            if goals.first_among(newest).is_some() {
                return Some(round);
            } else if round >= last_round {
                return None;
            }
            self.advance::<COLORED, N>(round + 1, &around);
        }
    }

    /// Calls `push` for each step out of the cells that were settled in this `round`, and tells it whether the step
    /// leads to a free cell.
    #[inline]
    pub fn relax_all_steps<const COLORED: bool, C, N: IntoIterator<Item = (usize, C)>>(
        &mut self,
        round: u32,
        steps: impl Fn(usize) -> N,
        mut push: impl FnMut(C, Relaxation, bool),
    ) {
        for &slot in &self.queue[self.head..self.tail] {
            let Some(fate) = self.passed_on::<COLORED>(slot as usize) else { continue };
            for (neighbor, cost) in steps(slot as usize) {
                push(
                    cost,
                    Relaxation { slot: to_u32(neighbor), fate },
                    self.rounds[neighbor] > round,
                );
            }
        }
        self.head = self.tail;
    }

    /// Where a cost depends only on the cell entered, the first relaxation of a cell is the best. So the cell gets
    /// this round's `mark`, and is not queued again in a later round. Other colours of the same round may still tie.
    #[inline]
    pub fn relax_first_steps<const COLORED: bool, N: IntoIterator<Item = usize>>(
        &mut self,
        mark: u32,
        around: impl Fn(usize) -> N,
        mut push: impl FnMut(Relaxation),
    ) {
        for &slot in &self.queue[self.head..self.tail] {
            let Some(fate) = self.passed_on::<COLORED>(slot as usize) else { continue };
            for neighbor in around(slot as usize) {
                let round = self.rounds[neighbor];
                if round > mark || (COLORED && round == mark) {
                    self.rounds[neighbor] = mark;
                    push(Relaxation { slot: to_u32(neighbor), fate });
                }
            }
        }
        self.head = self.tail;
    }

    #[inline]
    pub fn arrive<const COLORED: bool>(&mut self, slot: usize, now: u32, fate: u32) {
        let round = self.rounds[slot];
        if round > now {
            self.rounds[slot] = now;
            self.queue[self.tail] = to_u32(slot);
            self.tail += 1;
            if COLORED {
                self.fates[slot] = fate;
            }
        } else if COLORED && round == now && self.fates[slot] != fate {
            self.fates[slot] = self.tie(self.fates[slot], fate);
        }
    }

    /// Like [`arrive`](Self::arrive), for when a branch on whether the cell is free would often be mispredicted.
    #[inline]
    pub fn arrive_branchless<const COLORED: bool>(
        &mut self,
        Relaxation { slot, fate }: Relaxation,
        now: u32,
    ) {
        let slot = slot as usize;
        let round = self.rounds[slot];
        self.rounds[slot] = round.min(now);
        self.queue[self.tail] = to_u32(slot);
        self.tail += usize::from(round > now);
        if COLORED {
            let held = std::hint::select_unpredictable(round > now, fate, self.fates[slot]);
            self.fates[slot] = held;
            if (round == now) & (held != fate) {
                self.fates[slot] = self.tie(held, fate);
            }
        }
    }

    pub fn last_round(&self) -> Option<u32> {
        self.queue[..self.tail].last().map(|&slot| self.rounds[slot as usize])
    }

    /// The fate that a settled cell passes to its neighbours, unless it is a tie that stops.
    #[inline]
    fn passed_on<const COLORED: bool>(&self, slot: usize) -> Option<u32> {
        let fate = if COLORED { self.fates[slot] } else { 0 };
        (fate != TIED || self.rule != TieRule::Stop).then_some(fate)
    }

    #[inline]
    fn tie(&self, held: u32, arriving: u32) -> u32 {
        if self.rule == TieRule::Priority { held.min(arriving) } else { TIED }
    }
}
