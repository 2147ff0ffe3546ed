//! The kernel's instance for a pass: its words, its kind of links and its number of colours.

use super::abort_check::AbortCheck;
use super::buffers::LaneBuffers;
use super::dense::{LaneAdjacency, NeighborTable};
use super::kernel::{LaneInput, LaneKernel, LaneTotals};
use crate::spread::sweep::backend::{Backend, Job, WIDEST};
use crate::spread::sweep::words::{Lanes, Portable};

pub(super) fn run_pass(
    backend: Backend,
    adjacency: &LaneAdjacency,
    input: &LaneInput<'_>,
    buffers: &mut LaneBuffers,
    totals: &mut LaneTotals,
    abort_check: &mut AbortCheck,
) -> Option<()> {
    let job = PassJob { adjacency, input, buffers, totals, abort_check };
    match backend {
        Backend::Narrow => job.on_words::<_, 1>(Portable),
        _ => backend.instructions()?.run(job),
    }
}

struct PassJob<'a> {
    adjacency: &'a LaneAdjacency,
    input: &'a LaneInput<'a>,
    buffers: &'a mut LaneBuffers,
    totals: &'a mut LaneTotals,
    abort_check: &'a mut AbortCheck,
}

impl Job for PassJob<'_> {
    type Output = Option<()>;

    fn run<B: Lanes<WIDEST>>(self, lanes: B) -> Option<()> {
        self.on_words(lanes)
    }
}

impl PassJob<'_> {
    fn on_words<B: Lanes<L>, const L: usize>(self, lanes: B) -> Option<()> {
        match self.adjacency {
            LaneAdjacency::Quads(quads) => self.on_links(lanes, quads.as_slice()),
            LaneAdjacency::Table(table) => self.on_links(lanes, &**table),
        }
    }

    fn on_links<B: Lanes<L>, const L: usize>(
        self,
        lanes: B,
        adjacency: impl NeighborTable,
    ) -> Option<()> {
        match self.input.planes {
            1 => self.on_planes::<B, L, 1>(lanes, adjacency),
            2 => self.on_planes::<B, L, 2>(lanes, adjacency),
            4 => self.on_planes::<B, L, 4>(lanes, adjacency),
            _ => self.on_planes::<B, L, 8>(lanes, adjacency),
        }
    }

    #[inline(never)]
    fn on_planes<B: Lanes<L>, const L: usize, const C: usize>(
        self,
        lanes: B,
        adjacency: impl NeighborTable,
    ) -> Option<()> {
        lanes.enter(
            #[inline(always)]
            || {
                LaneKernel::<B, _, L, C>::new(lanes, adjacency, self.input, self.buffers)
                    .run(self.totals, self.abort_check)
            },
        )
    }
}
