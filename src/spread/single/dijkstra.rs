//! The search with costs: Dijkstra's method (1959), with a timing wheel as its priority queue.
//!
//! Cells keep no tentative distance. Every step toward a free cell is queued, and the first steps to arrive settle
//! it. All arrivals of one time are handled together, so ties follow the same rule as in the search without costs.

use std::ops::Range;

use super::bfs::{BfsKernel, Relaxation};
use super::costs::{CODES, CostTable, Costs};
use super::edge_queue::{Direct, Due, EdgeQueue, Fifo, FifoPerCost};
use super::goals::Goals;
use super::layout::Layout;
use super::time::{ArrivalTime, RoundTimes};
use super::timing_wheel::TimingWheel;
use crate::util::to_u32;

/// The queued steps. Their memory is kept between runs.
#[derive(Clone, Debug)]
pub(super) struct DijkstraBuffers {
    wheel: TimingWheel<Due>,
    queues: [Fifo; CODES],
}

impl Default for DijkstraBuffers {
    fn default() -> Self {
        Self { wheel: TimingWheel::default(), queues: std::array::from_fn(|_| Fifo::default()) }
    }
}

pub(super) struct Dijkstra<'a, const COLORED: bool> {
    pub kernel: BfsKernel<'a>,
    pub round_times: &'a mut RoundTimes,
    pub layout: &'a Layout,
    pub costs: &'a Costs,
    pub until: u64,
    pub goals: &'a Goals,
    pub first_round: u32,
}

impl<const COLORED: bool> Dijkstra<'_, COLORED> {
    /// Returns how many cells were settled.
    pub fn run(
        self,
        sources: impl Iterator<Item = (ArrivalTime, Relaxation)>,
        buffers: &mut DijkstraBuffers,
    ) -> usize {
        let DijkstraBuffers { wheel, queues } = buffers;
        wheel.clear();
        sources.for_each(|(start, source)| wheel.insert(start, Due::One(source)));
        match &self.costs.table {
            CostTable::Coded { codes, ticks } => {
                self.run_with(wheel, FifoPerCost::new(queues, ticks), codes)
            }
            CostTable::Plain(ticks) => self.run_with(wheel, Direct, ticks),
        }
    }

    fn run_with<Q: EdgeQueue>(
        self,
        wheel: &mut TimingWheel<Due>,
        queue: Q,
        costs: &[Q::Cost],
    ) -> usize {
        match self.layout {
            &Layout::Padded(padded) => {
                let arcs = |slot| 4 * slot..4 * slot + 4;
                self.search(wheel, queue, costs, move |slot| padded.around(slot), arcs)
            }
            Layout::Table(table) => {
                let arcs = |slot| table.arcs(slot);
                self.search(wheel, queue, costs, |slot| table.indices_around(slot), arcs)
            }
        }
    }

    #[inline(never)]
    fn search<Q: EdgeQueue, N: IntoIterator<Item = usize>>(
        self,
        wheel: &mut TimingWheel<Due>,
        mut queue: Q,
        costs: &[Q::Cost],
        around: impl Fn(usize) -> N,
        arcs: impl Fn(usize) -> Range<usize>,
    ) -> usize {
        let Self { mut kernel, round_times, mut until, first_round: mut round, .. } = self;
        let steps = |slot| around(slot).into_iter().zip(&costs[arcs(slot)]);
        while let Some(now) = wheel.advance(
            until,
            self.costs.has_free_steps,
            #[inline(always)]
            |due| {
                queue.pop(due, |relaxation| kernel.arrive_branchless::<COLORED>(relaxation, round));
            },
        ) {
            if kernel.head == kernel.tail {
                continue;
            }
            round_times.record(round, now);
            if self.goals.first_among(&kernel.queue[kernel.head..kernel.tail]).is_some() {
                until = now.tick;
            }
            if self.costs.by_target_cell {
                // The mark is above every round of this run, so a marked cell still counts as free.
                let mark = round + to_u32(kernel.queue.len());
                kernel.relax_first_steps::<COLORED, N>(mark, &around, |relaxation| {
                    queue.push(now, costs[relaxation.slot as usize], relaxation, true, wheel);
                });
            } else {
                kernel.relax_all_steps::<COLORED, _, _>(
                    round,
                    steps,
                    |&cost, relaxation, is_free| {
                        queue.push(now, cost, relaxation, is_free, wheel);
                    },
                );
            }
            queue.flush(now, wheel);
            round += 1;
        }
        kernel.tail
    }
}
