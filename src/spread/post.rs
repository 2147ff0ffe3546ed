//! How a step travels from a cell that was just settled to the moment at which it arrives.

use super::agenda::{Agenda, Arrival};
use super::clock::Moment;
use super::costs::{CODES, FORBIDDEN};
use crate::space::narrow;

/// A slot, and the fate that is brought to it.
pub(super) type Letter = (u32, u32);

pub(super) trait Post {
    /// What the table of costs holds for a step.
    type Cost: Copy;

    /// Takes a step that starts `now`, if it is `wanted`.
    fn send(
        &mut self,
        now: Moment,
        cost: Self::Cost,
        letter: Letter,
        wanted: bool,
        agenda: &mut Agenda,
    );

    /// Follows the last step that starts `now`.
    fn flush(&mut self, now: Moment, agenda: &mut Agenda);

    fn deliver(&mut self, cargo: (u32, u32), receive: impl FnMut(Letter));
}

/// Every step goes on the agenda by itself.
pub(super) struct Singly;

impl Post for Singly {
    type Cost = u64;

    #[inline]
    fn send(&mut self, now: Moment, ticks: u64, letter: Letter, wanted: bool, agenda: &mut Agenda) {
        if wanted && ticks != FORBIDDEN {
            agenda.send(Arrival { moment: now.after(ticks), cargo: letter });
        }
    }

    fn flush(&mut self, _: Moment, _: &mut Agenda) {}

    #[inline]
    fn deliver(&mut self, letter: Letter, mut receive: impl FnMut(Letter)) {
        receive(letter);
    }
}

/// Steps of one cost arrive in the order in which they start. So each cost has a plain queue, and the
/// agenda holds parcels, `(length, PARCEL + code)`, beside the letters of the sources.
pub(super) struct InParcels<'a> {
    queues: &'a mut [Queue; CODES],
    ticks: &'a [u64; CODES],
    /// A bit for each queue that was written to since the last flush.
    written: u64,
}

/// Above the rank of any source's colour.
const PARCEL: u32 = u32::MAX - 64;

impl<'a> InParcels<'a> {
    pub fn new(queues: &'a mut [Queue; CODES], ticks: &'a [u64; CODES]) -> Self {
        for queue in queues.iter_mut() {
            (queue.head, queue.packed, queue.tail) = (0, 0, 0);
        }
        Self { queues, ticks, written: 0 }
    }
}

impl Post for InParcels<'_> {
    type Cost = u8;

    /// Whether a step is wanted is a coin toss, so it is written down either way, and kept by moving
    /// the tail.
    #[inline]
    fn send(&mut self, _: Moment, code: u8, letter: Letter, wanted: bool, _: &mut Agenda) {
        let code = usize::from(code) % CODES;
        let queue = &mut self.queues[code];
        match queue.letters.get_mut(queue.tail) {
            Some(place) => *place = letter,
            None => queue.make_room_for(letter),
        }
        queue.tail += usize::from(wanted);
        self.written |= 1 << code;
    }

    #[inline]
    fn flush(&mut self, now: Moment, agenda: &mut Agenda) {
        while self.written != 0 {
            let code = self.written.trailing_zeros();
            self.written &= self.written - 1;
            let (queue, ticks) = (&mut self.queues[code as usize], self.ticks[code as usize]);
            if ticks == FORBIDDEN {
                queue.tail = 0;
            }
            while queue.packed < queue.tail {
                let len = (queue.tail - queue.packed).min(u32::MAX as usize);
                agenda.send(Arrival {
                    moment: now.after(ticks),
                    cargo: (narrow(len), PARCEL + code),
                });
                queue.packed += len;
            }
        }
    }

    #[inline]
    fn deliver(&mut self, cargo: (u32, u32), mut receive: impl FnMut(Letter)) {
        let Some(code) = cargo.1.checked_sub(PARCEL) else { return receive(cargo) };
        let (queue, len) = (&mut self.queues[code as usize], cargo.0 as usize);
        for &letter in &queue.letters[queue.head..][..len] {
            receive(letter);
        }
        queue.head += len;
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    letters: Vec<Letter>,
    head: usize,
    /// The end of the letters that are in parcels.
    packed: usize,
    tail: usize,
}

impl Queue {
    /// Drops what was delivered, leaves more room than is in use, and writes `letter` at the tail.
    #[cold]
    fn make_room_for(&mut self, letter: Letter) {
        self.letters.copy_within(self.head.., 0);
        (self.head, self.packed, self.tail) = (0, self.packed - self.head, self.tail - self.head);
        self.letters.resize(self.letters.len().max(3 * self.tail + 32), letter);
        self.letters[self.tail] = letter;
    }
}
