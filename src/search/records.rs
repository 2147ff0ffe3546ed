//! What a run knows of each state, by its number.
//!
//! A state that is settled gets the next entry of a log, which holds its key and its parent. The
//! only table that is read at random has one word a state, as in a search by hand. That *mark*
//! rises as the state's prospects improve, so one comparison tells whether a step is the quickest
//! so far:
//!
//! ```text
//!   0 not reached     1 .. 2³¹ reached, ever earlier     2³¹ + n settled, as entry n of the log
//! ```
//!
//! A time of 2³¹ or more leaves the mark at 0. All such steps are queued, and the first one out
//! wins.

use super::marks::StateMarks;
use crate::util::{ChunkedList, halves, to_u32};

const SETTLED: u32 = 1 << 31;
/// A run that settles one in so many of all the states pays for a flat array of marks. Zeroed
/// memory costs little until it is touched.
const SHARE_TO_FLATTEN: usize = 256;
/// After a run that settles one in so many, it is quicker to clear all the marks than only its own.
const SHARE_TO_CLEAR_ALL: usize = 32;

/// The parent of a start. No state has this number.
pub(super) const NO_PARENT: u32 = u32::MAX;

/// A step, or a start, that reaches the state with a `number`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub number: u32,
    pub parent: u32,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    low_half_of_key: u32,
    parent: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Records {
    /// The number of states, if it is known.
    states: Option<usize>,
    pub marks: StateMarks,
    log: ChunkedList<Entry>,
    /// The high half of the keys, each with the first entry that has it. It starts as 0.
    high_halves: Vec<(u32, u32)>,
    /// The settled states, to be cleared before the next run, as far as `most_listed`. After a
    /// longer run, all marks are cleared.
    listed: Vec<u32>,
    most_listed: usize,
}

/// Notes in a state's `mark` that it is reached at `time`, and tells whether that may be the
/// quickest way to it.
#[inline]
pub(super) fn reach(mark: &mut u32, time: u64) -> bool {
    let [_, better] = halves(u64::from(SETTLED - 1).saturating_sub(time));
    let is_better = better.max(1) > *mark;
    if is_better {
        *mark = better;
    }
    is_better
}

impl Records {
    pub fn new(states: Option<usize>) -> Self {
        Self {
            states,
            marks: StateMarks::new(states.unwrap_or(0)),
            log: ChunkedList::default(),
            high_halves: Vec::new(),
            listed: Vec::new(),
            most_listed: states.map_or(usize::MAX, |states| states / SHARE_TO_CLEAR_ALL + 1),
        }
    }

    /// Is called whenever the run moves on to another `key`.
    #[inline]
    pub fn start_key(&mut self, key: u64) {
        let [high, _] = halves(key);
        if high > 0 && self.high_halves.last().is_none_or(|last| last.1 != high) {
            self.high_halves.push((to_u32(self.log.len()), high));
        }
    }

    /// Settles the state that `step` reaches, unless it was settled before.
    #[expect(clippy::inline_always, reason = "it is the inner loop of a run")]
    #[inline(always)]
    pub fn settle(&mut self, Step { number, parent }: Step, key: u64) -> bool {
        let mark = self.marks.get_mut(number as usize);
        if *mark >= SETTLED {
            return false;
        }
        let entry = self.log.len();
        *mark = SETTLED | to_u32(entry);
        self.log.push(Entry { low_half_of_key: halves(key)[1], parent });
        if entry < self.most_listed {
            self.list(number);
        }
        true
    }

    #[inline]
    fn list(&mut self, number: u32) {
        if let Some(states) =
            self.states.filter(|states| states / SHARE_TO_FLATTEN == self.listed.len())
        {
            self.marks.flatten(states);
        }
        self.listed.push(number);
    }

    /// The key and the parent of a state that is settled.
    pub fn get(&self, number: usize) -> Option<(u64, u32)> {
        let index = self.marks.get(number).checked_sub(SETTLED)?;
        let entry = self.log.get(index as usize);
        let so_far = &self.high_halves[..self.high_halves.partition_point(|half| half.0 <= index)];
        let high = so_far.last().map_or(0, |half| half.1);
        Some((u64::from(high) << 32 | u64::from(entry.low_half_of_key), entry.parent))
    }

    /// Forgets a state that was reached.
    pub fn clear_one(&mut self, number: u32) {
        *self.marks.get_mut(number as usize) = 0;
    }

    /// Forgets the states that were settled.
    pub fn clear_settled(&mut self) {
        if self.log.len() > self.most_listed {
            self.marks.flat.fill(0);
            self.listed.clear();
        }
        while let Some(number) = self.listed.pop() {
            self.clear_one(number);
        }
        self.log.drain_with(drop);
        self.high_halves.clear();
    }
}
