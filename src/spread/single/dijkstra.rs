//! The search with costs: Dijkstra's method (1959), with Dial's buckets as its priority queue.
//!
//! Cells keep no tentative time. Steps are queued by the tick at which they arrive, and the first
//! to arrive settle their cell. All arrivals of one time make one round, so ties follow the same
//! rule as in the search without costs.
//!
//! Where a cost depends only on the cell that is entered, the first step toward a cell is the
//! quickest. So a round is expanded as by a breadth-first search, and each cell that it meets is
//! queued once.
#![expect(clippy::inline_always, reason = "each loop must be compiled as one piece")]

use super::bfs::Kernel;
use super::costs::{Costs, FORBIDDEN};
use super::layout::Arcs;
use super::time::{ArrivalTime, RoundTimes};
use crate::util::{BucketQueue, to_u32};

/// What the marks mean, as counted from the highest of an unmet cell.
pub(super) const QUEUED: u32 = 1;
pub(super) const JUST_MET: u32 = 2;
pub(super) const WALL: u32 = 3;
pub(super) const FIRST_ROUND: u32 = 4;

/// A step or a source, on its way to a slot.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    pub slot: u32,
    pub fate: u32,
    /// The free steps since its source.
    pub free: u32,
}

/// What a queue holds. With one colour nothing ties, so a slot is all that matters of an arrival.
pub(super) trait Queued: Copy {
    fn of(arrival: Arrival) -> Self;
    fn arrival(self) -> Arrival;
}

impl Queued for Arrival {
    #[inline]
    fn of(arrival: Arrival) -> Self {
        arrival
    }

    #[inline]
    fn arrival(self) -> Arrival {
        self
    }
}

impl Queued for u32 {
    #[inline]
    fn of(arrival: Arrival) -> Self {
        arrival.slot
    }

    #[inline]
    fn arrival(self) -> Arrival {
        Arrival { slot: self, fate: 0, free: 0 }
    }
}

/// A `COLORED` search must queue whole [`Arrival`]s.
pub(super) struct Dijkstra<'a, Q: Queued, const COLORED: bool> {
    pub kernel: Kernel<'a, COLORED>,
    /// Its keys are ticks, divided by the `unit`.
    pub queue: &'a mut BucketQueue<Q>,
    /// It divides every cost and every start, so that costs such as 1,000 and 3,000 have buckets.
    pub unit: u64,
    pub round_times: &'a mut RoundTimes,
    pub costs: &'a Costs,
    pub until: u64,
    /// By slot; empty if the run has no goals.
    pub is_goal: &'a [bool],
}

impl<Q: Queued, const COLORED: bool> Dijkstra<'_, Q, COLORED> {
    /// Runs from the sources in the queue. Returns how many cells it settled, and their sum of
    /// ticks.
    #[inline(never)]
    pub fn run(mut self, arcs: &impl Arcs) -> (usize, u128) {
        let (mut round, mut tick_sum, mut free) = (0, 0, 0);
        // The arrivals of this tick that come after more free steps. The earliest is last.
        let mut waiting: Vec<Q> = Vec::new();
        loop {
            if self.queue.due().is_empty() && waiting.is_empty() {
                if !self.queue.advance() || self.queue.now() > self.until / self.unit {
                    return (self.kernel.tail, tick_sum);
                }
                free = 0;
            }
            let mark = self.kernel.unmet + FIRST_ROUND + to_u32(round);
            if COLORED && self.costs.has_free_steps {
                // Within a tick, new arrivals are one free step on, so none that waits is earlier.
                let is_new_tick = waiting.is_empty();
                waiting.append(self.queue.due());
                if is_new_tick {
                    waiting.sort_unstable_by_key(|queued| !queued.arrival().free);
                }
                free = waiting.last().map_or(0, |queued| queued.arrival().free);
                let later = waiting.partition_point(|queued| queued.arrival().free > free);
                Self::settle(&mut self.kernel, &waiting[later..], mark);
                waiting.truncate(later);
            } else {
                Self::settle(&mut self.kernel, self.queue.due(), mark);
                self.queue.due().clear();
            }
            let newest = self.kernel.newest();
            if newest.is_empty() {
                continue;
            }
            let tick = self.queue.now() * self.unit;
            self.round_times.record(round, ArrivalTime { tick, free });
            tick_sum += u128::from(tick) * newest.len() as u128;
            if !self.is_goal.is_empty() && newest.iter().any(|&slot| self.is_goal[slot as usize]) {
                self.until = tick;
            }
            self.queue_steps(free, arcs);
            round += 1;
            free += u32::from(!COLORED);
        }
    }

    #[inline(always)]
    fn settle(kernel: &mut Kernel<'_, COLORED>, arrivals: &[Q], mark: u32) {
        let mut own = kernel.reborrow();
        let unsettled = own.unmet + QUEUED;
        for Arrival { slot, fate, .. } in arrivals.iter().map(|queued| queued.arrival()) {
            if COLORED {
                own.arrive(slot as usize, unsettled, mark, fate);
            } else {
                own.arrive_branchless(slot as usize, unsettled, mark);
            }
        }
        kernel.tail = own.tail;
    }

    /// Queues the steps out of the newest round, whose cells were reached by so many `free` steps.
    #[inline(always)]
    fn queue_steps(&mut self, free: u32, arcs: &impl Arcs) {
        let Self { kernel, queue, costs, .. } = self;
        let (scale, now, unmet) = (costs.unit / self.unit, queue.now(), kernel.unmet);
        let mut push = |units: u64, slot: usize, fate: u32| {
            let arrival = Arrival { slot: to_u32(slot), fate, free: free + u32::from(units == 0) };
            queue.push(units * scale, now + units * scale, Q::of(arrival));
        };
        if costs.by_target_cell {
            // Other colours may meet a cell in this round, and tie there, but not in a later one.
            let end = kernel.meet_neighbors(unmet + if COLORED { JUST_MET } else { QUEUED }, arcs);
            for slot in kernel.queue[kernel.tail..end].iter().map(|&slot| slot as usize) {
                if COLORED {
                    kernel.marks[slot] = unmet + QUEUED;
                }
                let units = costs.units(slot);
                if units != FORBIDDEN {
                    push(units, slot, if COLORED { kernel.fates[slot] } else { 0 });
                }
            }
        } else {
            for &from in kernel.newest() {
                let Some(fate) = kernel.passed_on(from as usize) else { continue };
                arcs.for_each_arc(
                    from as usize,
                    #[inline(always)]
                    |arc, to| {
                        if kernel.marks[to] <= unmet && costs.units(arc) != FORBIDDEN {
                            push(costs.units(arc), to, fate);
                        }
                    },
                );
            }
        }
        kernel.head = kernel.tail;
    }
}
