//! From a batch of seeds to a summary for each lane, on the widest words that fit.

use super::arena::Arena;
use super::batch::{Batch, Event, Palette};
use super::kernel::{Pass, Totals};
use super::{BATCH_LANES, Backend, Dense, MAX_COLORS};
use crate::spread::settings::Settings;
use crate::spread::summary::{Holdings, Weights};
use crate::spread::{Summary, TieRule};

/// Up to this many lists, single runs are faster than setting up lanes.
const FEW_LISTS: usize = 2;

#[derive(Clone, Debug)]
pub(super) struct Engine {
    pub batch: Batch,
    arena: Arena,
    totals: Box<Totals>,
    palette: Palette,
}

impl Engine {
    pub fn new(settings: &Settings) -> Self {
        let zeros = [0; BATCH_LANES];
        let totals = Totals {
            colors: [zeros; MAX_COLORS],
            settled: zeros,
            walls: zeros,
            last_tick: [0; BATCH_LANES],
        };
        Self {
            batch: Batch::new(settings.memory_limit),
            arena: Arena::default(),
            totals: Box::new(totals),
            palette: Palette::new(),
        }
    }

    /// Chooses how to run the batch's `lists`; `None` for one by one.
    pub fn plan(
        &mut self,
        settings: &Settings,
        forced: Option<Backend>,
        cells: usize,
        lists: usize,
    ) -> Option<Backend> {
        if settings.costs.is_some() || settings.scope.weights.is_some() {
            return None;
        }
        self.palette = self.batch.finish()?;
        let room =
            settings.memory_limit.saturating_sub(self.batch.events.capacity() * size_of::<Event>());
        let fits = |backend: &Backend| Arena::bytes(cells, self.planes(), backend.limbs()) <= room;
        match forced {
            Some(backend) => Some(backend),
            None if lists <= FEW_LISTS => None,
            None if lists <= 64 => Some(Backend::Narrow).filter(fits),
            None => Backend::available().find(fits),
        }
    }

    pub fn run(
        &mut self,
        backend: Backend,
        dense: &Dense,
        settings: &Settings,
        cells: usize,
        lists: usize,
    ) {
        let (planes, width) = (self.planes(), 64 * backend.limbs());
        self.arena.prepare(cells, planes, backend.limbs());
        for first in (0..lists).step_by(width) {
            let (events, palette) = (self.batch.events.as_slice(), self.palette.as_slice());
            let pass = Pass {
                settings,
                cells,
                counted: dense.counted.as_deref(),
                events,
                palette,
                planes,
                lanes: first..lists.min(first + width),
            };
            backend.run(&dense.links, &pass, &mut self.arena, &mut self.totals);
        }
    }

    #[inline]
    pub fn summary(&self, lane: usize, settings: &Settings) -> Summary {
        let (totals, planes) = (&*self.totals, self.planes());
        let settled = totals.settled[lane] as usize;
        let reached = settled - totals.walls[lane] as usize;
        let marks: usize = totals.colors[..planes].iter().map(|counts| counts[lane] as usize).sum();
        // A shared tie is marked in every plane, any other tie in none.
        let shared = if settings.rule == TieRule::Share && planes > 1 {
            (marks - reached) / (planes - 1)
        } else {
            0
        };
        let mut holdings = Holdings::new();
        for (&color, counts) in self.palette.iter().zip(&totals.colors) {
            let cells = counts[lane] as usize - shared;
            if cells > 0 {
                holdings.push((color, cells));
            }
        }
        Summary {
            holdings,
            weights: Weights::new(),
            weighted_time: 0,
            ties: reached + shared * planes - marks,
            unreached: settings.scope.cells - settled,
            last_tick: (reached > 0).then_some(totals.last_tick[lane]),
        }
    }

    #[inline]
    fn planes(&self) -> usize {
        self.palette.len().next_power_of_two()
    }
}
