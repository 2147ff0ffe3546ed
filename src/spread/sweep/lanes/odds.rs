//! Whether finishing a batch in lanes is still cheaper than starting it over another way.

use super::arena::Arena;
use crate::spread::settings::Settings;
use crate::spread::sweep::prices::{STAKE, float, lanes};

/// The next best method, and the cells that a run is expected to settle.
#[derive(Clone, Copy, Debug)]
pub(in crate::spread::sweep) struct Rival {
    pub each_list: f64,
    pub settled: f64,
}

pub(super) fn price_of_touch(settings: &Settings, planes: usize, limbs: usize) -> f64 {
    let is_cached = float(Arena::bytes(settings.cells, planes, limbs)) <= lanes::CACHE_BYTES;
    let each_step = lanes::STEP + lanes::LIMB * float((planes + 1) * limbs);
    (settings.degree + 2.0) * each_step * if is_cached { 1.0 } else { lanes::UNCACHED }
}

pub(super) struct Odds {
    each_touch: f64,
    touches: usize,
    /// The touches when progress was last measured.
    measured_at: usize,
    /// Cells over all lanes: so far, and in the end.
    settled: f64,
    expected: f64,
    rival: f64,
}

impl Odds {
    /// Progress is measured once in this many touches, and taken to have held since the last time.
    const STRIDE: usize = 512;

    pub fn new(each_touch: f64, rival: Rival, lists: usize) -> Self {
        let (expected, rival) = (rival.settled * float(lists), rival.each_list * float(lists));
        Self { each_touch, touches: 0, measured_at: 0, settled: 1.0, expected, rival }
    }

    /// Takes a tick that touched some cells and `settled` some lanes of them. `None` means to give up.
    #[inline]
    pub fn allow(&mut self, touches: usize, settled: impl FnOnce() -> usize) -> Option<()> {
        self.touches += touches;
        let since = self.touches - self.measured_at;
        if since < Self::STRIDE {
            return Some(());
        }
        self.measured_at = self.touches;
        self.settled += float(settled()) * float(since) / float(touches);
        // Runs that are longer than expected would be so for the rival too.
        let rival = self.rival * (self.whole() / self.expected.max(1.0));
        let is_losing = self.work() > STAKE * rival && self.foreseen() - self.work() > rival;
        (!is_losing).then_some(())
    }

    pub fn work(&self) -> f64 {
        self.each_touch * float(self.touches)
    }

    /// The work of the whole batch, at the rate so far.
    pub fn foreseen(&self) -> f64 {
        self.work() * self.whole() / self.settled
    }

    fn whole(&self) -> f64 {
        self.expected.max(1.5 * self.settled)
    }
}
