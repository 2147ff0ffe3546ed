//! The search with costs: Dijkstra's method, a moment at a time.
//!
//! Cells keep no best time so far. Steps toward free cells are sent on their way, and the first to
//! arrive settle them, by the same rule as in a search without costs.

use std::ops::Range;

use super::bfs::BfsKernel;
use super::costs::{CODES, Costs, Table};
use super::edge_queue::{Direct, EdgeQueue, FifoPerCost, Queue};
use super::layout::Layout;
use super::time::RoundTimes;
use super::timing_wheel::{Arrival, TimingWheel};
use crate::util::to_u32;

/// The steps that are under way. Their memory is kept between runs.
#[derive(Clone, Debug)]
pub(crate) struct DijkstraBuffers {
    wheel: TimingWheel,
    queues: [Queue; CODES],
}

impl DijkstraBuffers {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            wheel: TimingWheel::new(),
            queues: std::array::from_fn(|_| Queue::default()),
        })
    }
}

pub(crate) struct Dijkstra<'a, const COLORED: bool> {
    pub kernel: BfsKernel<'a>,
    pub round_times: &'a mut RoundTimes,
    pub layout: &'a Layout,
    pub costs: &'a Costs,
    pub until: u64,
    pub first_round: u32,
}

impl<const COLORED: bool> Dijkstra<'_, COLORED> {
    /// Returns how many cells were settled.
    pub fn run(
        self,
        sources: impl Iterator<Item = Arrival>,
        traffic: &mut DijkstraBuffers,
    ) -> usize {
        let DijkstraBuffers { wheel, queues } = traffic;
        wheel.restart(sources);
        match &self.costs.table {
            Table::Coded { codes, ticks } => {
                self.by_post(wheel, FifoPerCost::new(queues, ticks), codes)
            }
            Table::Plain(ticks) => self.by_post(wheel, Direct, ticks),
        }
    }

    fn by_post<P: EdgeQueue>(self, wheel: &mut TimingWheel, post: P, costs: &[P::Cost]) -> usize {
        match self.layout {
            &Layout::Padded(padded) => {
                let arcs = |slot| 4 * slot..4 * slot + 4;
                self.search(wheel, post, costs, move |slot| padded.around(slot), arcs)
            }
            Layout::Table(table) => {
                let arcs = |slot| table.arcs(slot);
                self.search(wheel, post, costs, |slot| table.indices_around(slot), arcs)
            }
        }
    }

    #[inline(never)]
    fn search<P: EdgeQueue, N: IntoIterator<Item = usize>>(
        self,
        wheel: &mut TimingWheel,
        mut post: P,
        costs: &[P::Cost],
        around: impl Fn(usize) -> N,
        arcs: impl Fn(usize) -> Range<usize>,
    ) -> usize {
        let Self { mut kernel, round_times, until, first_round: mut round, .. } = self;
        let steps = |slot| around(slot).into_iter().zip(&costs[arcs(slot)]);
        while let Some(now) = wheel.advance(until, self.costs.has_free_steps, |payload| {
            post.deliver(payload, |relaxation| kernel.receive::<COLORED>(relaxation, round));
        }) {
            if kernel.head == kernel.tail {
                continue;
            }
            round_times.note(round, now);
            if self.costs.by_entry {
                // Above every round of this run, so that a claimed cell is still free.
                let claim = round + to_u32(kernel.queue.len());
                kernel.claim::<COLORED, N>(claim, &around, |relaxation| {
                    post.send(now, costs[relaxation.0 as usize], relaxation, true, wheel);
                });
            } else {
                kernel.send::<COLORED, _, _>(round, steps, |&cost, relaxation, wanted| {
                    post.send(now, cost, relaxation, wanted, wheel);
                });
            }
            post.flush(now, wheel);
            round += 1;
        }
        kernel.tail
    }
}
