//! The inner loops of one run, on slices so that their state stays in registers.
#![expect(clippy::needless_bitwise_bool, reason = "a lazy operator is a branch to mispredict")]

use super::edge_queue::Relaxation;
use crate::spread::fate::TieRule;
use crate::util::to_u32;

/// A fate that is not a rank in the palette.
pub(super) const TIED: u32 = u32::MAX;

pub(crate) struct BfsKernel<'a> {
    pub rounds: &'a mut [u32],
    /// Empty unless `COLORED`.
    pub fates: &'a mut [u32],
    pub queue: &'a mut [u32],
    pub head: usize,
    pub tail: usize,
    pub rule: TieRule,
}

impl BfsKernel<'_> {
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

    /// Sends the cells that were settled last along every step that leads to a cell above `round`.
    #[inline]
    pub fn send<const COLORED: bool, C, N: IntoIterator<Item = (usize, C)>>(
        &mut self,
        round: u32,
        steps: impl Fn(usize) -> N,
        mut send: impl FnMut(C, Relaxation, bool),
    ) {
        for &slot in &self.queue[self.head..self.tail] {
            let Some(fate) = self.passed_on::<COLORED>(slot as usize) else { continue };
            for (neighbor, cost) in steps(slot as usize) {
                send(cost, (to_u32(neighbor), fate), self.rounds[neighbor] > round);
            }
        }
        self.head = self.tail;
    }

    /// Like [`send`](Self::send), where all steps into a cell cost the same. The first to set out then
    /// arrive first, so they mark the cell with their `claim`, and later ones stay at home.
    #[inline]
    pub fn claim<const COLORED: bool, N: IntoIterator<Item = usize>>(
        &mut self,
        claim: u32,
        around: impl Fn(usize) -> N,
        mut send: impl FnMut(Relaxation),
    ) {
        for &slot in &self.queue[self.head..self.tail] {
            let Some(fate) = self.passed_on::<COLORED>(slot as usize) else { continue };
            for neighbor in around(slot as usize) {
                let round = self.rounds[neighbor];
                if round > claim || (COLORED && round == claim) {
                    self.rounds[neighbor] = claim;
                    send((to_u32(neighbor), fate));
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

    /// Like [`arrive`](Self::arrive), where there is no telling whether the cell is still free.
    #[inline]
    pub fn receive<const COLORED: bool>(&mut self, (slot, fate): Relaxation, now: u32) {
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
