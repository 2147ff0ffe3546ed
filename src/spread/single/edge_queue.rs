//! How a step travels from a cell that was just settled to the moment at which it arrives.

use super::costs::{CODES, FORBIDDEN};
use super::time::ArrivalTime;
use super::timing_wheel::{Arrival, TimingWheel};
use crate::util::to_u32;

/// A slot, and the fate that is brought to it.
pub(crate) type Relaxation = (u32, u32);

pub(crate) trait EdgeQueue {
    /// What the table of costs holds for a step.
    type Cost: Copy;

    /// Takes a step that starts `now`, if it is `wanted`.
    fn send(
        &mut self,
        now: ArrivalTime,
        cost: Self::Cost,
        relaxation: Relaxation,
        wanted: bool,
        wheel: &mut TimingWheel,
    );

    /// Follows the last step that starts `now`.
    fn flush(&mut self, now: ArrivalTime, wheel: &mut TimingWheel);

    fn deliver(&mut self, payload: (u32, u32), receive: impl FnMut(Relaxation));
}

/// Every step goes on the agenda by itself.
pub(crate) struct Direct;

impl EdgeQueue for Direct {
    type Cost = u64;

    #[inline]
    fn send(
        &mut self,
        now: ArrivalTime,
        ticks: u64,
        relaxation: Relaxation,
        wanted: bool,
        wheel: &mut TimingWheel,
    ) {
        if wanted && ticks != FORBIDDEN {
            wheel.send(Arrival { time: now.after(ticks), payload: relaxation });
        }
    }

    fn flush(&mut self, _: ArrivalTime, _: &mut TimingWheel) {}

    #[inline]
    fn deliver(&mut self, relaxation: Relaxation, mut receive: impl FnMut(Relaxation)) {
        receive(relaxation);
    }
}

/// Steps of one cost arrive in the order in which they start. So each cost has a plain queue, and the
/// agenda holds parcels, `(length, PARCEL + code)`, beside the letters of the sources.
pub(crate) struct FifoPerCost<'a> {
    queues: &'a mut [Queue; CODES],
    ticks: &'a [u64; CODES],
    /// A bit for each queue that was written to since the last flush.
    written: u64,
}

/// Above the rank of any source's colour.
const PARCEL: u32 = u32::MAX - 64;

impl<'a> FifoPerCost<'a> {
    pub fn new(queues: &'a mut [Queue; CODES], ticks: &'a [u64; CODES]) -> Self {
        for queue in queues.iter_mut() {
            queue.head = 0;
            queue.packed = 0;
            queue.tail = 0;
        }
        Self { queues, ticks, written: 0 }
    }
}

impl EdgeQueue for FifoPerCost<'_> {
    type Cost = u8;

    /// Whether a step is wanted is a coin toss, so it is written down either way, and kept by moving
    /// the tail.
    #[inline]
    fn send(
        &mut self,
        _: ArrivalTime,
        code: u8,
        relaxation: Relaxation,
        wanted: bool,
        _: &mut TimingWheel,
    ) {
        let code = usize::from(code) % CODES;
        let queue = &mut self.queues[code];
        match queue.letters.get_mut(queue.tail) {
            Some(place) => *place = relaxation,
            None => queue.make_room_for(relaxation),
        }
        queue.tail += usize::from(wanted);
        self.written |= 1 << code;
    }

    #[inline]
    fn flush(&mut self, now: ArrivalTime, wheel: &mut TimingWheel) {
        while self.written != 0 {
            let code = self.written.trailing_zeros();
            self.written &= self.written - 1;
            let queue = &mut self.queues[code as usize];
            let ticks = self.ticks[code as usize];
            if ticks == FORBIDDEN {
                queue.tail = 0;
            }
            while queue.packed < queue.tail {
                let len = (queue.tail - queue.packed).min(u32::MAX as usize);
                wheel.send(Arrival {
                    time: now.after(ticks),
                    payload: (to_u32(len), PARCEL + code),
                });
                queue.packed += len;
            }
        }
    }

    #[inline]
    fn deliver(&mut self, payload: (u32, u32), mut receive: impl FnMut(Relaxation)) {
        let Some(code) = payload.1.checked_sub(PARCEL) else { return receive(payload) };
        let queue = &mut self.queues[code as usize];
        let len = payload.0 as usize;
        for &relaxation in &queue.letters[queue.head..][..len] {
            receive(relaxation);
        }
        queue.head += len;
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Queue {
    letters: Vec<Relaxation>,
    head: usize,
    /// The end of the letters that are in parcels.
    packed: usize,
    tail: usize,
}

impl Queue {
    /// Drops what was delivered, leaves more room than is in use, and writes `relaxation` at the tail.
    #[cold]
    fn make_room_for(&mut self, relaxation: Relaxation) {
        self.letters.copy_within(self.head.., 0);
        (self.head, self.packed, self.tail) = (0, self.packed - self.head, self.tail - self.head);
        self.letters.resize(self.letters.len().max(3 * self.tail + 32), relaxation);
        self.letters[self.tail] = relaxation;
    }
}
