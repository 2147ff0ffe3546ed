//! Numbering the states, and remembering where each leads.
//!
//! Steps of one phase share a layer. On a board, a state is thus hashed once for each column, and all
//! later rows only follow its recorded moves. When memory runs short, the layers are forgotten and
//! every step hashes afresh.

use rustc_hash::FxHashMap;

use super::budget::{Budget, OverBudget, bytes_of};
use super::transition::{Shape, State};

/// The move of a state from which no connected set can come.
pub(super) const DEAD_END: u32 = u32::MAX;
const UNKNOWN: u32 = u32::MAX - 1;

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
    /// One for each phase, and then two that take turns once the others are forgotten.
    all: Vec<Layer>,
    source: usize,
    target: usize,
    remembering: bool,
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
        Ok(Self { all: layers, source: count, target: count, remembering: true })
    }

    /// Makes the last target the source of a step in `phase`, and frees what no later step needs.
    pub fn begin(&mut self, step: usize, phase: usize, budget: &mut Budget) {
        let spare = self.all.len() - 1;
        let done = std::mem::replace(&mut self.source, self.target);
        if done != self.source && (!self.remembering || self.all[done].last_step < step) {
            self.free(done, budget);
        }
        self.target =
            if self.remembering { phase } else { spare - usize::from(self.source == spare) };
        let source = &mut self.all[self.source];
        if std::mem::replace(&mut source.leads_to, self.target) != self.target || !self.remembering
        {
            source.moves.clear();
        }
    }

    /// Frees all but the step's own layers. Returns false if that was done before.
    pub fn forget(&mut self, budget: &mut Budget) -> bool {
        for layer in 0..self.all.len() {
            if layer != self.source && layer != self.target {
                self.free(layer, budget);
            }
        }
        std::mem::take(&mut self.remembering)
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
        while let Some(number) =
            states.find(|&number| self.all[self.source].moves[number][0] == UNKNOWN && live(number))
        {
            let (state, mut moves) = (self.all[self.source].states[number], [DEAD_END; 2]);
            for (to, take) in moves.iter_mut().zip([false, true]) {
                if let Some(next) = state.after(shape, take) {
                    *to = self.all[self.target].number(next, budget)?;
                }
            }
            self.all[self.source].moves[number] = moves;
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
        budget.release(std::mem::take(&mut self.all[layer]).bytes());
    }
}
