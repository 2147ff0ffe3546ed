//! When things happen in a run.

/// Orders arrivals by their tick, and then by the number of free steps (of cost 0) since their source. Every step
/// thus moves time forward, and only equal times tie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
// Without padding, an entry of the timing wheel takes half a cache line.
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

    /// When a step of `ticks` ends that starts now.
    #[inline]
    pub fn after(self, ticks: u64) -> Self {
        Self { tick: self.tick + ticks, free: self.free + u32::from(ticks == 0) }
    }
}

/// The time of each round of a run.
#[derive(Clone, Debug, Default)]
pub(crate) struct RoundTimes {
    /// Only the rounds that do not simply come a tick after the one before.
    jumps: Vec<(u32, ArrivalTime)>,
}

impl RoundTimes {
    pub fn clear(&mut self) {
        self.jumps.clear();
    }

    /// Rounds must be recorded in order. A round that is not recorded comes one tick after the one before.
    #[inline]
    pub fn record(&mut self, round: u32, time: ArrivalTime) {
        if self.jumps.last().is_none_or(|&jump| time_from(jump, round) != time) {
            self.jumps.push((round, time));
        }
    }

    /// The round that `tick` would be, were there no more jumps.
    pub fn round_at(&self, tick: u64) -> u32 {
        self.jumps.last().map_or(u32::MAX, |&(since, then)| {
            since.saturating_add(u32::try_from(tick - then.tick).unwrap_or(u32::MAX))
        })
    }

    pub fn time(&self, round: u32) -> ArrivalTime {
        time_from(self.jumps[self.jumps.partition_point(|&(since, _)| since <= round) - 1], round)
    }

    /// The time of every round up to `last`, from the first.
    pub fn times(&self, last: u32) -> impl Iterator<Item = ArrivalTime> {
        let ends = self.jumps.iter().skip(1).map(|&(next, _)| next).chain([last + 1]);
        self.jumps
            .iter()
            .zip(ends)
            .flat_map(|(&jump, end)| (jump.0..end).map(move |round| time_from(jump, round)))
    }
}

#[inline]
fn time_from((since, then): (u32, ArrivalTime), round: u32) -> ArrivalTime {
    ArrivalTime { tick: then.tick + u64::from(round - since), ..then }
}
