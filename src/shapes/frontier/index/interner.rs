//! An interner: states of one length get numbers as they are met. Each is stored once, and the hash table holds
//! only numbers.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use crate::limits::{Budget, OverBudget, bytes_of};
use crate::util::to_u32;

/// No state gets this number or a higher one.
pub(super) const STATE_NUMBER_LIMIT: u32 = u32::MAX - 1;

#[derive(Debug)]
pub(crate) struct StateInterner {
    state_len: usize,
    words: Vec<u64>,
    numbers: HashTable<u32>,
}

#[inline]
fn hash(state: &[u64]) -> u64 {
    // A product's low bits depend only on the low bits of its factors. So the high half is mixed into the low one.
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
