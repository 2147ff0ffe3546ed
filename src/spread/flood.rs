//! One run: a breadth-first search, a tick at a time.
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
use super::{Fate, Summary, TieRule};
use crate::space::{Space, narrow};

const CLOSED: u32 = 0;
/// A fate that is not a rank in the palette.
const TIED: u32 = u32::MAX;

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

    fn search<const COLORED: bool, N: IntoIterator<Item = usize>>(
        &mut self,
        &Settings { rule, until, .. }: &Settings,
        around: impl Fn(usize) -> N,
    ) {
        let fates = if COLORED { &mut self.fates[..self.steps.len()] } else { &mut [] };
        let mut wave = Wave {
            steps: &mut self.steps,
            fates,
            queue: &mut self.queue,
            tail: 0,
            now: self.base,
            rule,
        };
        let mut sources = self.sources.iter().peekable();
        let (mut head, mut tick) = (0, 0);
        loop {
            let front = head..wave.tail;
            tick = match sources.peek() {
                _ if !front.is_empty() => tick + 1,
                Some(source) => u64::from(source.start),
                None => break,
            };
            if tick > until {
                break;
            }
            (head, wave.now) = (front.end, self.last_step + 1);
            wave.advance::<COLORED, N>(front.clone(), &around);
            while let Some(source) = sources.next_if(|source| u64::from(source.start) == tick) {
                let rank = self.palette.partition_point(|&color| color < source.color);
                wave.arrive::<COLORED>(source.slot as usize, narrow(rank));
            }
            if wave.tail > head {
                self.last_step = wave.now;
                if front.is_empty() {
                    self.clock.push((wave.now, tick));
                }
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
        let mut holdings: super::summary::Holdings =
            self.palette.iter().map(|&color| (color, 0)).collect();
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

/// The search's inner state, apart from [`Flood`] so that it stays in registers.
struct Wave<'a> {
    steps: &'a mut [u32],
    fates: &'a mut [u32],
    queue: &'a mut [u32],
    tail: usize,
    now: u32,
    rule: TieRule,
}

impl Wave<'_> {
    #[inline]
    fn advance<const COLORED: bool, N: IntoIterator<Item = usize>>(
        &mut self,
        front: std::ops::Range<usize>,
        around: impl Fn(usize) -> N,
    ) {
        for place in front {
            let slot = self.queue[place] as usize;
            let fate = if COLORED { self.fates[slot] } else { 0 };
            if fate != TIED || self.rule != TieRule::Stop {
                around(slot)
                    .into_iter()
                    .for_each(|neighbor| self.arrive::<COLORED>(neighbor, fate));
            }
        }
    }

    #[inline]
    fn arrive<const COLORED: bool>(&mut self, slot: usize, fate: u32) {
        let step = self.steps[slot];
        if step > self.now {
            self.steps[slot] = self.now;
            self.queue[self.tail] = narrow(slot);
            self.tail += 1;
            if COLORED {
                self.fates[slot] = fate;
            }
        } else if COLORED && step == self.now && self.fates[slot] != fate {
            self.fates[slot] =
                if self.rule == TieRule::Priority { self.fates[slot].min(fate) } else { TIED };
        }
    }
}
