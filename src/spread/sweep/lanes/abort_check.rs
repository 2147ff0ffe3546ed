//! Whether finishing a batch in lanes is still cheaper than starting it over another way.

use super::buffers::LaneBuffers;
use crate::spread::single::Settings;
use crate::spread::sweep::prices::lanes;
use crate::spread::sweep::prices::{STAKE, price_f64};

/// The next best method, and the cells that a run is expected to settle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RunnerUp {
    pub each_list: f64,
    pub settled: f64,
}

pub(super) fn price_of_touch(settings: &Settings, planes: usize, limbs: usize) -> f64 {
    let is_cached =
        price_f64(LaneBuffers::bytes(settings.cells, planes, limbs)) <= lanes::CACHE_BYTES;
    let each_step = lanes::STEP + lanes::LIMB * price_f64((planes + 1) * limbs);
    (settings.degree + 2.0) * each_step * if is_cached { 1.0 } else { lanes::UNCACHED }
}

pub(crate) struct AbortCheck {
    each_touch: f64,
    touches: usize,
    /// The touches when progress was last measured.
    measured_at: usize,
    /// Cells over all lanes: so far, and in the end.
    settled: f64,
    expected: f64,
    runner_up: f64,
}

impl AbortCheck {
    /// Progress is measured once in this many touches, and taken to have held since the last time.
    const STRIDE: usize = 512;

    pub fn new(each_touch: f64, runner_up: RunnerUp, lists: usize) -> Self {
        let expected = runner_up.settled * price_f64(lists);
        let runner_up = runner_up.each_list * price_f64(lists);
        Self { each_touch, touches: 0, measured_at: 0, settled: 1.0, expected, runner_up }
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
        self.settled += price_f64(settled()) * price_f64(since) / price_f64(touches);
        // Runs that are longer than expected would be so for the rival too.
        let runner_up = self.runner_up * (self.whole() / self.expected.max(1.0));
        let is_losing =
            self.work() > STAKE * runner_up && self.foreseen() - self.work() > runner_up;
        (!is_losing).then_some(())
    }

    pub fn work(&self) -> f64 {
        self.each_touch * price_f64(self.touches)
    }

    /// The work of the whole batch, at the rate so far.
    pub fn foreseen(&self) -> f64 {
        self.work() * self.whole() / self.settled
    }

    fn whole(&self) -> f64 {
        self.expected.max(1.5 * self.settled)
    }
}
