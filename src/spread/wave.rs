//! The inner loops of one run, on slices so that their state stays in registers.
#![expect(clippy::needless_bitwise_bool, reason = "a lazy operator is a branch to mispredict")]

use super::agenda::Agenda;
use super::clock::Moment;
use super::post::Post;
use super::tie_rule::TieRule;
use crate::space::narrow;

/// A fate that is not a rank in the palette.
pub(super) const TIED: u32 = u32::MAX;

pub(super) struct Wave<'a> {
    pub rounds: &'a mut [u32],
    /// Empty unless `COLORED`.
    pub fates: &'a mut [u32],
    pub queue: &'a mut [u32],
    pub head: usize,
    pub tail: usize,
    pub rule: TieRule,
}

impl Wave<'_> {
    /// Settles all that the fronts reach by `last_round`, where every step takes a tick.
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

    /// Sends the cells that were settled in `round`, at `now`, on their way to the free ones.
    #[inline]
    pub fn send<const COLORED: bool, P: Post, N: IntoIterator<Item = (usize, P::Cost)>>(
        &mut self,
        (round, now): (u32, Moment),
        steps: impl Fn(usize) -> N,
        post: &mut P,
        agenda: &mut Agenda,
    ) {
        for &slot in &self.queue[self.head..self.tail] {
            let Some(fate) = self.passed_on::<COLORED>(slot as usize) else { continue };
            for (neighbor, cost) in steps(slot as usize) {
                post.send(now, cost, (narrow(neighbor), fate), self.rounds[neighbor] > round, agenda);
            }
        }
        post.flush(now, agenda);
        self.head = self.tail;
    }

    #[inline]
    pub fn arrive<const COLORED: bool>(&mut self, slot: usize, now: u32, fate: u32) {
        let round = self.rounds[slot];
        if round > now {
            self.rounds[slot] = now;
            self.queue[self.tail] = narrow(slot);
            self.tail += 1;
            if COLORED {
                self.fates[slot] = fate;
            }
        } else if COLORED && round == now && self.fates[slot] != fate {
            self.fates[slot] = self.tie(self.fates[slot], fate);
        }
    }

    /// Like [`arrive`](Self::arrive), where there is no telling whether the cell is still free.
    #[inline]
    pub fn arrive_unforeseen<const COLORED: bool>(&mut self, slot: usize, now: u32, fate: u32) {
        let round = self.rounds[slot];
        self.rounds[slot] = round.min(now);
        self.queue[self.tail] = narrow(slot);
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
