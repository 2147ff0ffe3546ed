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
#![expect(clippy::inline_always, reason = "only inlined code gets its caller's instruction set")]

use super::time::ArrivalTime;

const DIGIT_BITS: u32 = 6;
const BUCKETS: usize = 1 << DIGIT_BITS;
const WHEELS: usize = u64::BITS.div_ceil(DIGIT_BITS) as usize;
/// Ends a chain of entries.
const END: usize = usize::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrival {
    pub time: ArrivalTime,
    /// What arrives, in the sender's terms.
    pub payload: (u32, u32),
}

#[derive(Clone, Debug)]
pub(crate) struct TimingWheel {
    now: ArrivalTime,
    /// Each arrival with the next entry in its chain: that of its bucket, or of the vacant ones.
    entries: Vec<(Arrival, usize)>,
    vacant: usize,
    buckets: Box<[usize; WHEELS * BUCKETS]>,
    /// For each wheel, the buckets that hold something.
    filled: [u64; WHEELS],
    /// What is due at this tick after more free steps; the next is last.
    waiting: Vec<Arrival>,
}

impl TimingWheel {
    pub fn new() -> Self {
        Self {
            now: ArrivalTime::default(),
            entries: Vec::new(),
            vacant: END,
            buckets: Box::new([END; _]),
            filled: [0; WHEELS],
            waiting: Vec::new(),
        }
    }

    /// Drops what is left, and starts over with `arrivals`.
    pub fn restart(&mut self, arrivals: impl Iterator<Item = Arrival>) {
        while self.take_earliest().is_some() {}
        self.now = ArrivalTime::default();
        self.vacant = END;
        self.entries.clear();
        self.waiting.clear();
        arrivals.for_each(|arrival| self.send(arrival));
    }

    /// The arrival must come after the moment that was handed out last.
    #[inline(always)]
    pub fn send(&mut self, arrival: Arrival) {
        let mut entry = self.vacant;
        if let Some((held, next)) = self.entries.get_mut(entry) {
            *held = arrival;
            self.vacant = *next;
        } else {
            entry = self.entries.len();
            self.entries.push((arrival, END));
        }
        self.file(entry, arrival.time.tick);
    }

    /// Moves to the next moment, unless it is past the tick `until`, and hands out its arrivals. Where
    /// no step is free, `has_free_steps` spares it the sorting.
    #[inline(always)]
    pub fn advance(
        &mut self,
        until: u64,
        has_free_steps: bool,
        mut arrive: impl FnMut((u32, u32)),
    ) -> Option<ArrivalTime> {
        if has_free_steps {
            self.line_up()?;
            self.now = Some(self.waiting.last()?.time).filter(|next| next.tick <= until)?;
            while let Some(arrival) = self.waiting.pop_if(|arrival| arrival.time == self.now) {
                arrive(arrival.payload);
            }
        } else {
            let first = self.next_tick().filter(|_| self.now.tick <= until)?;
            self.vacate(
                first,
                #[inline(always)]
                |arrival| arrive(arrival.payload),
            );
        }
        Some(self.now)
    }

    /// Puts the arrivals of the next moment last among those that wait.
    fn line_up(&mut self) -> Option<()> {
        let is_due = self.filled[0] & 1 << last_digit(self.now.tick) != 0;
        if is_due || self.waiting.is_empty() {
            let first = self.next_tick()?;
            let mut waiting = std::mem::take(&mut self.waiting);
            let start = self.entries[first].0.time;
            let before = waiting.len();
            let mut are_alike = true;
            self.vacate(first, |arrival| {
                are_alike &= arrival.time == start;
                waiting.push(arrival);
            });
            // Free steps from the last moment are alike, and come no later than anything that waits.
            // At a new tick, each earlier one has sent a sorted run, which this sort finds and merges.
            if !are_alike {
                waiting[before..].sort_by_key(|arrival| std::cmp::Reverse(arrival.time.free));
            }
            self.waiting = waiting;
        }
        Some(())
    }

    /// Moves the clock to the earliest tick, and takes the chain of its arrivals.
    #[inline(always)]
    fn next_tick(&mut self) -> Option<usize> {
        if self.filled[0] == 0 {
            self.turn_wheels()?;
        }
        let first = self.take_earliest()?;
        self.now.tick = self.entries[first].0.time.tick;
        Some(first)
    }

    /// Files the earliest bucket anew, as seen from its earliest tick.
    fn turn_wheels(&mut self) -> Option<()> {
        let mut entry = self.take_earliest()?;
        let chain =
            std::iter::successors(self.entries.get(entry), |&&(_, next)| self.entries.get(next));
        self.now.tick = chain.map(|(arrival, _)| arrival.time.tick).min()?;
        while let Some(&(arrival, next)) = self.entries.get(entry) {
            self.file(entry, arrival.time.tick);
            entry = next;
        }
        Some(())
    }

    #[inline(always)]
    fn file(&mut self, entry: usize, tick: u64) {
        let differing = tick ^ self.now.tick;
        let (wheel, digit) = if differing < BUCKETS as u64 {
            (0, last_digit(tick))
        } else {
            let wheel = differing.ilog2() / DIGIT_BITS;
            (wheel as usize, last_digit(tick >> (DIGIT_BITS * wheel)))
        };
        self.filled[wheel] |= 1 << digit;
        self.entries[entry].1 =
            std::mem::replace(&mut self.buckets[wheel * BUCKETS + digit], entry);
    }

    #[inline(always)]
    fn take_earliest(&mut self) -> Option<usize> {
        let wheel = self.filled.iter().position(|&buckets| buckets != 0)?;
        let digit = self.filled[wheel].trailing_zeros() as usize;
        self.filled[wheel] &= self.filled[wheel] - 1;
        Some(std::mem::replace(&mut self.buckets[wheel * BUCKETS + digit], END))
    }

    /// Hands out the chain that starts at `first`, and makes it vacant.
    #[inline(always)]
    fn vacate(&mut self, first: usize, mut take: impl FnMut(Arrival)) {
        let mut entry = first;
        while let Some((arrival, next)) = self.entries.get_mut(entry) {
            take(*arrival);
            entry = *next;
            if entry == END {
                *next = std::mem::replace(&mut self.vacant, first);
            }
        }
    }
}

#[inline(always)]
fn last_digit(tick: u64) -> usize {
    usize::from(tick.to_le_bytes()[0]) % BUCKETS
}
