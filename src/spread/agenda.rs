//! The arrivals that are under way, handed out a moment at a time.
//!
//! It is a timing wheel. An arrival is filed under the highest base-64 digit in which its tick differs
//! from the present one, so the next tick is found by two bit scans, however far off it is:
//!
//! ```text
//!   now      3 7 2
//!   due      3 7 9     wheel 0, bucket 9: this very tick
//!   due      3 8 1     wheel 1, bucket 8: filed anew once the clock gets there
//! ```

use super::clock::Moment;

const DIGIT_BITS: u32 = 6;
const BUCKETS: usize = 1 << DIGIT_BITS;
const WHEELS: usize = u64::BITS.div_ceil(DIGIT_BITS) as usize;

#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    pub moment: Moment,
    /// What arrives, in the sender's terms.
    pub cargo: (u32, u32),
}

#[derive(Clone, Debug)]
pub(super) struct Agenda {
    now: Moment,
    buckets: Vec<Vec<Arrival>>,
    /// For each wheel, the buckets that hold something.
    filled: [u64; WHEELS],
    /// What was due at this tick when it began, by free steps, and how much of it was handed out.
    due: Vec<Arrival>,
    handed_out: usize,
    /// Emptied buckets pass their memory on, so that it follows the front and stays in the cache.
    spare: Vec<Vec<Arrival>>,
}

impl Agenda {
    pub fn new() -> Self {
        Self {
            now: Moment::default(),
            buckets: vec![Vec::new(); WHEELS * BUCKETS],
            filled: [0; WHEELS],
            due: Vec::new(),
            handed_out: 0,
            spare: Vec::new(),
        }
    }

    /// Drops what is left, and starts over with `arrivals`.
    pub fn restart(&mut self, arrivals: impl Iterator<Item = Arrival>) {
        while let Some(bucket) = self.take_earliest() {
            self.recycle(bucket);
        }
        self.now = Moment::default();
        self.due.clear();
        self.handed_out = 0;
        arrivals.for_each(|arrival| self.send(arrival));
    }

    /// The arrival must be one step on from the moment that was handed out last.
    #[inline]
    pub fn send(&mut self, arrival: Arrival) {
        let tick = arrival.moment.tick;
        let wheel = ((tick ^ self.now.tick) | 1).ilog2() / DIGIT_BITS;
        let digit = last_digit(tick >> (DIGIT_BITS * wheel));
        self.filled[wheel as usize] |= 1 << digit;
        let bucket = &mut self.buckets[wheel as usize * BUCKETS + digit];
        if bucket.capacity() == 0 {
            *bucket = self.spare.pop().unwrap_or_default();
        }
        bucket.push(arrival);
    }

    /// Moves to the next moment, unless it is past the tick `until`, and hands out its arrivals.
    #[inline]
    pub fn advance(&mut self, until: u64, mut arrive: impl FnMut((u32, u32))) -> Option<Moment> {
        if !self.due.is_empty() && self.filled[0] & 1 << last_digit(self.now.tick) != 0 {
            // These took a free step from the last moment.
            self.now.free += 1;
            let bucket = self.take_earliest()?;
            for arrival in &bucket {
                arrive(arrival.cargo);
            }
            self.recycle(bucket);
        } else {
            if self.handed_out == self.due.len() {
                self.begin_tick()?;
            }
            self.now = Some(self.due[self.handed_out].moment).filter(|next| next.tick <= until)?;
        }
        while let Some(arrival) = self.due.get(self.handed_out)
            && arrival.moment.free == self.now.free
        {
            arrive(arrival.cargo);
            self.handed_out += 1;
        }
        Some(self.now)
    }

    fn begin_tick(&mut self) -> Option<()> {
        loop {
            let mut bucket = self.take_earliest()?;
            let first = bucket[0].moment;
            if bucket.iter().any(|arrival| arrival.moment != first) {
                let ticks = bucket.iter().map(|arrival| arrival.moment.tick);
                self.now.tick = ticks.clone().min().unwrap_or(first.tick);
                if ticks.max() != Some(self.now.tick) {
                    bucket.drain(..).for_each(|arrival| self.send(arrival));
                    self.recycle(bucket);
                    continue;
                }
                // Each earlier tick sent a sorted run, which this sort finds and merges.
                bucket.sort_by_key(|arrival| arrival.moment.free);
            }
            let done = std::mem::replace(&mut self.due, bucket);
            self.recycle(done);
            self.handed_out = 0;
            return Some(());
        }
    }

    #[inline]
    fn take_earliest(&mut self) -> Option<Vec<Arrival>> {
        let wheel = self.filled.iter().position(|&buckets| buckets != 0)?;
        let digit = self.filled[wheel].trailing_zeros() as usize;
        self.filled[wheel] ^= 1 << digit;
        Some(std::mem::take(&mut self.buckets[wheel * BUCKETS + digit]))
    }

    #[inline]
    fn recycle(&mut self, mut bucket: Vec<Arrival>) {
        if bucket.capacity() > 0 {
            bucket.clear();
            self.spare.push(bucket);
        }
    }
}

#[inline]
fn last_digit(tick: u64) -> usize {
    usize::from(tick.to_le_bytes()[0]) % BUCKETS
}
