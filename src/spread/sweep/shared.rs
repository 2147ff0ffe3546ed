//! What the sweeps of one spread share, on any thread.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::backend::Backend;
use super::lanes::DenseSpace;
use super::maps::{AnyDistanceCache, SiteMaps};
use super::planner::Planner;
use super::work::RunSample;
use crate::spread::seed::Seed;
use crate::spread::single::{SearchState, Settings};

#[derive(Debug, Default)]
pub(crate) struct Shared {
    pub dense: OnceLock<DenseSpace>,
    pub cache: OnceLock<AnyDistanceCache>,
    /// Left by sweeps that have ended. The next ones carry on with them, so that many short sweeps cost no more
    /// than one long one.
    idle: Mutex<Vec<Scratch>>,
    #[cfg(feature = "_switches")]
    pub forced: super::switches::Forced,
}

/// What one sweep needs for itself, and can hand on to the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    pub search: SearchState,
    pub planner: Planner,
    pub maps: Option<Box<SiteMaps>>,
}

impl Scratch {
    #[inline]
    pub fn run(&mut self, settings: &Settings, seeds: impl Iterator<Item = Seed<u32>>) {
        let search = &mut self.search;
        search.reset(settings);
        seeds.for_each(|seed| search.seed(seed.cell as usize, seed.kind));
        search.run_with_common(settings);
        self.planner.record_run(RunSample::of_run(search, settings));
    }
}

#[cfg_attr(not(feature = "_switches"), expect(clippy::unused_self, reason = "nothing is forced"))]
impl Shared {
    /// An empty one, for a spread whose settings have changed.
    pub fn renewed(&self) -> Self {
        Self {
            #[cfg(feature = "_switches")]
            forced: self.forced.clone(),
            ..Self::default()
        }
    }

    pub fn forced_backend(&self) -> Option<Backend> {
        #[cfg(feature = "_switches")]
        return self.forced.backend;
        #[cfg(not(feature = "_switches"))]
        None
    }

    pub fn take_scratch(&self) -> Option<Scratch> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }

    pub fn return_scratch(&self, scratch: Scratch) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(scratch);
    }
}
