//! The way back from values to sets, over the layers that a pass has kept.
//!
//! A *cursor* starts at the accepted entry. At each step back it is offered, in a fixed order, the entries
//! that led to its own, and takes one: that which holds its rank, say. Moves are stored forward only, so
//! a step back looks through them all, for any number of cursors at once.

use std::sync::Arc;

use super::index::{BackEdges, StateIndex};
use super::semiring::{RowLayout, Segment};
use crate::limits::{Budget, OverBudget};
use crate::space::to_u32;

/// The table before one step, and where it went.
struct KeptLayer<W> {
    cell: usize,
    words: Box<[W]>,
    entry_len: usize,
    row_entries: usize,
    segments: [Box<[Segment]>; 2],
    back_edges: Arc<dyn BackEdges>,
    rows_after: usize,
}

/// With what its four allocations cost.
pub(super) const BYTES_PER_LAYER: usize = size_of::<KeptLayer<u64>>() + 128;

pub(crate) struct Traceback<W> {
    layers: Vec<KeptLayer<W>>,
    /// The row of the accepted state after the last step.
    pub end: usize,
    pub bytes: usize,
}

pub(crate) struct TracebackCursor<K> {
    key: K,
    row: usize,
    place: usize,
    /// The cells, from the last one decided.
    pub taken: Vec<u32>,
}

impl<W: Copy> Traceback<W> {
    pub fn new(steps: usize, budget: &mut Budget) -> Result<Self, OverBudget> {
        let bytes = steps.saturating_mul(BYTES_PER_LAYER);
        budget.claim(bytes)?;
        Ok(Self { layers: Vec::with_capacity(steps), end: 0, bytes })
    }

    /// Keeps the step that led from `words` to so many rows. If it runs out of memory, it can be tried again.
    pub fn keep(
        &mut self,
        (words, entry_len): (&[W], usize),
        rows_after: usize,
        (index, layout): (&impl StateIndex, &RowLayout<'_>),
        budget: &mut Budget,
    ) -> Result<(), OverBudget> {
        let own = size_of_val(words)
            + layout.segments.iter().map(|segments| size_of_val(&**segments)).sum::<usize>();
        let left = budget.left();
        budget.claim(own)?;
        let back_edges = index.back_edges(budget).inspect_err(|_| budget.release(own))?;
        self.bytes += left - budget.left();
        self.layers.push(KeptLayer {
            cell: layout.cell,
            words: words.into(),
            entry_len,
            row_entries: layout.lens[0],
            segments: layout.segments.each_ref().map(|segments| segments.as_slice().into()),
            back_edges,
            rows_after,
        });
        Ok(())
    }

    /// Takes a cursor for each key all the way back. `accepts` sees the key, an entry, and the cell if the
    /// move from there took it; it must accept one of the entries that it is offered.
    pub fn follow<K>(
        &self,
        keys: Vec<K>,
        accepts: impl Fn(&mut K, &[W], Option<usize>) -> bool,
    ) -> Vec<TracebackCursor<K>> {
        let at_the_end = |key| TracebackCursor { key, row: self.end, place: 0, taken: Vec::new() };
        let mut cursors: Vec<_> = keys.into_iter().map(at_the_end).collect();
        let mut is_wanted = Vec::new();
        let mut back_edges = Vec::new();
        for layer in self.layers.iter().rev() {
            is_wanted.clear();
            is_wanted.resize(layer.rows_after, false);
            for cursor in &cursors {
                is_wanted[cursor.row] = true;
            }
            back_edges.clear();
            layer.back_edges.leading_to(&is_wanted, &mut back_edges);
            back_edges.sort_unstable();
            for cursor in &mut cursors {
                let TracebackCursor { row, place, .. } = *cursor;
                let own = back_edges[back_edges.partition_point(|edge| edge.to < row)..].iter();
                let mut offers = own.take_while(|edge| edge.to == row).flat_map(|edge| {
                    let segments = layer.segments[usize::from(edge.take)].iter();
                    segments.filter_map(move |run| Some((edge, run.source_of(place)?)))
                });
                let (edge, place) = offers
                    .find(|&(edge, place)| {
                        let entry = (edge.from * layer.row_entries + place) * layer.entry_len;
                        let entry = layer.words.get(entry..entry + layer.entry_len);
                        entry.is_some_and(|entry| {
                            accepts(&mut cursor.key, entry, edge.take.then_some(layer.cell))
                        })
                    })
                    .expect("an entry is made of those that led to it");
                cursor.taken.extend(edge.take.then_some(to_u32(layer.cell)));
                cursor.row = edge.from;
                cursor.place = place;
            }
        }
        cursors
    }
}
