//! One run: its buffers, and the search that fills them.
//!
//! Cells are settled in *rounds*, one for each time at which any is. So idle ticks cost nothing,
//! and 32 bits are enough. Each slot holds a *mark*, and each run takes its marks from above those
//! that the run before has used. Old marks then mean "not met", and nothing needs clearing between
//! runs:
//!
//! ```text
//!   0 ..= unmet    + 1, + 2: queued    + 3: a wall    + 4 + n: settled in round n    MAX: closed
//! ```

use std::ops::Range;

use super::bfs::{Kernel, TIED};
use super::costs::Costs;
use super::dijkstra::{Arrival, Dijkstra, FIRST_ROUND, Queued, WALL};
use super::layout::{Layout, with_arcs};
use super::settings::Settings;
use super::time::{ArrivalTime, RoundTimes};
use crate::space::{Space, Token};
use crate::spread::fate::Fate;
use crate::spread::seed::SeedKind;
use crate::util::{BucketQueue, greatest_common_divisor, to_u32};

const CLOSED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Source {
    start: u32,
    slot: u32,
    color: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SearchState {
    marks: Vec<u32>,
    /// Unused while there is only one colour.
    fates: Vec<u32>,
    /// The settled slots in order, as far as `settled`.
    queue: Vec<u32>,
    settled: usize,
    unmet: u32,
    rounds: u32,
    round_times: RoundTimes,
    tick_sum: u128,
    sources: Vec<Source>,
    walls: Vec<u32>,
    goals: Vec<u32>,
    /// By slot; empty until there has been a goal.
    is_goal: Vec<bool>,
    /// The run's colours, sorted.
    palette: Vec<usize>,
    /// Whether times count the free steps since the source, as ties need. Otherwise they count
    /// those within their tick, which spares a sort.
    counts_all_free_steps: bool,
    /// Each is made by the first run with costs that needs it.
    slot_queue: Option<BucketQueue<u32>>,
    arrival_queue: Option<BucketQueue<Arrival>>,
}

impl SearchState {
    pub fn new(space: &impl Space, layout: &Layout) -> Self {
        let marks = match (layout.padded(), space.as_board(Token)) {
            (Some(padded), Some(board)) => padded.table(board, CLOSED),
            _ => vec![0; layout.slots()],
        };
        Self { marks, queue: vec![0; space.cell_count() + 1], ..Self::default() }
    }

    /// Forgets the last run. Seeds follow, and then [`run`](Self::run).
    pub fn reset(&mut self) {
        self.unmet += FIRST_ROUND + std::mem::take(&mut self.rounds);
        // A run may take a round for each cell.
        if CLOSED - self.unmet <= to_u32(self.queue.len()) + 2 * FIRST_ROUND {
            self.marks.iter_mut().filter(|mark| **mark != CLOSED).for_each(|mark| *mark = 0);
            self.unmet = 0;
        }
        self.settled = 0;
        self.round_times.clear();
        self.sources.clear();
        self.walls.clear();
        self.goals.drain(..).for_each(|slot| self.is_goal[slot as usize] = false);
        self.counts_all_free_steps = false;
    }

    /// Makes the run stop after the tick at which `slot` is settled.
    pub fn add_goal(&mut self, slot: usize) {
        if self.is_goal.is_empty() {
            self.is_goal = vec![false; self.marks.len()];
        }
        self.is_goal[slot] = true;
        self.goals.push(to_u32(slot));
    }

    #[inline]
    pub fn seed(&mut self, slot: usize, kind: SeedKind) {
        match kind {
            SeedKind::Source { start, color } => {
                self.sources.push(Source { start, slot: to_u32(slot), color });
            }
            SeedKind::Wall if self.marks[slot] == self.unmet + WALL => {}
            SeedKind::Wall => {
                self.marks[slot] = self.unmet + WALL;
                self.walls.push(to_u32(slot));
            }
        }
    }

    pub fn run_with_common(&mut self, settings: &Settings) {
        for seed in settings.common.iter() {
            self.seed(seed.cell as usize, seed.kind);
        }
        self.run(settings, false);
    }

    /// If its times are to be compared with those of other runs, it `may_tie` even with one colour.
    pub fn run(&mut self, settings: &Settings, may_tie: bool) {
        self.palette.clear();
        self.palette.extend(self.sources.iter().map(|source| source.color));
        self.palette.sort_unstable();
        self.palette.dedup();
        let is_colored = self.palette.len() > 1;
        let has_free_steps = settings.costs.as_ref().is_some_and(|costs| costs.has_free_steps);
        self.counts_all_free_steps = has_free_steps && (is_colored || may_tie);
        let needs_fates = is_colored || self.counts_all_free_steps;
        if needs_fates {
            self.fates.resize(self.marks.len(), 0);
        }
        (self.settled, self.tick_sum) = match (settings.costs.as_deref(), needs_fates) {
            (None, false) => self.by_ticks::<false>(settings),
            (None, true) => self.by_ticks::<true>(settings),
            (Some(costs), false) => {
                self.by_costs::<_, false>(settings, costs, |state| &mut state.slot_queue)
            }
            (Some(costs), true) => {
                self.by_costs::<_, true>(settings, costs, |state| &mut state.arrival_queue)
            }
        };
        self.rounds = self.settled().last().map_or(0, |&last| self.round_of(last as usize) + 1);
    }

    /// Breadth first: the settled cells are their own queue. Returns their number and sum of ticks.
    fn by_ticks<const COLORED: bool>(&mut self, settings: &Settings) -> (usize, u128) {
        self.sources.sort_unstable_by_key(|source| source.start);
        let Self { marks, fates, queue, round_times, .. } = self;
        let mut kernel = Kernel::<COLORED>::new(marks, fates, queue, self.unmet, settings);
        let first_mark = self.unmet + FIRST_ROUND;
        let mark_of =
            |round: usize| first_mark.saturating_add(round.try_into().unwrap_or(u32::MAX));
        let time_of = |times: &RoundTimes, mark: u32| times.time((mark - first_mark) as usize).tick;
        let (mut until, mut tick_sum) = (settings.until, 0);
        let mut groups = self.sources.chunk_by(|a, b| a.start == b.start).peekable();
        while let Some(group) = groups.next_if(|group| u64::from(group[0].start) <= until) {
            // These sources arrive in the same round as the steps of their tick. Where the search
            // has died out before that, they start the next round.
            let rounds_so_far =
                kernel.last_mark().map_or(0, |mark| (mark - first_mark) as usize + 1);
            let round = round_times.round_at(group[0].start.into()).min(rounds_so_far);
            round_times.record(round, ArrivalTime::at(group[0].start));
            for source in group {
                let fate = source.color_id(&self.palette);
                kernel.arrive(source.slot as usize, kernel.unmet, mark_of(round), fate);
            }
            let (head, mut mark_sum) = (kernel.head, 0);
            let next_start = groups.peek().map_or(u64::MAX, |next| next[0].start.into());
            let last = mark_of(round_times.round_at(until.min(next_start)));
            // With goals it goes a round at a time, and looks at the newest cells after each.
            while let Some(mark) = kernel.newest().first().map(|&slot| kernel.marks[slot as usize])
            {
                if !self.goals.is_empty()
                    && kernel.newest().iter().any(|&slot| self.is_goal[slot as usize])
                {
                    until = time_of(round_times, mark);
                    break;
                } else if mark >= last {
                    break;
                }
                mark_sum += kernel
                    .advance(if self.goals.is_empty() { last } else { mark + 1 }, &settings.layout);
            }
            // The cells that the head has passed since are of consecutive ticks, from that of the
            // group.
            let passed = (kernel.head - head) as u128;
            tick_sum += u128::from(mark_sum) + passed * u128::from(group[0].start)
                - passed * u128::from(mark_of(round));
        }
        let newest = kernel.last_mark().map_or(0, |mark| time_of(round_times, mark));
        (kernel.tail, tick_sum + u128::from(newest) * kernel.newest().len() as u128)
    }

    fn by_costs<Q: Queued, const COLORED: bool>(
        &mut self,
        settings: &Settings,
        costs: &Costs,
        kept_queue: fn(&mut Self) -> &mut Option<BucketQueue<Q>>,
    ) -> (usize, u128) {
        let mut queue = kept_queue(self).take().unwrap_or_default();
        queue.clear(drop);
        let starts = self.sources.iter().map(|source| source.start.into());
        let unit = starts.fold(costs.unit, greatest_common_divisor);
        for source in self.sources.iter().filter(|source| u64::from(source.start) <= settings.until)
        {
            let key = u64::from(source.start) / unit;
            let arrival =
                Arrival { slot: source.slot, fate: source.color_id(&self.palette), free: 0 };
            queue.push(key, key, Q::of(arrival));
        }
        let search = Dijkstra::<Q, COLORED> {
            kernel: Kernel::new(
                &mut self.marks,
                &mut self.fates,
                &mut self.queue,
                self.unmet,
                settings,
            ),
            queue: &mut queue,
            unit,
            round_times: &mut self.round_times,
            costs,
            until: settings.until,
            is_goal: if self.goals.is_empty() { &[] } else { &self.is_goal },
        };
        let totals = with_arcs!(&settings.layout, |arcs| search.run(arcs));
        *kept_queue(self) = Some(queue);
        totals
    }

    /// The round in which `slot` was settled. It is past all rounds if it was not.
    #[inline]
    pub fn round_of(&self, slot: usize) -> u32 {
        self.marks[slot].wrapping_sub(self.unmet + FIRST_ROUND)
    }

    /// The same for each of some `slots`.
    #[inline]
    pub fn rounds_of(&self, slots: Range<usize>) -> impl ExactSizeIterator<Item = u32> {
        let first_mark = self.unmet + FIRST_ROUND;
        self.marks[slots].iter().map(move |mark| mark.wrapping_sub(first_mark))
    }

    #[inline]
    pub fn time(&self, slot: usize) -> Option<ArrivalTime> {
        let round = self.round_of(slot);
        (round < self.rounds).then(|| self.round_times.time(round as usize))
    }

    /// The time of each round.
    pub fn times(&self) -> impl Iterator<Item = ArrivalTime> {
        (0..self.rounds as usize).map(|round| self.round_times.time(round))
    }

    /// When a step of `ticks` ends that starts at `time`, as this run counts free steps.
    #[inline]
    pub fn time_after(&self, time: ArrivalTime, ticks: u64) -> ArrivalTime {
        let is_counted = self.counts_all_free_steps || ticks == 0;
        if is_counted { time.after(ticks) } else { ArrivalTime::at(time.tick + ticks) }
    }

    #[inline]
    pub fn fate(&self, slot: usize) -> Fate {
        match self.marks[slot] {
            mark if mark == CLOSED || mark == self.unmet + WALL => Fate::Wall,
            mark if mark < self.unmet + WALL => Fate::Unreached,
            _ if self.color_id(slot) == TIED => Fate::Tied,
            _ => Fate::Color(self.palette[self.color_id(slot) as usize]),
        }
    }

    /// The tick and the fate of a slot that is known to be settled.
    #[inline]
    pub fn arrival(&self, slot: usize) -> (u64, Fate) {
        let color = self.palette.get(self.color_id(slot) as usize);
        let tick = self.round_times.time(self.round_of(slot) as usize).tick;
        (tick, color.map_or(Fate::Tied, |&color| Fate::Color(color)))
    }

    /// The index in the palette of a settled slot's colour, or [`TIED`].
    #[inline]
    pub fn color_id(&self, slot: usize) -> u32 {
        if self.palette.len() > 1 { self.fates[slot] } else { 0 }
    }

    pub fn open_slots(&self) -> impl Iterator<Item = usize> {
        (0..self.marks.len()).filter(|&slot| self.marks[slot] != CLOSED)
    }

    /// The number of times at which something was settled.
    pub fn rounds(&self) -> u32 {
        self.rounds
    }

    /// The sum of the ticks of all settled cells.
    pub fn tick_sum(&self) -> u128 {
        self.tick_sum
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

    /// The same, where those of one time are in ascending order.
    pub fn settled_in_order(&self) -> Vec<u32> {
        let ends = |(low, high): (u32, u32), &slot: &u32| (slot.min(low), slot.max(high));
        let (lowest, highest) = self.settled().iter().fold((u32::MAX, 0), ends);
        let span = lowest as usize..highest as usize + 1;
        // Where each round starts, and then the end of them all.
        let mut places = vec![0];
        places.extend(self.settled_by_time().scan(0, |end, (_, slots)| {
            *end += to_u32(slots.len());
            Some(*end)
        }));
        if span.len() / 8 >= self.settled {
            let mut slots = self.settled().to_vec();
            places
                .windows(2)
                .for_each(|round| slots[round[0] as usize..round[1] as usize].sort_unstable());
            return slots;
        }
        // Where they are dense, a counting sort reads the marks in order. It sends the slots that
        // were not settled to a spare place at the end, since a branch on each would be
        // mispredicted.
        let (mut slots, rounds) = (vec![0; self.settled + 1], self.rounds);
        // A block finds all its places before it fills any, so that no read waits for a write.
        let mut found = [0; 256];
        for first in span.clone().step_by(found.len()) {
            let block = first..span.end.min(first + found.len());
            for (found, round) in found.iter_mut().zip(self.rounds_of(block.clone())) {
                let place = &mut places[round.min(rounds) as usize];
                *found = std::mem::replace(place, *place + u32::from(round < rounds));
            }
            block.zip(&found).for_each(|(slot, &place)| slots[place as usize] = to_u32(slot));
        }
        slots.pop();
        slots
    }

    /// The `label` of each slot's time, filled up to whole blocks of 64. `None` if some time has no
    /// label.
    pub fn label_slots<T: Copy>(
        &self,
        label: impl Fn(ArrivalTime) -> Option<T>,
        unreached: T,
    ) -> Option<Vec<T>> {
        let labels: Vec<T> =
            self.times().map(label).chain([Some(unreached)]).collect::<Option<_>>()?;
        let mut by_slot = vec![unreached; self.marks.len().next_multiple_of(64)];
        for (own, round) in by_slot.iter_mut().zip(self.rounds_of(0..self.marks.len())) {
            *own = labels[round.min(self.rounds) as usize];
        }
        Some(by_slot)
    }

    /// The settled slots, grouped by their time.
    pub fn settled_by_time(&self) -> impl Iterator<Item = (ArrivalTime, &[u32])> {
        let mut rest = self.settled();
        self.times().zip(0..).map(move |(time, round)| {
            // An exponential search finds the end of a round from a few of its marks.
            let is_in_round = |&slot: &u32| self.round_of(slot as usize) == round;
            let mut known = 1;
            while rest.get(2 * known - 1).is_some_and(is_in_round) {
                known *= 2;
            }
            let len =
                known + rest[known..rest.len().min(2 * known - 1)].partition_point(is_in_round);
            (time, rest.split_off(..len).unwrap_or_default())
        })
    }
}

impl Source {
    fn color_id(&self, palette: &[usize]) -> u32 {
        to_u32(palette.partition_point(|&color| color < self.color))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::space::Board;

    #[test]
    fn runs_use_few_marks_and_stay_right_when_the_marks_start_over() {
        let board = Board::from_fn(9, 9, |pos| pos != (0, 1).into()).unwrap();
        let mut settings = Settings::new(&board);
        settings.until = 2;
        let costs = Costs::by_cell(&board, &settings.layout, |_| Some(2));
        let mut costed = settings.clone();
        (costed.costs, costed.until) = (Some(costs.into()), 5);
        for settings in [settings, costed] {
            let mut search = SearchState::new(&board, &settings.layout);
            search.unmet = CLOSED - 200;
            for run in 0..100 {
                let (source, cells) = if run % 2 == 0 { ((0, 0), 4) } else { ((2, 2), 13) };
                let slot = settings.layout.slot(&board, source.into()).unwrap();
                search.reset();
                search.seed(slot, SeedKind::Source { start: 0, color: 0 });
                search.run(&settings, false);
                assert_eq!(search.settled().len(), cells);
            }
            assert!(search.unmet < 100 * (3 + FIRST_ROUND));
        }
    }
}
