//! The index for any space. States get row numbers as they are met, and their moves are recorded.
//!
//! Steps of one phase share their states. On a board, a state is thus hashed once for each column,
//! and later rows of the board only follow its recorded moves. When memory runs short, phases
//! forget their states one by one, and then hash afresh at each step.

use std::hash::Hasher;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use super::{IncomingMove, IncomingMoves, StateIndex};
use crate::limits::{Abort, Budget, MeterScope, OverBudget, bytes_of};
use crate::shapes::frontier::prices;
use crate::shapes::frontier::semiring::{Accumulator, Semiring};
use crate::shapes::frontier::step::{PhaseSchedule, Step};
use crate::shapes::frontier::transition::{ACCEPTED, Transition};
use crate::util::{saturating_u64, share_jobs, to_f64, to_u32};

/// The move of a state from which nothing wanted can come.
const DEAD_END: u32 = STATE_NUMBER_LIMIT + 1;
const UNKNOWN: u32 = STATE_NUMBER_LIMIT;
/// How many states have their successors worked out together, on one thread and on several.
const SERIAL_CHUNK: usize = 1 << 7;
const PARALLEL_CHUNK: usize = 1 << 13;
/// The words that are moved between two looks at the meter.
const WORDS_PER_WORK_REPORT: usize = 1 << 14;

/// A state's numbers in the next step, after skipping and after taking the cell.
pub(crate) type Moves = [u32; 2];

struct PhaseStates {
    states: StateInterner,
    moves: Vec<Moves>,
    leads_to: usize,
    forgotten: bool,
}

impl PhaseStates {
    fn new(state_len: usize, forgotten: bool) -> Self {
        Self { states: StateInterner::new(state_len), moves: Vec::new(), leads_to: 0, forgotten }
    }

    fn clear(&mut self) {
        self.states.clear();
        self.moves.clear();
    }

    fn bytes(&self) -> usize {
        self.states.bytes() + bytes_of(&self.moves)
    }
}

pub(crate) struct HashedIndex<'a> {
    transition: &'a dyn Transition,
    schedule: &'a PhaseSchedule<Step>,
    /// Each phase has its own. Two spares follow, which take turns for the forgotten phases.
    interned: Vec<PhaseStates>,
    source: usize,
    target: usize,
    phase: usize,
    state_len: usize,
}

impl<'a> HashedIndex<'a> {
    pub fn new(
        transition: &'a dyn Transition,
        schedule: &'a PhaseSchedule<Step>,
        budget: &mut Budget,
    ) -> Result<Self, OverBudget> {
        let width = schedule.phases.iter().map(|step| step.width).max().unwrap_or(0);
        let count = schedule.phases.len();
        let state_len = transition.state_len(width);
        let mut interned = Vec::new();
        budget.reserve(&mut interned, count + 2)?;
        interned.resize_with(count + 2, || PhaseStates::new(state_len, false));
        interned[count].states.number(&vec![0; state_len], budget)?;
        let (source, target) = (count, count);
        Ok(Self { transition, schedule, interned, source, target, phase: 0, state_len })
    }

    fn free(&mut self, phase: usize, budget: &mut Budget) {
        let empty = PhaseStates::new(self.state_len, true);
        budget.release(std::mem::replace(&mut self.interned[phase], empty).bytes());
    }
}

impl StateIndex for HashedIndex<'_> {
    const FIRST_ROWS: usize = 1;

    /// Makes the last target the source, and frees what no later step needs.
    fn begin(&mut self, step: usize, budget: &mut Budget) {
        let first_spare = self.interned.len() - 2;
        let done = std::mem::replace(&mut self.source, self.target);
        if done != self.source && done >= first_spare {
            self.interned[done].clear();
        } else if done != self.source && (self.schedule.last_steps[done] as usize) < step {
            self.free(done, budget);
        }
        self.phase = self.schedule.steps[step] as usize;
        let forgotten = self.interned[self.phase].forgotten;
        self.target = if forgotten {
            first_spare + usize::from(self.source == first_spare)
        } else {
            self.phase
        };
        let source = &mut self.interned[self.source];
        if std::mem::replace(&mut source.leads_to, self.target) != self.target || forgotten {
            source.moves.clear();
        }
    }

    fn explore(
        &mut self,
        live: impl Fn(usize) -> bool,
        budget: &mut Budget,
        scope: &MeterScope<'_>,
    ) -> Result<usize, Abort> {
        let step = self.schedule.phases[self.phase];
        let source = &mut self.interned[self.source];
        let count = source.states.len();
        let len = self.state_len;
        if count > source.moves.capacity() {
            budget.reserve(&mut source.moves, count + count / 4)?;
        }
        source.moves.resize(count, [UNKNOWN; 2]);
        // Looking up many successors in a row lets their cache misses overlap.
        let most = count.min(if scope.threads() > 1 { PARALLEL_CHUNK } else { SERIAL_CHUNK });
        let mut numbers = 0..count;
        let mut group = Vec::new();
        let mut successors = vec![0; 2 * len * most];
        while !numbers.is_empty() {
            let source = &self.interned[self.source];
            let transition = self.transition;
            let unknown = numbers
                .by_ref()
                .filter(|&number| source.moves[number][0] == UNKNOWN && live(number));
            group.extend(unknown.take(most).map(|number| (number, [false; 2])));
            let threads = if group.len() > 8 * SERIAL_CHUNK { scope.threads() } else { 1 };
            let chunks =
                group.chunks_mut(SERIAL_CHUNK).zip(successors.chunks_mut(2 * len * SERIAL_CHUNK));
            let work = |(chunk, pairs): (&mut [(usize, [bool; 2])], &mut [u64])| {
                for ((number, lives), pair) in chunk.iter_mut().zip(pairs.chunks_exact_mut(2 * len))
                {
                    *lives = transition.successors(source.states.get(*number), step, pair);
                }
                scope.spend(saturating_u64(prices::new_state(len) * to_f64(chunk.len())))
            };
            share_jobs(threads, chunks, work, drop)?;
            for ((number, lives), pair) in group.drain(..).zip(successors.chunks_exact(2 * len)) {
                let mut moves = [DEAD_END; 2];
                for ((to, next), lives) in
                    moves.iter_mut().zip([&pair[..len], &pair[len..]]).zip(lives)
                {
                    if lives {
                        *to = self.interned[self.target].states.number(next, budget)?;
                    }
                }
                self.interned[self.source].moves[number] = moves;
            }
        }
        Ok(self.interned[self.target].states.len())
    }

    fn accumulate<R: Semiring>(
        &self,
        accumulator: Accumulator<'_, R>,
        source: &[R::Word],
        target: &mut [R::Word],
        scope: &MeterScope<'_>,
    ) -> Result<bool, Abort> {
        target.fill(R::ZERO);
        let len = accumulator.source_row_len();
        let mut overflowed = false;
        let rows = WORDS_PER_WORK_REPORT.div_ceil(len);
        let moves = &self.interned[self.source].moves;
        let word_price = prices::WORD + prices::HASHED_ROW / to_f64(len);
        for (source, moves) in source.chunks(rows * len).zip(moves.chunks(rows)) {
            let moves = &moves[..source.len() / len];
            for take in [false, true] {
                let moves = moves.iter().map(|moves| moves[usize::from(take)]).enumerate();
                // The move of a row that holds nothing may be unknown.
                let known =
                    moves.filter(|&(_, to)| to < UNKNOWN).map(|(from, to)| (from, to as usize));
                overflowed |= accumulator.accumulate(take, source, target, known);
            }
            scope.spend(saturating_u64(to_f64(source.len()) * word_price))?;
        }
        Ok(overflowed)
    }

    fn accepting_row(&self) -> Option<usize> {
        let state = smallvec::SmallVec::<[u64; 4]>::from_elem(ACCEPTED, self.state_len);
        self.interned[self.target].states.find(&state).map(|number| number as usize)
    }

    fn incoming_moves(&self, budget: &mut Budget) -> Result<Arc<dyn IncomingMoves>, OverBudget> {
        let moves = &self.interned[self.source].moves;
        budget.claim(size_of_val(&**moves))?;
        Ok(Arc::new(moves.clone()))
    }

    /// Frees the states of one phase that the step does not need, and the spares last.
    fn make_room(&mut self, budget: &mut Budget) -> bool {
        let first_spare = self.interned.len() - 2;
        let mut order = (0..first_spare).rev().chain([first_spare, first_spare + 1]);
        let idle = order.find(|&phase| {
            phase != self.source && phase != self.target && self.interned[phase].bytes() > 0
        });
        idle.inspect(|&phase| self.free(phase, budget)).is_some()
    }
}

impl IncomingMoves for Vec<Moves> {
    fn leading_to(&self, is_wanted: &[bool], incoming_moves: &mut Vec<IncomingMove>) {
        for (from, moves) in self.iter().enumerate() {
            for (to, take) in [(moves[0] as usize, false), (moves[1] as usize, true)] {
                if is_wanted.get(to) == Some(&true) {
                    incoming_moves.push(IncomingMove { to, from, take });
                }
            }
        }
    }
}

/// No state gets this number or a higher one.
const STATE_NUMBER_LIMIT: u32 = u32::MAX - 1;

/// Numbers states of one length as they are met. Each is stored once, and the hash table holds
/// only numbers.
#[derive(Debug)]
pub(crate) struct StateInterner {
    state_len: usize,
    words: Vec<u64>,
    numbers: HashTable<u32>,
}

#[inline]
fn hash(state: &[u64]) -> u64 {
    // A product's low bits depend only on the low bits of its factors. So the high half is mixed
    // into the low one.
    let mut hasher = FxHasher::default();
    for &word in state {
        hasher.write_u64(word ^ word >> 32);
    }
    hasher.finish()
}

/// The table fills seven buckets in eight, and has a control byte for each.
fn table_bytes(capacity: usize) -> usize {
    capacity / 7 * 8 * (size_of::<u32>() + 1)
}

impl StateInterner {
    /// The bytes that a state takes on average, spare capacity included.
    pub fn bytes_for_each(state_len: usize) -> usize {
        10 * state_len + 10
    }

    pub fn new(state_len: usize) -> Self {
        Self { state_len, words: Vec::new(), numbers: HashTable::new() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    #[inline]
    pub fn get(&self, number: usize) -> &[u64] {
        &self.words[number * self.state_len..][..self.state_len]
    }

    #[inline]
    pub fn find(&self, state: &[u64]) -> Option<u32> {
        self.find_by(hash(state), state)
    }

    #[inline]
    fn find_by(&self, hash: u64, state: &[u64]) -> Option<u32> {
        let is_same =
            |&number: &u32| self.get(number as usize).iter().zip(state).all(|(a, b)| a == b);
        self.numbers.find(hash, is_same).copied()
    }

    #[inline]
    pub fn number(&mut self, state: &[u64], budget: &mut Budget) -> Result<u32, OverBudget> {
        let hash = hash(state);
        if let Some(number) = self.find_by(hash, state) {
            return Ok(number);
        }
        if self.len() == self.numbers.capacity() || self.words.len() == self.words.capacity() {
            self.grow(budget)?;
        }
        self.words.extend_from_slice(state);
        Ok(self.enter(hash, self.len()))
    }

    #[inline]
    fn enter(&mut self, hash: u64, number: usize) -> u32 {
        let number = to_u32(number);
        self.numbers.insert_unique(hash, number, |_| unreachable!("there is room"));
        number
    }

    #[cold]
    fn grow(&mut self, budget: &mut Budget) -> Result<(), OverBudget> {
        let len = self.len();
        if self.words.len() == self.words.capacity() {
            let more = if len < 1 << 16 { len.max(14) } else { len / 4 };
            budget.reserve(&mut self.words, (len + more) * self.state_len)?;
        }
        if len == self.numbers.capacity() {
            let capacity = (2 * len).max(14);
            if capacity >= STATE_NUMBER_LIMIT as usize / 2 {
                return Err(OverBudget(usize::MAX));
            }
            budget.claim(table_bytes(capacity) - table_bytes(len))?;
            // Entering the states afresh reads them in order, and needs no second table.
            self.numbers = HashTable::new();
            self.numbers.try_reserve(capacity, |_| 0).map_err(|_| OverBudget(usize::MAX))?;
            (0..len).for_each(|number| _ = self.enter(hash(self.get(number)), number));
        }
        Ok(())
    }

    /// Keeps the memory, which saves growing it again.
    pub fn clear(&mut self) {
        self.numbers.clear();
        self.words.clear();
    }

    pub fn bytes(&self) -> usize {
        table_bytes(self.numbers.capacity()) + bytes_of(&self.words)
    }
}
