//! One run: a breadth-first search, with its clock and its result.
//!
//! Each slot holds the *step* at which it was settled. Steps count the ticks in which something
//! happened, so idle ticks cost nothing and 32 bits are enough. Each run takes its steps from below
//! those of the run before, so whatever is above the current step is free and nothing is cleared:
//!
//! ```text
//!   0 closed   ...   base: a wall   base + 1 ..= now: settled   above now: free
//! ```

use super::layout::Layout;
use super::seed::Role;
use super::settings::Settings;
use super::summary::Holdings;
use super::wave::{TIED, Wave};
use super::{Fate, Summary};
use crate::space::{Space, narrow};

const CLOSED: u32 = 0;

#[derive(Clone, Copy, Debug)]
struct Source {
    start: u32,
    slot: u32,
    color: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Flood {
    steps: Vec<u32>,
    /// Unused while there is only one colour.
    fates: Vec<u32>,
    /// The settled slots in order, as far as `settled`.
    queue: Vec<u32>,
    settled: usize,
    base: u32,
    last_step: u32,
    /// `(step, tick)` wherever the ticks jumped.
    clock: Vec<(u32, u64)>,
    sources: Vec<Source>,
    walls: Vec<u32>,
    /// The run's colours, sorted.
    palette: Vec<usize>,
    counted: Option<Vec<bool>>,
}

impl Flood {
    pub fn new(space: &impl Space, layout: &Layout, settings: &Settings) -> Self {
        let mut steps = vec![CLOSED; layout.slots()];
        let mut counted = settings.counted.as_ref().map(|_| vec![false; steps.len()]);
        for index in 0..space.cell_count() {
            let slot = layout.slot_of_index(space, index);
            steps[slot] = u32::MAX;
            if let (Some(by_slot), Some(by_index)) = (&mut counted, &settings.counted) {
                by_slot[slot] = by_index[index];
            }
        }
        Self {
            steps,
            fates: Vec::new(),
            queue: vec![0; space.cell_count() + 1],
            settled: 0,
            base: u32::MAX,
            last_step: 0,
            clock: Vec::new(),
            sources: Vec::new(),
            walls: Vec::new(),
            palette: Vec::new(),
            counted,
        }
    }

    /// Forgets the last run. Seeds follow, and then [`run`](Self::run).
    pub fn reset(&mut self) {
        let span = narrow(self.queue.len()) + 1;
        if self.base <= span {
            self.steps.iter_mut().filter(|step| **step != CLOSED).for_each(|step| *step = u32::MAX);
            self.base = u32::MAX;
        }
        self.base -= span;
        (self.settled, self.last_step) = (0, self.base);
        self.clock.clear();
        self.sources.clear();
        self.walls.clear();
    }

    #[inline]
    pub fn seed(&mut self, slot: usize, role: Role) {
        match role {
            Role::Source { start, color } => {
                self.sources.push(Source { start, slot: narrow(slot), color });
            }
            Role::Wall if self.steps[slot] == self.base => {}
            Role::Wall => {
                self.steps[slot] = self.base;
                self.walls.push(narrow(slot));
            }
        }
    }

    pub fn run(&mut self, layout: &Layout, settings: &Settings) {
        self.sources.sort_unstable_by_key(|source| source.start);
        self.palette.clear();
        self.palette.extend(self.sources.iter().map(|source| source.color));
        self.palette.sort_unstable();
        self.palette.dedup();
        if self.palette.len() > 1 {
            self.fates.resize(self.steps.len(), 0);
        }
        match (layout, self.palette.len() > 1) {
            (&Layout::Padded(padded), false) => {
                self.search::<false, _>(settings, move |slot| padded.around(slot));
            }
            (&Layout::Padded(padded), true) => {
                self.search::<true, _>(settings, move |slot| padded.around(slot));
            }
            (Layout::Table(table), false) => {
                self.search::<false, _>(settings, |slot| table.indices_around(slot));
            }
            (Layout::Table(table), true) => {
                self.search::<true, _>(settings, |slot| table.indices_around(slot));
            }
        }
    }

    #[inline(never)]
    fn search<const COLORED: bool, N: IntoIterator<Item = usize>>(
        &mut self,
        &Settings { rule, until, .. }: &Settings,
        around: impl Fn(usize) -> N,
    ) {
        let fates = if COLORED { &mut self.fates[..self.steps.len()] } else { &mut [] };
        let mut wave =
            Wave { steps: &mut self.steps, fates, queue: &mut self.queue, head: 0, tail: 0, rule };
        let mut groups = self.sources.chunk_by(|a, b| a.start == b.start);
        loop {
            // The fronts run freely up to the next start, where they meet its sources as equals.
            let due = groups.next().filter(|due| u64::from(due[0].start) <= until);
            let tick = due.map_or(until, |due| due[0].start.into());
            let step_at_tick = self.clock.last().map_or(u32::MAX, |&(since, then)| {
                since.saturating_add(u32::try_from(tick - then).unwrap_or(u32::MAX))
            });
            wave.advance::<COLORED, N>(step_at_tick, &around);
            self.last_step = wave.last_step().unwrap_or(self.base);
            let Some(due) = due else { break };

            let now = step_at_tick.min(self.last_step + 1);
            if now < step_at_tick {
                self.clock.push((now, tick));
            }
            for source in due {
                let rank = self.palette.partition_point(|&color| color < source.color);
                wave.arrive::<COLORED>(source.slot as usize, now, narrow(rank));
            }
        }
        self.settled = wave.tail;
    }

    pub fn time(&self, slot: usize) -> Option<u64> {
        let step = self.steps[slot];
        (self.base < step && step <= self.last_step).then(|| {
            let (since, tick) =
                self.clock[self.clock.partition_point(|&(since, _)| since <= step) - 1];
            tick + u64::from(step - since)
        })
    }

    pub fn fate(&self, slot: usize) -> Fate {
        match self.steps[slot] {
            step if step <= self.base => Fate::Wall,
            step if step > self.last_step => Fate::Unreached,
            _ if self.palette.len() == 1 => Fate::Color(self.palette[0]),
            _ if self.fates[slot] == TIED => Fate::Tied,
            _ => Fate::Color(self.palette[self.fates[slot] as usize]),
        }
    }

    pub fn ties(&self) -> usize {
        if self.palette.len() < 2 {
            return 0;
        }
        self.counted_among(&self.queue[..self.settled])
            .filter(|&slot| self.fates[slot] == TIED)
            .count()
    }

    pub fn summary(&self, counted_total: usize) -> Summary {
        let settled = &self.queue[..self.settled];
        let reached = if self.counted.is_some() {
            self.counted_among(settled).count()
        } else {
            settled.len()
        };
        let mut holdings: Holdings = self.palette.iter().map(|&color| (color, 0)).collect();
        let mut ties = 0;
        match holdings.as_mut_slice() {
            [(_, cells)] => *cells = reached,
            holdings => {
                for slot in self.counted_among(settled) {
                    *holdings
                        .get_mut(self.fates[slot] as usize)
                        .map_or(&mut ties, |(_, cells)| cells) += 1;
                }
            }
        }
        holdings.retain(|&mut (_, cells)| cells > 0);
        Summary {
            holdings,
            ties,
            unreached: counted_total - reached - self.counted_among(&self.walls).count(),
            last_tick: self.counted_among(settled).next_back().and_then(|slot| self.time(slot)),
        }
    }

    fn counted_among(&self, slots: &[u32]) -> impl DoubleEndedIterator<Item = usize> {
        let counted = self.counted.as_deref();
        slots
            .iter()
            .map(|&slot| slot as usize)
            .filter(move |&slot| counted.is_none_or(|counted| counted[slot]))
    }
}
