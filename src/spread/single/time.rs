//! When things happen in a run.

/// Orders arrivals by their tick, and then by a count of free steps (of cost 0). Every step thus
/// moves time forward, and only equal times tie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
// A run may keep a time for each cell, and padding would add a third.
#[repr(Rust, packed(4))]
pub(crate) struct ArrivalTime {
    pub tick: u64,
    pub free: u32,
}

impl ArrivalTime {
    #[inline]
    pub fn at(tick: impl Into<u64>) -> Self {
        Self { tick: tick.into(), free: 0 }
    }

    /// When a step of `ticks` ends that starts now, where free steps are counted from the source.
    #[inline]
    pub fn after(self, ticks: u64) -> Self {
        Self { tick: self.tick + ticks, free: self.free + u32::from(ticks == 0) }
    }
}

/// The time of each round of a run, from round 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct RoundTimes {
    /// The times of the first rounds. Each later one comes a tick after the one before, so a search
    /// without costs lists its rounds only up to its last start.
    listed: Vec<ArrivalTime>,
}

impl RoundTimes {
    pub fn clear(&mut self) {
        self.listed.clear();
    }

    /// Rounds must be recorded in order, but the last may be recorded anew.
    #[inline]
    pub fn record(&mut self, round: usize, time: ArrivalTime) {
        self.listed.truncate(round);
        while self.listed.len() < round {
            self.listed.push(self.time(self.listed.len()));
        }
        self.listed.push(time);
    }

    /// The round of a `tick` that is not before the last one recorded, if each tick from there on
    /// has a round. It saturates.
    pub fn round_at(&self, tick: u64) -> usize {
        let since = self.listed.last().and_then(|last| usize::try_from(tick - last.tick).ok());
        since.map_or(usize::MAX, |since| since.saturating_add(self.listed.len() - 1))
    }

    /// Only once some round is recorded.
    #[inline]
    pub fn time(&self, round: usize) -> ArrivalTime {
        let known = round.min(self.listed.len().wrapping_sub(1));
        let time = self.listed[known];
        ArrivalTime { tick: time.tick + (round - known) as u64, ..time }
    }
}
