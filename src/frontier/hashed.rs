//! The numbering for any space: states get rows as they are met, and remember where they lead.
//!
//! Steps of one phase share a layer. On a board, a state is thus hashed once for each column, and all
//! later rows only follow its recorded moves. When memory runs short, layers are forgotten one by
//! one, and their phases hash afresh each time.

use rustc_hash::FxHashMap;

use super::numbering::Numbering;
use super::prices;
use super::schedule::Schedule;
use super::transition::{Shape, Transition};
use super::value::Value;
use crate::limits::{Budget, Halt, OverBudget, Stage, bytes_of, float, whole64};

/// The move of a state from which no connected set can come.
const DEAD_END: u32 = u32::MAX;
const UNKNOWN: u32 = u32::MAX - 1;
const GROUP: usize = 128;
/// The words that are moved between two looks at the meter.
const STRETCH: usize = 1 << 14;

/// The bytes for each state in a layer that is half full, as just after it has grown.
pub(super) const BYTES_PER_STATE: usize = 2 * (2 * size_of::<u128>() + 16);

struct Layer<T> {
    numbers: FxHashMap<T, u32>,
    states: Vec<T>,
    /// Each state's number in the layer `leads_to`, after skipping and after taking the cell.
    moves: Vec<[u32; 2]>,
    leads_to: usize,
    forgotten: bool,
}

impl<T: Transition> Layer<T> {
    fn new(forgotten: bool) -> Self {
        let (numbers, states, moves) = Default::default();
        Self { numbers, states, moves, leads_to: 0, forgotten }
    }

    #[inline]
    fn number(&mut self, state: T, budget: &mut Budget) -> Result<u32, OverBudget> {
        if self.states.len() == self.numbers.capacity() {
            self.grow(budget)?;
        }
        Ok(*self.numbers.entry(state).or_insert_with(|| {
            self.states.push(state);
            crate::space::narrow(self.states.len() - 1)
        }))
    }

    #[cold]
    fn grow(&mut self, budget: &mut Budget) -> Result<(), OverBudget> {
        let (old, new) = (self.numbers.capacity(), (2 * self.numbers.capacity()).max(14));
        if new >= UNKNOWN as usize {
            return Err(OverBudget(usize::MAX));
        }
        budget.reserve(&mut self.states, new)?;
        budget.claim(map_bytes::<T>(new))?;
        self.numbers.try_reserve(new - old).map_err(|_| OverBudget(usize::MAX))?;
        budget.release(map_bytes::<T>(old));
        Ok(())
    }

    /// Keeps the memory, which saves growing it again.
    fn clear(&mut self) {
        self.numbers.clear();
        self.states.clear();
        self.moves.clear();
    }

    fn bytes(&self) -> usize {
        map_bytes::<T>(self.numbers.capacity()) + bytes_of(&self.states) + bytes_of(&self.moves)
    }
}

/// The standard map fills seven buckets in eight, and has a control byte for each.
fn map_bytes<T>(capacity: usize) -> usize {
    capacity / 7 * 8 * (size_of::<(T, u32)>() + 1)
}

pub(super) struct Hashed<'a, T> {
    schedule: &'a Schedule<Shape>,
    /// One for each phase, and then two spares that take turns for the forgotten ones.
    layers: Vec<Layer<T>>,
    source: usize,
    target: usize,
    phase: usize,
}

impl<'a, T: Transition> Hashed<'a, T> {
    pub fn new(schedule: &'a Schedule<Shape>, budget: &mut Budget) -> Result<Self, OverBudget> {
        let (count, mut layers) = (schedule.phases.len(), Vec::new());
        budget.reserve(&mut layers, count + 2)?;
        layers.resize_with(count + 2, || Layer::new(false));
        layers[count].number(T::START, budget)?;
        Ok(Self { schedule, layers, source: count, target: count, phase: 0 })
    }

    fn free(&mut self, layer: usize, budget: &mut Budget) {
        budget.release(std::mem::replace(&mut self.layers[layer], Layer::new(true)).bytes());
    }
}

impl<T: Transition> Numbering for Hashed<'_, T> {
    const FIRST_ROWS: usize = 1;

    /// Makes the last target the source, and frees what no later step needs.
    fn begin(&mut self, step: usize, budget: &mut Budget) {
        let first_spare = self.layers.len() - 2;
        let done = std::mem::replace(&mut self.source, self.target);
        if done != self.source && done >= first_spare {
            self.layers[done].clear();
        } else if done != self.source && (self.schedule.last_steps[done] as usize) < step {
            self.free(done, budget);
        }
        self.phase = self.schedule.steps[step] as usize;
        let forgotten = self.layers[self.phase].forgotten;
        self.target = if forgotten {
            first_spare + usize::from(self.source == first_spare)
        } else {
            self.phase
        };
        let source = &mut self.layers[self.source];
        if std::mem::replace(&mut source.leads_to, self.target) != self.target || forgotten {
            source.moves.clear();
        }
    }

    fn explore(
        &mut self,
        live: impl Fn(usize) -> bool,
        budget: &mut Budget,
        stage: &Stage<'_>,
    ) -> Result<usize, Halt> {
        let (shape, source) = (self.schedule.phases[self.phase], &mut self.layers[self.source]);
        budget.reserve(&mut source.moves, source.states.capacity())?;
        source.moves.resize(source.states.len(), [UNKNOWN; 2]);
        // Looking up many successors in a row lets their cache misses overlap.
        let (mut numbers, mut group) = (0..source.states.len(), Vec::new());
        while !numbers.is_empty() {
            let source = &self.layers[self.source];
            let unknown = numbers
                .by_ref()
                .filter(|&number| source.moves[number][0] == UNKNOWN && live(number));
            let successors = |number: usize| {
                (number, [false, true].map(|take| source.states[number].after(shape, take)))
            };
            group.extend(unknown.take(GROUP).map(successors));
            stage.spend(whole64(prices::NEW_STATE * float(group.len())))?;
            for (number, successors) in group.drain(..) {
                let mut moves = [DEAD_END; 2];
                for (to, next) in moves.iter_mut().zip(successors) {
                    if let Some(next) = next {
                        *to = self.layers[self.target].number(next, budget)?;
                    }
                }
                self.layers[self.source].moves[number] = moves;
            }
        }
        Ok(self.layers[self.target].states.len())
    }

    fn carry<V: Value>(
        &self,
        value: &V,
        source: &[V::Word],
        target: &mut [V::Word],
        stage: &Stage<'_>,
    ) -> Result<bool, Halt> {
        target.fill(V::NOTHING);
        let (len, mut overflowed) = (value.row_lens()[0], false);
        let rows = STRETCH.div_ceil(len);
        for (source, moves) in
            source.chunks(rows * len).zip(self.layers[self.source].moves.chunks(rows))
        {
            for take in [false, true] {
                // The move of a row that holds nothing may be unknown.
                let targets =
                    moves[..source.len() / len].iter().map(|moves| moves[usize::from(take)]);
                let moves = targets
                    .enumerate()
                    .filter(|&(_, to)| to < UNKNOWN)
                    .map(|(from, to)| (from, to as usize));
                overflowed |= value.carry(take, source, target, moves);
            }
            stage.spend(whole64(
                float(source.len()) * (prices::WORD + prices::HASHED_ROW / float(len)),
            ))?;
        }
        Ok(overflowed)
    }

    fn accepted(&self) -> Option<usize> {
        self.layers[self.target].numbers.get(&T::ACCEPTED).map(|&number| number as usize)
    }

    /// Frees one layer that the step does not need, a spare last.
    fn make_room(&mut self, budget: &mut Budget) -> bool {
        let first_spare = self.layers.len() - 2;
        let mut order = (0..first_spare).rev().chain([first_spare, first_spare + 1]);
        let idle = order.find(|&layer| {
            layer != self.source && layer != self.target && self.layers[layer].bytes() > 0
        });
        idle.inspect(|&layer| self.free(layer, budget)).is_some()
    }
}
