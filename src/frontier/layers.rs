//! Numbering the states, and remembering where each leads.
//!
//! Steps of one phase share a layer. On a board, a state is thus hashed once for each column, and all
//! later rows only follow its recorded moves. When memory runs short, layers are forgotten one by
//! one, and their phases hash afresh each time.

use rustc_hash::FxHashMap;

use super::transition::{Shape, State};
use crate::limits::{Budget, OverBudget, bytes_of};

/// The move of a state from which no connected set can come.
pub(super) const DEAD_END: u32 = u32::MAX;
const UNKNOWN: u32 = u32::MAX - 1;
const GROUP: usize = 128;

/// The bytes for each state in a layer that is half full, as just after it has grown.
pub(super) const BYTES_PER_STATE: usize = 2 * (2 * size_of::<State>() + 16);

#[derive(Debug, Default)]
struct Layer {
    numbers: FxHashMap<State, u32>,
    states: Vec<State>,
    /// Each state's number in the layer `leads_to`, after skipping and after taking the cell.
    moves: Vec<[u32; 2]>,
    leads_to: usize,
    last_step: usize,
    forgotten: bool,
}

impl Layer {
    #[inline]
    fn number(&mut self, state: State, budget: &mut Budget) -> Result<u32, OverBudget> {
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
        budget.claim(map_bytes(new))?;
        self.numbers.try_reserve(new - old).map_err(|_| OverBudget(usize::MAX))?;
        budget.release(map_bytes(old));
        Ok(())
    }

    /// Keeps the memory, which saves growing it again.
    fn clear(&mut self) {
        self.numbers.clear();
        self.states.clear();
        self.moves.clear();
    }

    fn bytes(&self) -> usize {
        map_bytes(self.numbers.capacity()) + bytes_of(&self.states) + bytes_of(&self.moves)
    }
}

/// The standard map fills seven buckets in eight, and has a control byte for each.
fn map_bytes(capacity: usize) -> usize {
    capacity / 7 * 8 * (size_of::<(State, u32)>() + 1)
}

#[derive(Debug)]
pub(super) struct Layers {
    /// One for each phase, and then two spares that take turns for the forgotten ones.
    all: Vec<Layer>,
    source: usize,
    target: usize,
}

impl Layers {
    /// Starts with the empty state as number 0.
    pub fn new(phases: &[usize], budget: &mut Budget) -> Result<Self, OverBudget> {
        let count = phases.iter().max().map_or(0, |last| last + 1);
        let mut layers: Vec<Layer> =
            std::iter::repeat_with(Layer::default).take(count + 2).collect();
        for (step, &phase) in phases.iter().enumerate() {
            layers[phase].last_step = step;
        }
        layers[count].number(State::EMPTY, budget)?;
        Ok(Self { all: layers, source: count, target: count })
    }

    /// Makes the last target the source of a step in `phase`, and frees what no later step needs.
    pub fn begin(&mut self, step: usize, phase: usize, budget: &mut Budget) {
        let first_spare = self.all.len() - 2;
        let done = std::mem::replace(&mut self.source, self.target);
        if done != self.source && done >= first_spare {
            self.all[done].clear();
        } else if done != self.source && self.all[done].last_step < step {
            self.free(done, budget);
        }
        let forgotten = self.all[phase].forgotten;
        self.target =
            if forgotten { first_spare + usize::from(self.source == first_spare) } else { phase };
        let source = &mut self.all[self.source];
        if std::mem::replace(&mut source.leads_to, self.target) != self.target || forgotten {
            source.moves.clear();
        }
    }

    /// Frees one layer that the step does not need, a spare last. Returns false if there is none.
    pub fn forget_one(&mut self, budget: &mut Budget) -> bool {
        let first_spare = self.all.len() - 2;
        let mut order = (0..first_spare).rev().chain([first_spare, first_spare + 1]);
        let idle = order.find(|&layer| {
            layer != self.source && layer != self.target && self.all[layer].bytes() > 0
        });
        idle.inspect(|&layer| self.free(layer, budget)).is_some()
    }

    /// Works out the moves that are not yet known, for those of `states` that are `live`.
    pub fn explore(
        &mut self,
        mut states: std::ops::Range<usize>,
        live: impl Fn(usize) -> bool,
        shape: Shape,
        budget: &mut Budget,
    ) -> Result<(), OverBudget> {
        let source = &mut self.all[self.source];
        budget.reserve(&mut source.moves, source.states.capacity())?;
        source.moves.resize(source.states.len(), [UNKNOWN; 2]);
        // Looking up many successors in a row lets their cache misses overlap.
        let mut group = Vec::new();
        while !states.is_empty() {
            let source = &self.all[self.source];
            let unknown = states
                .by_ref()
                .filter(|&number| source.moves[number][0] == UNKNOWN && live(number));
            let successors = |number: usize| {
                let state = source.states[number];
                (number, [state.after(shape, false), state.after(shape, true)])
            };
            group.extend(unknown.take(GROUP).map(successors));
            for (number, successors) in group.drain(..) {
                let mut moves = [DEAD_END; 2];
                for (to, next) in moves.iter_mut().zip(successors) {
                    if let Some(next) = next {
                        *to = self.all[self.target].number(next, budget)?;
                    }
                }
                self.all[self.source].moves[number] = moves;
            }
        }
        Ok(())
    }

    pub fn moves(&self) -> &[[u32; 2]] {
        &self.all[self.source].moves
    }

    pub fn target_len(&self) -> usize {
        self.all[self.target].states.len()
    }

    pub fn number_in_target(&self, state: State) -> Option<usize> {
        self.all[self.target].numbers.get(&state).map(|&number| number as usize)
    }

    fn free(&mut self, layer: usize, budget: &mut Budget) {
        let emptied = Layer { forgotten: true, ..Layer::default() };
        budget.release(std::mem::replace(&mut self.all[layer], emptied).bytes());
    }
}
