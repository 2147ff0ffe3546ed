//! One run: its buffers, and the search that fills them.
//!
//! Each slot holds the *round* in which it was settled. Rounds number only the times at which some cell was settled,
//! so idle ticks cost nothing and 32 bits are enough. Each run takes its round numbers from below those of the run
//! before. A slot above the current round is therefore free, and nothing needs clearing between runs:
//!
//! ```text
//!   0 closed   ...   base: a wall   base + 1 ..= now: settled   above now: free
//! ```

use super::bfs::{BfsKernel, Relaxation, TIED};
use super::costs::Costs;
use super::dijkstra::{Dijkstra, DijkstraBuffers};
use super::goals::Goals;
use super::layout::Layout;
use super::settings::Settings;
use super::time::{ArrivalTime, RoundTimes};
use crate::space::Space;
use crate::spread::fate::Fate;
use crate::spread::seed::SeedKind;
use crate::util::to_u32;

const CLOSED: u32 = 0;

#[derive(Clone, Copy, Debug)]
struct Source {
    start: u32,
    slot: u32,
    color: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SearchState {
    rounds: Vec<u32>,
    /// Unused while there is only one colour.
    fates: Vec<u32>,
    /// The settled slots in order, as far as `settled`.
    queue: Vec<u32>,
    settled: usize,
    base: u32,
    last_round: u32,
    round_times: RoundTimes,
    sources: Vec<Source>,
    walls: Vec<u32>,
    goals: Goals,
    /// The run's colours, sorted.
    palette: Vec<usize>,
    /// Made by the first run with costs.
    dijkstra_buffers: Option<Box<DijkstraBuffers>>,
}

impl SearchState {
    pub fn new(space: &impl Space, layout: &Layout) -> Self {
        let rounds = layout.table(space, u32::MAX);
        Self { rounds, queue: vec![0; space.cell_count() + 1], base: u32::MAX, ..Self::default() }
    }

    /// Forgets the last run. Seeds follow, and then [`run`](Self::run).
    pub fn reset(&mut self, settings: &Settings) {
        let needs_marks = settings.costs.as_ref().is_some_and(|costs| costs.by_target_cell);
        let span = (to_u32(self.queue.len()) << u32::from(needs_marks)) + 1;
        if self.base <= span {
            let open = self.rounds.iter_mut().filter(|round| **round != CLOSED);
            open.for_each(|round| *round = u32::MAX);
            self.base = u32::MAX;
        }
        self.base -= span;
        self.settled = 0;
        self.last_round = self.base;
        self.round_times.clear();
        self.sources.clear();
        self.walls.clear();
        self.goals.clear();
    }

    /// Makes the run stop after the tick at which `slot` is settled.
    pub fn add_goal(&mut self, slot: usize) {
        self.goals.insert(slot, self.rounds.len());
    }

    #[inline]
    pub fn seed(&mut self, slot: usize, kind: SeedKind) {
        match kind {
            SeedKind::Source { start, color } => {
                self.sources.push(Source { start, slot: to_u32(slot), color });
            }
            SeedKind::Wall if self.rounds[slot] == self.base => {}
            SeedKind::Wall => {
                self.rounds[slot] = self.base;
                self.walls.push(to_u32(slot));
            }
        }
    }

    pub fn run_with_common(&mut self, settings: &Settings) {
        for seed in settings.common.iter() {
            self.seed(seed.cell as usize, seed.kind);
        }
        self.run(settings);
    }

    pub fn run(&mut self, settings: &Settings) {
        self.palette.clear();
        self.palette.extend(self.sources.iter().map(|source| source.color));
        self.palette.sort_unstable();
        self.palette.dedup();
        if self.palette.len() > 1 {
            self.fates.resize(self.rounds.len(), 0);
            self.search::<true>(settings);
        } else {
            self.search::<false>(settings);
        }
    }

    fn search<const COLORED: bool>(&mut self, settings: &Settings) {
        match (settings.costs.as_deref(), &settings.layout) {
            (Some(costs), _) => self.by_costs::<COLORED>(settings, costs),
            (None, &Layout::Padded(padded)) => {
                self.by_ticks::<COLORED, _>(settings, move |slot| padded.around(slot));
            }
            (None, Layout::Table(table)) => {
                self.by_ticks::<COLORED, _>(settings, |slot| table.indices_around(slot));
            }
        }
    }

    /// Breadth first: the settled cells are their own queue.
    #[inline(never)]
    fn by_ticks<const COLORED: bool, N: IntoIterator<Item = usize>>(
        &mut self,
        &Settings { rule, mut until, .. }: &Settings,
        around: impl Fn(usize) -> N,
    ) {
        self.sources.sort_unstable_by_key(|source| source.start);
        let fates = if COLORED { &mut self.fates[..self.rounds.len()] } else { &mut [] };
        let rounds = self.rounds.as_mut_slice();
        let queue = self.queue.as_mut_slice();
        let mut kernel = BfsKernel { rounds, fates, queue, head: 0, tail: 0, rule };
        let mut groups = self.sources.chunk_by(|a, b| a.start == b.start);
        loop {
            // Search up to the next start tick. Its sources then arrive in the same round as the steps of that tick.
            let next = groups.next();
            if !self.goals.is_empty() {
                let tick = next.map_or(until, |next| until.min(next[0].start.into()));
                let last_round = self.round_times.round_at(tick);
                if let Some(round) =
                    kernel.advance_to_goal::<COLORED, N>(last_round, &self.goals, &around)
                {
                    until = self.round_times.time(round).tick;
                }
            }
            let due = next.filter(|due| u64::from(due[0].start) <= until);
            let tick = due.map_or(until, |due| due[0].start.into());
            let round_at_tick = self.round_times.round_at(tick);
            kernel.advance::<COLORED, N>(round_at_tick, &around);
            self.last_round = kernel.last_round().unwrap_or(self.base);
            let Some(due) = due else { break };

            let now = round_at_tick.min(self.last_round + 1);
            self.round_times.record(now, ArrivalTime::at(tick));
            for source in due {
                kernel.arrive::<COLORED>(source.slot as usize, now, source.color_id(&self.palette));
            }
        }
        self.settled = kernel.tail;
    }

    fn by_costs<const COLORED: bool>(&mut self, settings: &Settings, costs: &Costs) {
        let fates = if COLORED { &mut self.fates[..self.rounds.len()] } else { &mut [] };
        let rounds = self.rounds.as_mut_slice();
        let queue = self.queue.as_mut_slice();
        let search = Dijkstra::<COLORED> {
            kernel: BfsKernel { rounds, fates, queue, head: 0, tail: 0, rule: settings.rule },
            round_times: &mut self.round_times,
            layout: &settings.layout,
            costs,
            until: settings.until,
            goals: &self.goals,
            first_round: self.base + 1,
        };
        let sources = self.sources.iter().map(|source| {
            let fate = source.color_id(&self.palette);
            (ArrivalTime::at(source.start), Relaxation { slot: source.slot, fate })
        });
        self.settled = search.run(sources, self.dijkstra_buffers.get_or_insert_default());
        self.last_round =
            self.settled().last().map_or(self.base, |&slot| self.rounds[slot as usize]);
    }

    pub fn time(&self, slot: usize) -> Option<ArrivalTime> {
        let round = self.rounds[slot];
        (self.base < round && round <= self.last_round).then(|| self.round_times.time(round))
    }

    /// The position of a slot's round among those of the run. It is past their number if the slot was not settled.
    #[inline]
    pub fn round_index(&self, slot: usize) -> usize {
        self.rounds[slot].wrapping_sub(self.base + 1) as usize
    }

    /// The time of each round.
    pub fn time_table(&self) -> Vec<ArrivalTime> {
        self.round_times.times(self.last_round).collect()
    }

    pub fn fate(&self, slot: usize) -> Fate {
        match self.rounds[slot] {
            round if round <= self.base => Fate::Wall,
            round if round > self.last_round => Fate::Unreached,
            _ if self.color_id(slot) == TIED => Fate::Tied,
            _ => Fate::Color(self.palette[self.color_id(slot) as usize]),
        }
    }

    /// The index in the palette of a settled slot's colour, or [`TIED`].
    #[inline]
    pub fn color_id(&self, slot: usize) -> u32 {
        if self.palette.len() > 1 { self.fates[slot] } else { 0 }
    }

    pub fn open_slots(&self) -> impl Iterator<Item = usize> {
        (0..self.rounds.len()).filter(|&slot| self.rounds[slot] != CLOSED)
    }

    /// The number of times at which something was settled.
    pub fn rounds(&self) -> u32 {
        self.last_round - self.base
    }

    pub fn palette(&self) -> &[usize] {
        &self.palette
    }

    pub fn source_count(&self) -> usize {
        self.sources.len()
    }

    pub fn walls(&self) -> &[u32] {
        &self.walls
    }

    /// The settled slots, in order of time.
    pub fn settled(&self) -> &[u32] {
        &self.queue[..self.settled]
    }

    /// The `label` of each slot's time, in blocks of 64. `None` if some time has no label.
    pub fn label_slots<T: Copy>(
        &self,
        label: impl Fn(ArrivalTime) -> Option<T>,
        unreached: T,
    ) -> Option<Vec<[T; 64]>> {
        let times = self.round_times.times(self.last_round);
        let labels: Vec<T> = times.map(label).chain([Some(unreached)]).collect::<Option<_>>()?;
        let label =
            |round: u32| labels[(round.wrapping_sub(self.base + 1) as usize).min(labels.len() - 1)];
        let label_block = |rounds: &[u32]| {
            let mut block = [unreached; 64];
            block.iter_mut().zip(rounds).for_each(|(slot, &round)| *slot = label(round));
            block
        };
        Some(self.rounds.chunks(64).map(label_block).collect())
    }

    /// The settled slots, grouped by their time.
    pub fn settled_by_time(&self) -> impl Iterator<Item = (ArrivalTime, &[u32])> {
        let same_round = |&a: &u32, &b: &u32| self.rounds[a as usize] == self.rounds[b as usize];
        self.round_times.times(self.last_round).zip(self.settled().chunk_by(same_round))
    }
}

impl Source {
    fn color_id(&self, palette: &[usize]) -> u32 {
        to_u32(palette.partition_point(|&color| color < self.color))
    }
}
