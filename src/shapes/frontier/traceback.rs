//! The backward pass, from a value to a set that has it, over the tables that the forward pass has
//! kept.
//!
//! A *cursor* starts at the accepting entry. At each step back, it looks at the entries that were
//! added into its own, in a fixed order, and moves to one: the one that holds its rank, or the one
//! that gave the maximum. Moves are stored in the forward direction only, so a step back scans them
//! all, and serves any number of cursors at once.

use std::iter::repeat;
use std::sync::Arc;

use num_bigint::BigUint;

use super::index::{IncomingMoves, StateIndex};
use super::row_layout::{RowLayout, Segment};
use super::semiring::add_limbs;
use crate::limits::{Budget, OverBudget};
use crate::util::to_u32;

/// The table before one step, and the moves of that step.
struct KeptTable<W> {
    cell: usize,
    words: Box<[W]>,
    entry_len: usize,
    row_entries: usize,
    segments: [Box<[Segment]>; 2],
    incoming_moves: Arc<dyn IncomingMoves>,
    rows_after: usize,
}

/// This includes the overhead of a table's four allocations.
pub(super) const BYTES_PER_KEPT_TABLE: usize = size_of::<KeptTable<u64>>() + 128;

pub(crate) struct Traceback<W> {
    tables: Vec<KeptTable<W>>,
    /// The row of the accepting state after the last step.
    pub accepting_row: usize,
    pub bytes: usize,
}

struct TracebackCursor<K> {
    key: K,
    row: usize,
    entry: usize,
    /// The cells that were taken, starting with the last one decided.
    taken: Vec<u32>,
}

impl<W: Copy> Traceback<W> {
    pub fn new(steps: usize, budget: &mut Budget) -> Result<Self, OverBudget> {
        let bytes = steps.saturating_mul(BYTES_PER_KEPT_TABLE);
        budget.claim(bytes)?;
        Ok(Self { tables: Vec::with_capacity(steps), accepting_row: 0, bytes })
    }

    /// Keeps the step that led from `words` to `rows_after` rows. If it runs out of memory, it can
    /// be tried again.
    pub fn keep(
        &mut self,
        words: &[W],
        entry_len: usize,
        rows_after: usize,
        index: &impl StateIndex,
        layout: &RowLayout<'_>,
        budget: &mut Budget,
    ) -> Result<(), OverBudget> {
        let own = size_of_val(words)
            + layout.segments.iter().map(|segments| size_of_val(&**segments)).sum::<usize>();
        let left = budget.left();
        budget.claim(own)?;
        let incoming_moves = index.incoming_moves(budget).inspect_err(|_| budget.release(own))?;
        self.bytes += left - budget.left();
        self.tables.push(KeptTable {
            cell: layout.cell,
            words: words.into(),
            entry_len,
            row_entries: layout.entries_before,
            segments: layout.segments.each_ref().map(|segments| segments.as_slice().into()),
            incoming_moves,
            rows_after,
        });
        Ok(())
    }

    /// Follows each key all the way back, and returns the cells that were taken on its way.
    /// `accepts` gets the key, an earlier entry, and the cell if the move from that entry took it.
    /// It must accept one entry at each step.
    pub fn follow<K>(
        &self,
        keys: Vec<K>,
        mut accepts: impl FnMut(&mut K, &[W], Option<usize>) -> bool,
    ) -> Vec<Vec<u32>> {
        let at_the_end =
            |key| TracebackCursor { key, row: self.accepting_row, entry: 0, taken: Vec::new() };
        let mut cursors: Vec<_> = keys.into_iter().map(at_the_end).collect();
        let mut is_wanted = Vec::new();
        let mut incoming_moves = Vec::new();
        for table in self.tables.iter().rev() {
            is_wanted.clear();
            is_wanted.resize(table.rows_after, false);
            for cursor in &cursors {
                is_wanted[cursor.row] = true;
            }
            incoming_moves.clear();
            table.incoming_moves.leading_to(&is_wanted, &mut incoming_moves);
            incoming_moves.sort_unstable();
            for cursor in &mut cursors {
                let TracebackCursor { row, entry, .. } = *cursor;
                let own =
                    incoming_moves[incoming_moves.partition_point(|edge| edge.to < row)..].iter();
                let mut sources = own.take_while(|edge| edge.to == row).flat_map(|edge| {
                    let segments = table.segments[usize::from(edge.take)].iter();
                    segments.filter_map(move |segment| Some((edge, segment.source_of(entry)?)))
                });
                let (edge, entry) = sources
                    .find(|&(edge, entry)| {
                        let start = (edge.from * table.row_entries + entry) * table.entry_len;
                        table.words.get(start..start + table.entry_len).is_some_and(|words| {
                            accepts(&mut cursor.key, words, edge.take.then_some(table.cell))
                        })
                    })
                    .expect("an entry is made of those that led to it");
                cursor.taken.extend(edge.take.then_some(to_u32(table.cell)));
                cursor.row = edge.from;
                cursor.entry = entry;
            }
        }
        cursors.into_iter().map(|cursor| cursor.taken).collect()
    }
}

/// The kept tables of a counting pass, which form a decision diagram of all accepted shapes. Each
/// node has the number of ways to reach it, so a rank leads back to exactly one shape.
pub(crate) struct Diagram {
    pub total: BigUint,
    /// The length of the longest counts, which are those of the last table.
    pub limbs: usize,
    pub traceback: Traceback<u64>,
}

impl Diagram {
    /// The cells or arcs that are taken in the shape at each of `ranks`, which are below the total.
    pub fn taken_at(&self, ranks: &[BigUint]) -> Vec<Vec<u32>> {
        // The tables hold limbs, and making a `BigUint` of each entry on the way would allocate. So
        // a rank is kept in limbs too, with its bits flipped. Adding a count to that subtracts it
        // from the rank, and overflows exactly if the rank is below the count.
        let flipped = |rank: &BigUint| -> Vec<u64> {
            rank.iter_u64_digits().chain(repeat(0)).take(self.limbs).map(|limb| !limb).collect()
        };
        let mut sum = vec![0; self.limbs];
        self.traceback.follow(ranks.iter().map(flipped).collect(), |rank, count, _| {
            sum.iter_mut().zip(count.iter().chain(repeat(&0))).for_each(|(sum, &limb)| *sum = limb);
            let is_below = add_limbs(&mut sum, rank);
            if !is_below {
                std::mem::swap(rank, &mut sum);
            }
            is_below
        })
    }
}

pub(super) fn from_limbs(limbs: &[u64]) -> BigUint {
    BigUint::from_bytes_le(&limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect::<Vec<_>>())
}
