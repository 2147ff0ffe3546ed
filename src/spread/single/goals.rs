//! The cells at which a run stops early.

use crate::util::to_u32;

#[derive(Clone, Debug, Default)]
pub(super) struct Goals {
    /// By slot; empty until there has been a goal.
    is_goal: Vec<bool>,
    slots: Vec<u32>,
}

impl Goals {
    /// For a layout of so many `slots`.
    pub fn insert(&mut self, slot: usize, slots: usize) {
        if self.is_goal.is_empty() {
            self.is_goal = vec![false; slots];
        }
        if !std::mem::replace(&mut self.is_goal[slot], true) {
            self.slots.push(to_u32(slot));
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        while let Some(slot) = self.slots.pop() {
            self.is_goal[slot as usize] = false;
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    #[inline]
    pub fn first_among(&self, slots: &[u32]) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        slots.iter().map(|&slot| slot as usize).find(|&slot| self.is_goal[slot])
    }
}
