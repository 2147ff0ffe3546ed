//! Holds each step from the time at which it leaves a settled cell until the time at which it arrives.

use super::bfs::Relaxation;
use super::costs::{CODES, FORBIDDEN};
use super::time::ArrivalTime;
use super::timing_wheel::TimingWheel;
use crate::util::{pop_lowest, to_u32};

/// What the timing wheel holds.
#[derive(Clone, Copy, Debug)]
pub(super) enum Due {
    One(Relaxation),
    /// The next `len` relaxations in the queue for the cost with this `code`.
    Many {
        code: u8,
        len: u32,
    },
}

pub(super) trait EdgeQueue {
    /// What the table of costs holds for a step.
    type Cost: Copy;

    /// Queues a step that starts `now`, if it is `wanted`.
    fn push(
        &mut self,
        now: ArrivalTime,
        cost: Self::Cost,
        relaxation: Relaxation,
        wanted: bool,
        wheel: &mut TimingWheel<Due>,
    );

    /// Is called after the last step that starts `now`.
    fn flush(&mut self, now: ArrivalTime, wheel: &mut TimingWheel<Due>);

    fn pop(&mut self, due: Due, relax: impl FnMut(Relaxation));
}

/// Puts every step into the timing wheel by itself. It serves any number of different costs.
pub(super) struct Direct;

impl EdgeQueue for Direct {
    type Cost = u64;

    #[inline]
    fn push(
        &mut self,
        now: ArrivalTime,
        ticks: u64,
        relaxation: Relaxation,
        wanted: bool,
        wheel: &mut TimingWheel<Due>,
    ) {
        if wanted && ticks != FORBIDDEN {
            wheel.insert(now.after(ticks), Due::One(relaxation));
        }
    }

    fn flush(&mut self, _: ArrivalTime, _: &mut TimingWheel<Due>) {}

    #[inline]
    fn pop(&mut self, due: Due, mut relax: impl FnMut(Relaxation)) {
        if let Due::One(relaxation) = due {
            relax(relaxation);
        }
    }
}

/// Steps of one cost arrive in the order in which they start. So each cost has a plain FIFO queue (Orlin and others,
/// "A faster algorithm for the single source shortest path problem with few distinct positive lengths", 2010), and
/// the timing wheel needs only one entry for all the steps of one cost that start at one time.
pub(super) struct FifoPerCost<'a> {
    queues: &'a mut [Fifo; CODES],
    ticks: &'a [u64; CODES],
    /// A bit for each queue that was written to since the last flush.
    written: u64,
}

impl<'a> FifoPerCost<'a> {
    pub fn new(queues: &'a mut [Fifo; CODES], ticks: &'a [u64; CODES]) -> Self {
        for queue in queues.iter_mut() {
            queue.head = 0;
            queue.flushed = 0;
            queue.tail = 0;
        }
        Self { queues, ticks, written: 0 }
    }
}

impl EdgeQueue for FifoPerCost<'_> {
    type Cost = u8;

    /// A branch on `wanted` would often be mispredicted. So the step is always written, and kept by moving the tail.
    #[inline]
    fn push(
        &mut self,
        _: ArrivalTime,
        code: u8,
        relaxation: Relaxation,
        wanted: bool,
        _: &mut TimingWheel<Due>,
    ) {
        let code = usize::from(code) % CODES;
        let queue = &mut self.queues[code];
        match queue.items.get_mut(queue.tail) {
            Some(item) => *item = relaxation,
            None => queue.grow_and_write(relaxation),
        }
        queue.tail += usize::from(wanted);
        self.written |= 1 << code;
    }

    #[inline]
    fn flush(&mut self, now: ArrivalTime, wheel: &mut TimingWheel<Due>) {
        while self.written != 0 {
            let code = pop_lowest(&mut self.written);
            let queue = &mut self.queues[code];
            let ticks = self.ticks[code];
            if ticks == FORBIDDEN {
                queue.tail = 0;
            }
            while queue.flushed < queue.tail {
                let len = (queue.tail - queue.flushed).min(u32::MAX as usize);
                wheel.insert(
                    now.after(ticks),
                    Due::Many { code: code.to_le_bytes()[0], len: to_u32(len) },
                );
                queue.flushed += len;
            }
        }
    }

    #[inline]
    fn pop(&mut self, due: Due, mut relax: impl FnMut(Relaxation)) {
        match due {
            Due::One(source) => relax(source),
            Due::Many { code, len } => {
                let queue = &mut self.queues[usize::from(code)];
                for &relaxation in &queue.items[queue.head..][..len as usize] {
                    relax(relaxation);
                }
                queue.head += len as usize;
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Fifo {
    items: Vec<Relaxation>,
    head: usize,
    /// The end of the items that the timing wheel knows of.
    flushed: usize,
    tail: usize,
}

impl Fifo {
    /// Drops the items before the head, leaves more room than is in use, and writes `relaxation` at the tail.
    #[cold]
    fn grow_and_write(&mut self, relaxation: Relaxation) {
        let dropped = std::mem::take(&mut self.head);
        self.items.copy_within(dropped.., 0);
        self.flushed -= dropped;
        self.tail -= dropped;
        self.items.resize(self.items.len().max(3 * self.tail + 32), relaxation);
        self.items[self.tail] = relaxation;
    }
}
