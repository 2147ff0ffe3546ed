//! A priority queue of future arrivals, which hands out all arrivals of one time together.
//!
//! It is a hierarchical timing wheel (Varghese and Lauck, "Hashed and hierarchical timing wheels",
//! 1987). An arrival is stored under the highest base-64 digit in which its tick differs from the
//! present one. So two bit scans find the next tick, however far off it is:
//!
//! ```text
//!   now      3 7 2
//!   due      3 7 9     wheel 0, bucket 9: only arrivals of this very tick
//!   due      3 8 1     wheel 1, bucket 8: inserted anew once the clock gets there
//! ```
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::time::ArrivalTime;

const DIGIT_BITS: u32 = 6;
const BUCKETS: usize = 1 << DIGIT_BITS;
const WHEELS: usize = u64::BITS.div_ceil(DIGIT_BITS) as usize;
/// Ends a linked list of entries.
const END: usize = usize::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrival<T> {
    time: ArrivalTime,
    payload: T,
}

#[derive(Clone, Copy, Debug)]
struct Entry<T> {
    arrival: Arrival<T>,
    /// The next entry in its bucket, or in the free list.
    next: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct TimingWheel<T> {
    now: ArrivalTime,
    entries: Vec<Entry<T>>,
    first_free: usize,
    /// The first entry of each bucket.
    buckets: Box<[usize; WHEELS * BUCKETS]>,
    /// For each wheel, a bit for each bucket that is not empty.
    filled: [u64; WHEELS],
    /// The arrivals of the present tick that come after more free steps. The earliest is last.
    waiting: Vec<Arrival<T>>,
}

impl<T> Default for TimingWheel<T> {
    fn default() -> Self {
        Self {
            now: ArrivalTime::default(),
            entries: Vec::new(),
            first_free: END,
            buckets: Box::new([END; _]),
            filled: [0; WHEELS],
            waiting: Vec::new(),
        }
    }
}

impl<T: Copy> TimingWheel<T> {
    /// Drops all arrivals, and sets the clock back to 0.
    pub fn clear(&mut self) {
        while self.take_earliest_bucket().is_some() {}
        self.now = ArrivalTime::default();
        self.first_free = END;
        self.entries.clear();
        self.waiting.clear();
    }

    /// The `time` must be later than the last one that was handed out.
    #[inline(always)]
    pub fn insert(&mut self, time: ArrivalTime, payload: T) {
        let arrival = Arrival { time, payload };
        let mut index = self.first_free;
        if let Some(entry) = self.entries.get_mut(index) {
            entry.arrival = arrival;
            self.first_free = entry.next;
        } else {
            index = self.entries.len();
            self.entries.push(Entry { arrival, next: END });
        }
        self.link(index, time.tick);
    }

    /// Moves to the next time, unless it is past the tick `until`, and hands out its arrivals.
    /// Without free steps, all arrivals of a tick have the same time and need no sorting.
    #[inline(always)]
    pub fn advance(
        &mut self,
        until: u64,
        has_free_steps: bool,
        mut arrive: impl FnMut(T),
    ) -> Option<ArrivalTime> {
        if has_free_steps {
            self.now = self.sort_next_tick().filter(|next| next.tick <= until)?;
            while let Some(arrival) = self.waiting.pop_if(|arrival| arrival.time == self.now) {
                arrive(arrival.payload);
            }
        } else {
            let first = self.next_tick().filter(|_| self.now.tick <= until)?;
            self.drain_bucket(
                first,
                #[inline(always)]
                |arrival| arrive(arrival.payload),
            );
        }
        Some(self.now)
    }

    /// Puts the earliest arrivals at the end of `waiting`, and returns their time.
    fn sort_next_tick(&mut self) -> Option<ArrivalTime> {
        let has_more_now = self.filled[0] & 1 << last_digit(self.now.tick) != 0;
        if has_more_now || self.waiting.is_empty() {
            let first = self.next_tick()?;
            let mut waiting = std::mem::take(&mut self.waiting);
            let first_time = self.entries[first].arrival.time;
            let before = waiting.len();
            let mut are_simultaneous = true;
            self.drain_bucket(first, |arrival| {
                are_simultaneous &= arrival.time == first_time;
                waiting.push(arrival);
            });
            // Within a tick, the new arrivals are one free step on, so nothing that waits is
            // earlier. At a new tick, each earlier tick has inserted a sorted run, and the stable
            // sort merges those runs.
            if !are_simultaneous {
                waiting[before..].sort_by_key(|arrival| std::cmp::Reverse(arrival.time.free));
            }
            self.waiting = waiting;
        }
        Some(self.waiting.last()?.time)
    }

    /// Moves the clock to the earliest tick, takes its bucket, and returns the first entry.
    #[inline(always)]
    fn next_tick(&mut self) -> Option<usize> {
        if self.filled[0] == 0 {
            self.cascade();
        }
        let first = self.take_earliest_bucket()?;
        self.now.tick = self.entries[first].arrival.time.tick;
        Some(first)
    }

    /// Moves the clock to the earliest tick of the earliest bucket, and inserts that bucket's
    /// entries anew.
    fn cascade(&mut self) {
        let Some(mut index) = self.take_earliest_bucket() else { return };
        let bucket =
            std::iter::successors(self.entries.get(index), |entry| self.entries.get(entry.next));
        self.now.tick = bucket.fold(u64::MAX, |tick, entry| tick.min(entry.arrival.time.tick));
        while let Some(&entry) = self.entries.get(index) {
            self.link(index, entry.arrival.time.tick);
            index = entry.next;
        }
    }

    /// Adds the entry at `index` to the bucket for `tick`.
    #[inline(always)]
    fn link(&mut self, index: usize, tick: u64) {
        let differing = tick ^ self.now.tick;
        let (wheel, digit) = if differing < BUCKETS as u64 {
            (0, last_digit(tick))
        } else {
            let wheel = differing.ilog2() / DIGIT_BITS;
            (wheel as usize, last_digit(tick >> (DIGIT_BITS * wheel)))
        };
        self.filled[wheel] |= 1 << digit;
        self.entries[index].next =
            std::mem::replace(&mut self.buckets[wheel * BUCKETS + digit], index);
    }

    #[inline(always)]
    fn take_earliest_bucket(&mut self) -> Option<usize> {
        let wheel = self.filled.iter().position(|&buckets| buckets != 0)?;
        let digit = crate::util::pop_lowest(&mut self.filled[wheel]);
        Some(std::mem::replace(&mut self.buckets[wheel * BUCKETS + digit], END))
    }

    /// Hands out the linked list that starts at `first`, and moves it to the free list.
    #[inline(always)]
    fn drain_bucket(&mut self, first: usize, mut take: impl FnMut(Arrival<T>)) {
        let mut index = first;
        while let Some(entry) = self.entries.get_mut(index) {
            take(entry.arrival);
            index = entry.next;
            if index == END {
                entry.next = std::mem::replace(&mut self.first_free, first);
            }
        }
    }
}

#[inline(always)]
fn last_digit(tick: u64) -> usize {
    usize::from(tick.to_le_bytes()[0]) % BUCKETS
}
