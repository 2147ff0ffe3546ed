//! The inner loop of one run, on slices so that its state stays in registers.

use super::TieRule;
use crate::space::narrow;

/// A fate that is not a rank in the palette.
pub(super) const TIED: u32 = u32::MAX;

pub(super) struct Wave<'a> {
    pub steps: &'a mut [u32],
    /// Empty unless `COLORED`.
    pub fates: &'a mut [u32],
    pub queue: &'a mut [u32],
    pub head: usize,
    pub tail: usize,
    pub rule: TieRule,
}

impl Wave<'_> {
    /// Settles all that the fronts reach by `last_step`.
    #[inline]
    pub fn advance<const COLORED: bool, N: IntoIterator<Item = usize>>(
        &mut self,
        last_step: u32,
        around: impl Fn(usize) -> N,
    ) {
        while self.head < self.tail {
            let slot = self.queue[self.head] as usize;
            let step = self.steps[slot];
            if step >= last_step {
                break;
            }
            self.head += 1;
            let fate = if COLORED { self.fates[slot] } else { 0 };
            if fate != TIED || self.rule != TieRule::Stop {
                for neighbor in around(slot) {
                    self.arrive::<COLORED>(neighbor, step + 1, fate);
                }
            }
        }
    }

    #[inline]
    pub fn arrive<const COLORED: bool>(&mut self, slot: usize, now: u32, fate: u32) {
        let step = self.steps[slot];
        if step > now {
            self.steps[slot] = now;
            self.queue[self.tail] = narrow(slot);
            self.tail += 1;
            if COLORED {
                self.fates[slot] = fate;
            }
        } else if COLORED && step == now && self.fates[slot] != fate {
            self.fates[slot] =
                if self.rule == TieRule::Priority { self.fates[slot].min(fate) } else { TIED };
        }
    }

    pub fn last_step(&self) -> Option<u32> {
        self.queue[..self.tail].last().map(|&slot| self.steps[slot as usize])
    }
}
