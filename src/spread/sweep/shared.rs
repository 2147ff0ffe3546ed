//! What the sweeps of one spread have in common, on any thread.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::backend::Backend;
use super::lanes::DenseSpace;
use super::maps::{AnyDistanceCache, SiteMaps};
use super::planner::{Method, Planner};
use crate::spread::seed::Seed;
use crate::spread::single::{SearchState, Settings};

#[derive(Debug, Default)]
pub(crate) struct Shared {
    pub dense: OnceLock<DenseSpace>,
    pub cache: OnceLock<AnyDistanceCache>,
    /// Left by sweeps that have ended. The next ones carry on with them, so that many short sweeps
    /// cost no more than one long one.
    idle: Mutex<Vec<Scratch>>,
    pub forced: Forced,
}

/// For tests: the only back end to use, and the methods to take in turn.
pub(crate) type Forced = (Option<Backend>, Vec<Method>);

/// What one sweep needs for itself.
#[derive(Clone, Debug)]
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
        self.planner.record_run(search, settings);
    }
}

impl Shared {
    /// For a spread whose settings have changed.
    pub fn renewed(&self) -> Self {
        Self { forced: self.forced.clone(), ..Self::default() }
    }

    pub fn lend(&self) -> Option<Scratch> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }

    pub fn take_back(&self, workshop: Scratch) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(workshop);
    }
}
