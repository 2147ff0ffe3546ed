//! The steps into and out of an equidistant cell, with their ticks.
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use crate::space::Padded;
use crate::spread::single::Settings;

pub(super) trait Steps {
    /// Both call `visit` with the other slot and the ticks of each step that is allowed.
    fn out_of(&self, slot: usize, visit: impl FnMut(usize, u64));
    fn toward(&self, slot: usize, visit: impl FnMut(usize, u64));
}

/// A board with four neighbours and no costs, where nothing needs looking up.
pub(super) struct UnitSteps(pub Padded);

impl Steps for UnitSteps {
    #[inline(always)]
    fn out_of(&self, slot: usize, mut visit: impl FnMut(usize, u64)) {
        let [up, left, right, down] = self.0.around(slot);
        visit(up, 1);
        visit(left, 1);
        visit(right, 1);
        visit(down, 1);
    }

    #[inline(always)]
    fn toward(&self, slot: usize, visit: impl FnMut(usize, u64)) {
        self.out_of(slot, visit);
    }
}

impl Steps for Settings {
    #[inline(always)]
    fn out_of(&self, slot: usize, mut visit: impl FnMut(usize, u64)) {
        self.layout.for_each_arc(
            slot,
            #[inline(always)]
            |arc, to| {
                if let Some(ticks) = self.ticks_of(arc, to) {
                    visit(to, ticks);
                }
            },
        );
    }

    #[inline(always)]
    fn toward(&self, slot: usize, visit: impl FnMut(usize, u64)) {
        self.for_each_step_into(slot, visit);
    }
}
