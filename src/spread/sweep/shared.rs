//! What the sweeps of one spread have in common, on any thread.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::backend::Backend;
use super::lanes::Dense;
use super::maps::{AnyAtlas, SiteMaps};
use super::planner::{Method, Planner};
use crate::spread::flood::Flood;
use crate::spread::seed::Seed;
use crate::spread::settings::Settings;

#[derive(Debug, Default)]
pub(in crate::spread) struct Shared {
    pub(super) dense: OnceLock<Dense>,
    pub(super) atlas: OnceLock<AnyAtlas>,
    /// Left by sweeps that have ended. The next ones carry on with them, so that many short sweeps
    /// cost no more than one long one.
    idle: Mutex<Vec<Workshop>>,
    pub(super) forced: Forced,
}

/// For tests: the only back end to use, and the methods to take in turn.
pub(super) type Forced = (Option<Backend>, Vec<Method>);

/// What one sweep needs for itself.
#[derive(Clone, Debug)]
pub(super) struct Workshop {
    pub flood: Flood,
    pub planner: Planner,
    pub maps: Option<Box<SiteMaps>>,
}

impl Workshop {
    #[inline]
    pub fn run(&mut self, settings: &Settings, seeds: impl Iterator<Item = Seed<u32>>) {
        let flood = &mut self.flood;
        flood.reset(settings);
        seeds.for_each(|seed| flood.seed(seed.cell as usize, seed.role));
        flood.run_with_common(settings);
        self.planner.record_run(flood, settings);
    }
}

impl Shared {
    /// For a spread whose settings have changed.
    pub fn renewed(&self) -> Self {
        Self { forced: self.forced.clone(), ..Self::default() }
    }

    pub(super) fn lend(&self) -> Option<Workshop> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }

    pub(super) fn take_back(&self, workshop: Workshop) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(workshop);
    }
}
